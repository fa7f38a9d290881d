"""A verb for a sentence that has none.

The decoder learnt from captions of photographs, so facts with no action come back as "A car."
"""

import re

from reelgraph.generation.brief import Brief
from reelgraph.scene.text.lexicon import lemmas
from reelgraph.scene.text.phrases import AUXILIARIES
from reelgraph.scene.text.words import WORD, is_function_word, is_participle, is_plural

_VERBS = AUXILIARIES | {"has", "have"}
_SAID_OF_IT = re.compile(r" (?!with\b|of\b|from\b|and\b)\w")


def with_verb(sentence: str, brief: Brief) -> str:
    """It gives "There is a car" for a new thing, and "The kids are on a raft" for known ones."""
    text = sentence.lower()
    wordings = [entity.wording for entity in brief.entities]
    subject = max(filter(text.startswith, wordings), key=len, default="")
    words, named = WORD.findall(text), {*WORD.findall(" ".join(wordings))}
    passive = {*re.findall(r"\bbeing (\w+)", text)}
    if not subject or any(map(_may_be_finite, {*words} - named - passive)):
        return sentence
    verb = "are" if is_plural(subject) and words[0] not in ("a", "an") else "is"
    if words[0] == "the" and _SAID_OF_IT.match(rest := text.removeprefix(subject)):
        return f"{sentence[: len(subject)]} {verb}{rest}"
    return f"There {verb} {text[0]}{sentence[1:]}"


def _may_be_finite(word: str) -> bool:
    """A word that the lexicon lacks may be such a verb too, as "vlogs" is."""
    if word in _VERBS:
        return True
    if is_function_word(word) or is_participle(word):
        return False
    known = lemmas(word)
    return "VERB" in known if known else word.endswith(("s", "ed"))
