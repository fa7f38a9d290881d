"""What the libraries know of an English word, which is given in lower case.

LemmInflect comes first, since it tells nouns from verbs. simplemma does not, but it knows names
and newer words: "paris", "selfies". Each is imported only when asked, as most commands need none.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, Literal

PartOfSpeech = Literal["NOUN", "VERB"]
Form = Literal["NNS", "VBG", "VBZ", "VBN"]
"""Penn Treebank's tags for a plural, a verb in -ing, a verb in -s and a past participle."""

CACHED_WORDS = 50_000
_SPELLING_MAY_MISLEAD = re.compile(
    r"e[uw]|on[ce]|u(?![^aeiou]{2}[a-z])|h(eir|on|ors |our)|x|y[^aeiou]"
)
_LETTERS = re.compile(r"[a-z]\b|[b-df-hj-np-tv-xz]+(?![a-z])")
"""What is read letter by letter: "x-ray", "lcd", "mp3"."""


@lru_cache(maxsize=CACHED_WORDS)
def lemmas(word: str) -> Mapping[str, tuple[str, ...]]:
    """What it can be a form of, by part of speech: "NOUN", "VERB", "AUX", "ADJ" or "ADV"."""
    import lemminflect

    found: dict[str, tuple[str, ...]] = lemminflect.getAllLemmas(word)
    return found


@lru_cache(maxsize=CACHED_WORDS)
def is_known(word: str) -> bool:
    if lemmas(word):
        return True
    import simplemma

    return simplemma.is_known(word, lang="en")


def guess_lemma(word: str, part: PartOfSpeech) -> str:
    """For a word that `lemmas` lacks as this part of speech."""
    import lemminflect
    import simplemma

    if simplemma.is_known(word, lang="en"):
        guess = simplemma.lemmatize(word, lang="en").lower()
    else:
        (guess,) = lemminflect.getAllLemmasOOV(word, part).get(part, (word,))
    # Both can answer with another word altogether, or with a single letter.
    return guess if len(guess) > 1 and word.startswith(guess[:-1]) else word


def inflection(lemma: str, form: Form) -> str:
    import lemminflect

    spellings: tuple[str, ...] = lemminflect.getInflection(lemma, form)
    return spellings[0] if spellings else lemma


def article(words: str) -> str:
    """The one of "a" and "an" that goes before them."""
    if number := re.match(r"\d{1,15}", words):
        from num2words import num2words

        words = num2words(int(number[0]))
    elif letters := _LETTERS.match(words):
        return _article_by_sound(letters[0].upper())
    if _SPELLING_MAY_MISLEAD.match(words):  # or inflect need not be imported
        return _article_by_sound(words)
    return "an" if words.startswith((*"aeiou", "é")) else "a"


@lru_cache(maxsize=CACHED_WORDS)
def _article_by_sound(words: str) -> str:
    return str(_inflect().a(words).split()[0])


@cache
def _inflect() -> Any:
    """Imported as it is, it takes seconds to compile checks of its arguments' types."""
    from unittest.mock import patch

    with patch("typeguard.typechecked", lambda function: function):
        import inflect

    return inflect.engine()
