"""Proper names in a query. The models read "a man" for "Marco", and only he may bear that out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from reelgraph.scene.graph import Mention
from reelgraph.scene.text.phrases import DETERMINERS
from reelgraph.scene.text.proper_names import goes_by, is_ordinary, name_words
from reelgraph.scene.text.words import WORD, head, indefinite
from reelgraph.search.query import Query, Wanted

_RULING_OUT = re.compile(r"\b(?:(?:with |but |and )?no|without|but not) $", re.IGNORECASE)


class Named(NamedTuple):
    """Someone or something that a query calls by name."""

    mention: Mention
    names: list[str]
    """The whole names that fit."""
    rank: int | None
    """How often the query has its noun before it. None if the query rules it out."""


def without_names(text: str, nouns: Mapping[str, str]) -> tuple[str, list[Named]]:
    """With its noun in place of each of these names."""
    words, found = [*WORD.finditer(text)], []
    longest = max((len(name_words(name)) for name in nouns), default=0)
    told, done = "", 0
    for at, first in enumerate(words):
        for last in reversed(words[at : at + longest] if first.start() >= done else ()):
            typed = text[first.start() : last.end()]
            determined = at and words[at - 1][0].lower() in DETERMINERS - {"no"}
            if determined and all(map(is_ordinary, name_words(typed))):  # "a rose" is not Rose
                continue
            if names := [name for name in nouns if goes_by(name, typed)]:
                told, ruled_out = _RULING_OUT.subn("", told + text[done : first.start()])
                noun, done = nouns[names[0]], last.end()
                rank = None if ruled_out else name_words(told).count(noun.split()[-1])
                found.append(Named(Mention(noun, called=typed), names, rank))
                told += "" if ruled_out else indefinite(noun)
                break
    return " ".join((told + text[done:]).split()), found


def with_names(query: Query, typed: str, named: Sequence[Named]) -> Query:
    """`query` is what was understood of the text `without_names`."""
    absent = tuple(each.mention for each in named if each.rank is None)
    whole = _marked(query.whole, named, insist=not query.steps)
    return replace(
        query,
        typed=typed,
        whole=replace(whole, absent=whole.absent + absent),
        steps=tuple(_marked(step, named, insist=False) for step in query.steps),
        only_a_name=name_words(typed) == name_words(named[0].mention.called or ""),
    )


def _marked(wanted: Wanted, named: Sequence[Named], insist: bool) -> Wanted:
    mentions = [*wanted.graph.mentions]
    for own, _, rank in named:
        alike = [at for at, each in enumerate(mentions) if head(each.name) == head(own.name)]
        if rank is None:
            continue
        if rank < len(alike) and not mentions[at := alike[rank]].called:
            mentions[at] = replace(mentions[at], called=own.called)
        elif insist:
            mentions.append(own)
    return replace(wanted, graph=replace(wanted.graph, mentions=tuple(mentions)))
