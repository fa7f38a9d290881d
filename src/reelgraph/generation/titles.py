"""A title for a stretch of talk: the phrases of its own that are nearest to what it is about."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from reelgraph.models.roles import Encoder
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.text.lexicon import lemmas
from reelgraph.scene.text.terms import terms
from reelgraph.scene.text.words import is_function_word

_TOKEN = re.compile(r"[^\W_]+(?:['\u2019.-][^\W_]+)*|\S")
_LONGEST_WORDS, _LONGEST_CHARACTERS, _TRIED = 3, 40, 60
_FOR_REPEATS, _NEARLY = 0.04, 0.75


def key_phrases(
    texts: Sequence[str], language: str | None, topic: Vectors, encoder: Encoder
) -> str:
    """One or two, with a comma between them. It is empty if the texts have none."""
    found = Counter(phrase for text in texts for phrase in _phrases(text, language or "en"))
    uses = Counter(term for text in texts for term in terms(text))

    def repeats(phrase: str) -> float:
        own = terms(phrase)
        return min(sum(uses[term] - 1 for term in own) / max(len(own), 1), 4)

    tried = sorted(found, key=lambda phrase: (-repeats(phrase), -len(phrase)))[:_TRIED]
    vectors = encoder.encode(tried) if tried else {}
    fits = {each: float(vectors[each] @ topic) + _FOR_REPEATS * repeats(each) for each in tried}
    ranked = sorted(tried, key=lambda phrase: -fits[phrase])
    seconds = (
        each
        for each in ranked[1:]
        if {*terms(each)}.isdisjoint(terms(ranked[0])) and fits[each] >= _NEARLY * fits[ranked[0]]
    )
    title = ", ".join(filter(None, [*ranked[:1], next(seconds, "")]))
    return title[:1].upper() + title[1:]


def _phrases(text: str, language: str) -> Iterator[str]:
    """Runs of telling words. In English they end in a noun, and hold no verb."""
    from stopwordsiso import stopwords

    common = stopwords(language)
    tokens = _TOKEN.findall(text)
    if tokens and language == "en" and tokens[0].istitle() and lemmas(tokens[0].lower()):
        tokens[0] = tokens[0].lower()

    def telling(token: str) -> bool:
        word = token.lower()
        if not token[0].isalnum() or word in common or is_function_word(word):
            return False
        return language != "en" or not lemmas(word) or bool({"NOUN", "ADJ"} & {*lemmas(word)})

    for run in ([*own] for keep, own in groupby(tokens, telling) if keep):
        for stop in range(1, len(run) + 1):
            known = lemmas(last := run[stop - 1].lower()) if language == "en" else {}
            # After a noun, a word that can be a verb's form mostly is one: "revenue rose".
            if stop > 1 and last not in known.get("VERB", [last]) and not last.endswith("ing"):
                break
            if (not known or "NOUN" in known) and not last.isdigit():
                phrases = (" ".join(run[at:stop]) for at in range(stop)[-_LONGEST_WORDS:])
                yield from (each for each in phrases if 2 < len(each) <= _LONGEST_CHARACTERS)
