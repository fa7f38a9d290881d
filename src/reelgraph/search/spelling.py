"""Mending small typos in a query, and telling whether it is English at all."""

import re
from collections.abc import Mapping
from functools import cache

from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from reelgraph.scene.text.lexicon import is_known
from reelgraph.scene.text.words import WORD, stem

_OTHER_LANGUAGES = ("es", "fr", "de", "it", "pt", "nl")
"""Their words are left alone: "gato" is no typo of "gate"."""
_FEWEST_LETTERS, _MOST_LETTERS, _MOST_TYPOS = 3, 20, 3
_LONG = 7
"""A word of so many letters may be two edits away."""
_LOWER_CASE_OR_FIRST = re.compile(r"^[A-Za-z]+\b|\b[a-z]+\b|\b[A-Z]{4,}\b")
"""A capital further on marks a name."""


def corrected(text: str, rarity: Mapping[str, float]) -> str:
    """With each unknown word replaced by the commonest word for something seen, one edit away."""
    unknown = {word.lower() for word in _LOWER_CASE_OR_FIRST.findall(text) if _is_unknown(word)}
    if len(unknown) > _MOST_TYPOS:
        return text
    mended = {word: own for word in unknown if (own := _mended(word, rarity)) != word}
    return _LOWER_CASE_OR_FIRST.sub(lambda word: mended.get(word[0].lower(), word[0]), text)


def is_english(text: str) -> bool:
    """Whether most of its words are. Numbers are of any language."""
    known = [is_known(word) for word in WORD.findall(text.lower()) if word.isalpha()]
    return 3 * sum(known) >= 2 * len(known)


def _is_unknown(word: str) -> bool:
    return _FEWEST_LETTERS <= len(word) <= _MOST_LETTERS and not is_known(word.lower())


def _mended(word: str, rarity: Mapping[str, float]) -> str:
    english = _dictionary("en")
    near = english.known(english.edit_distance_1(word))
    if not near and len(word) >= _LONG:
        near = {own for own in rarity if OSA.distance(own, word, score_cutoff=2) <= 2}
    if word in english or not near or any(word in _dictionary(own) for own in _OTHER_LANGUAGES):
        return word
    unseen = max(rarity.values()) + 1
    # People seldom mistype a first letter.
    return min(near, key=lambda own: (own[0] != word[0], rarity.get(stem(own), unseen), own))


@cache
def _dictionary(language: str) -> SpellChecker:
    return SpellChecker(language=language, distance=1)
