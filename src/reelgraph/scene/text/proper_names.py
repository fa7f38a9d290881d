"""Proper names, such as "Marco", which users give to entities in place of nouns such as "man"."""

import re

from reelgraph.scene.text.lexicon import lemmas
from reelgraph.scene.text.people import person_named
from reelgraph.scene.text.phrases import DETERMINERS
from reelgraph.scene.text.terms import folded
from reelgraph.scene.text.words import WORD, is_function_word

_NOUN = re.compile(r"(?:(?:an?|the) )?([a-z]+(?:[ -][a-z]+){0,3})")
_SHORTEST_PART = 3


def as_noun(name: str, of_person: bool) -> str | None:
    """Without its article, if it says what a thing is. None if it is a proper name.

    A capital makes a proper name. So does a word that is no noun, if it is given to a person.
    """
    if not (found := _NOUN.fullmatch(name)) or DETERMINERS & {*found[1].split()}:
        return None
    is_noun = person_named(found[1]) or "NOUN" in lemmas(WORD.findall(found[1])[-1])
    return found[1] if is_noun or not of_person else None


def name_words(text: str) -> list[str]:
    return [folded(word) for word in WORD.findall(text)]


def goes_by(name: str, typed: str) -> bool:
    """By the whole name, or by a word of it that means nothing else: "Rossi", but not "car"."""
    own, words = name_words(name), name_words(typed)
    if own == words or len(words) != 1:
        return own == words
    (word,) = words
    return word in own and len(word) >= _SHORTEST_PART and not is_ordinary(word)


def is_ordinary(word: str) -> bool:
    return bool(lemmas(word)) or is_function_word(word) or not word.isalpha()
