"""Which nouns name a person, and what they say of that person's sex and age."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from reelgraph.scene.text.lexicon import CACHED_WORDS, lemmas
from reelgraph.scene.text.words import singular

SEXES = ("male", "female")
AGES = ("young", "grown")

_COMPOUND = re.compile(r"(\w{3,}?)(woman|man|person|boy|girl|child)")


class Person(NamedTuple):
    """Each is None where the noun leaves it open."""

    sex: str | None
    age: str | None


@lru_cache(maxsize=CACHED_WORDS)
def person_named(name: str) -> Person | None:
    """By the end of the name, in either number: "police officers" are, "dvd players" are not."""
    listed = _listed()
    words = singular(name).split()
    head = words[-1] if words else ""
    for ending in ("_".join(words[-2:]), head, head.replace("-", "_"), head.split("-")[-1]):
        if ending in listed:
            return listed[ending]
    # The first half must be a word, as that of "fireman" is and that of "german" is not.
    if compound := _COMPOUND.fullmatch(head):
        first, second = compound.groups()
        if first in listed or lemmas(first) or lemmas(first.removesuffix("s")):
            return listed[second]
    return None


@cache
def _listed() -> dict[str, Person | None]:
    listed: dict[str, Person | None] = {}
    text = (files(__package__) / "people.txt").read_text(encoding="utf-8")
    for heading, nouns in re.findall(r"^\[(.*)\]$([^\[]*)", text, re.MULTILINE):
        sex, age = (
            next((k for k in kinds if k in heading.split()), None) for kinds in (SEXES, AGES)
        )
        listed |= dict.fromkeys(
            nouns.split(), None if heading == "not people" else Person(sex, age)
        )
    return listed
