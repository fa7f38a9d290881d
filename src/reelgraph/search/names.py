"""How far a thing of one name bears out a query's name for it."""

from collections.abc import Mapping

from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Mention
from reelgraph.scene.kinds import PERSON
from reelgraph.scene.text.categories import is_listed, wider_names
from reelgraph.scene.text.people import Person, person_named
from reelgraph.scene.text.proper_names import goes_by
from reelgraph.scene.text.traits import VAGUE
from reelgraph.scene.text.words import ends_with, head, singular

_UNRELATED = 0.45
"""Phrase vectors give about this cosine to words with nothing in common."""
_PLAIN = frozenset(
    """human adult man guy gentleman dude male woman lady female child kid youngster boy
    girl""".split()
).union(VAGUE)
"""They say nothing of a person but sex and age, which "bride" and "baby" do."""
_SAID_OF_ADULTS = frozenset(("boy", "girl"))
"""Who searches for "a girl singing" may well mean a woman, though the two never merge."""
_LOOSELY = 0.7
POSSIBLY = 0.3
"""The fit of a person of whom too little is known: "someone", where "a man" is wanted."""


def name_fit(wanted: Mention, found: Mention, vectors: Mapping[str, Vectors]) -> float:
    """1 if what was found is surely such a thing, as a poodle is a dog. A dog is not a poodle."""
    if wanted.called:
        return float(bool(found.called) and goes_by(found.called or "", wanted.called))
    ours, theirs = singular(wanted.name), wider_names(found.name)
    if ours in theirs or (found.kind and ours in wider_names(found.kind)):
        return 1
    sought = person_named(wanted.name)
    seen = person_named(found.name) or (Person(None, None) if found.kind == PERSON else None)
    if sought or seen:
        return _person_fit(wanted, sought, seen) if sought and seen else 0
    # "A tennis court" is partly borne out by "a court", but "a dog" not at all by "an animal".
    if is_listed(ours) and is_listed(found.name) and not ends_with(ours, singular(found.name)):
        return 0
    return likeness(wanted.name, found.name, vectors)


def likeness(one: str, other: str, vectors: Mapping[str, Vectors]) -> float:
    return max(0.0, (float(vectors[one] @ vectors[other]) - _UNRELATED) / (1 - _UNRELATED))


def _person_fit(wanted: Mention, sought: Person, seen: Person) -> float:
    if sought.sex and seen.sex and sought.sex != seen.sex:
        return 0
    if sought.age and seen.age and sought.age != seen.age:
        return _LOOSELY if head(wanted.name) in _SAID_OF_ADULTS and sought.sex == seen.sex else 0
    known = all(own == other for own, other in zip(sought, seen, strict=True) if own)
    return 1 if known and head(wanted.name) in _PLAIN else POSSIBLY
