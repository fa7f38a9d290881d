"""Proper names in finished sentences.

The models write "a man", and so choose the right pronouns and never misspell a name. The words
that are cited for him then give way to "Marco".
"""

import re
from collections.abc import Mapping, Sequence

from reelgraph.scene.subgraph import Span
from reelgraph.scene.text.phrases import DETERMINERS
from reelgraph.scene.text.words import COLOURS, is_function_word, is_plural

_ARTICLES = frozenset("a an the another one his her their its".split())
_PRONOUNS = ("he", "she", "they", "it")
_LONGEST_PHRASE = 6
_WORD = re.compile(r"[\w-]+,? $")


def with_proper_names(
    text: str, spans: Sequence[Span], names: Mapping[str, str]
) -> tuple[str, list[Span]]:
    """`names` go by the entities' ids."""
    told, cited, done = "", list[Span](), 0
    for span in spans:
        told, words = told + text[done : span.start], text[span.start : span.end]
        if span.entity in names and words.lower() not in _PRONOUNS:
            kept = max((each.end for each in cited if each.entity in names), default=0)
            told, words = told[: _phrase_start(told, kept)], names[span.entity]
            cited = [each for each in cited if each.end <= len(told)]
            if re.search(r"(^|\.\s+)$", told):
                words = words[0].upper() + words[1:]
        cited.append(Span(len(told), len(told) + len(words), span.entity))
        told, done = told + words, span.end
        done += words.endswith(".") and text[done:].startswith(".")  # "Marco Jr."
    return told + text[done:], cited


def _phrase_start(before: str, least: int) -> int:
    """Where "a tall old " begins at the end of a text. With no article there, that is its end."""
    at, following = len(before), ""
    for _ in range(_LONGEST_PHRASE):
        if not (found := _WORD.search(before, max(least, at - 40), at)):
            break
        at, word = found.start(), found[0].rstrip(", ").lower()
        if word in _ARTICLES:
            return at
        joins_colours = word == "and" and following in COLOURS
        if not (_describes(word) or joins_colours):
            break
        following = word
    return len(before)


def _describes(word: str) -> bool:
    """What ends in -s is a verb or a plural, and so belongs to another phrase."""
    return not (is_function_word(word) or word in DETERMINERS or is_plural(word))
