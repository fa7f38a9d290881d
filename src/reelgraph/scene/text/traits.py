"""What word vectors do not know about identity: a man is a person, and is no woman or boy."""

from collections.abc import Iterable
from itertools import permutations, product

from reelgraph.scene.graph import Mention, SceneGraph
from reelgraph.scene.text.people import AGES, SEXES, person_named
from reelgraph.scene.text.words import COLOURS, is_plural, singular

Trait = tuple[str, ...]

VAGUE = frozenset("person people someone somebody individual".split())
_ALWAYS_RIVALS: frozenset[tuple[Trait, Trait]] = frozenset(
    ((one,), (other,)) for kinds in (SEXES, AGES) for one, other in permutations(kinds, 2)
)


def general_name(name: str) -> str | None:
    """For any name of one person or of several, "person" or "people"."""
    if person_named(name) is None:
        return None
    return "people" if is_plural(name) else "person"


def sex_of(name: str) -> str | None:
    person = person_named(name)
    return person.sex if person else None


def traits(mention: Mention) -> frozenset[Trait]:
    head = singular(mention.name.split()[-1])
    implied = [(kind,) for kind in person_named(mention.name) or () if kind]
    return frozenset([*implied, *((head, a) for a in mention.attributes if a in COLOURS)])


def are_unlike(one: Mention, other: Mention) -> bool:
    """Whether their names alone say that they are two."""
    return not _ALWAYS_RIVALS.isdisjoint(product(traits(one), traits(other)))


def rival_traits(frames: Iterable[SceneGraph]) -> set[tuple[Trait, Trait]]:
    """Pairs of traits that no one entity of this video has, both ways round.

    A captioner calls one car now white and now silver. So colours tell two entities apart only once
    a frame has shown both: a red car beside a blue car.
    """
    rivals = set(_ALWAYS_RIVALS)
    for frame in frames:
        for one, other in permutations(filter(None, map(traits, frame.mentions)), 2):
            rivals |= {(a, b) for a, b in product(one - other, other - one) if a[0] == b[0]}
    return rivals
