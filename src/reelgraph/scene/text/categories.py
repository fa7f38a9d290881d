"""Which names are synonyms, and which are wider than others: an animal may be a dog."""

from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

from reelgraph.scene.text.lexicon import CACHED_WORDS
from reelgraph.scene.text.words import singular

_NO_SORT_OF_THEIR_END = frozenset(
    ("hot dog", "teddy bear", "guinea pig", "stuffed animal", "fire engine", "sea lion")
)


@lru_cache(maxsize=CACHED_WORDS)
def wider_names(name: str) -> frozenset[str]:
    """All that such a thing can be called, in the singular. Its own name is among them."""
    words = singular(name).split()
    found: set[str] = set()
    for at in range(len(words)):
        found |= _above(ending := " ".join(words[at:]))
        if ending in _NO_SORT_OF_THEIR_END:
            break
    return frozenset(found)


def is_listed(name: str) -> bool:
    return not wider_names(name).isdisjoint(_parents())


def _above(name: str) -> set[str]:
    found, waiting = set(), [name]
    while waiting:
        if (each := waiting.pop()) not in found:
            found.add(each)
            waiting += _parents().get(each, ())
    return found


@cache
def _parents() -> dict[str, list[str]]:
    """A synonym counts as one."""
    parents: dict[str, list[str]] = defaultdict(list)
    for line in (files(__package__) / "categories.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            wide, _, narrow = line.partition(": ")
            synonyms = [*map(singular, wide.split(" = "))]
            for name in (*synonyms, *map(singular, filter(None, narrow.split(", ")))):
                parents[name] += synonyms
    return dict(parents)
