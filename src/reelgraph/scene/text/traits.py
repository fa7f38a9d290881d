"""What word vectors do not know about identity: a man is a person, and is not a woman."""

from collections.abc import Iterable
from itertools import permutations, product

from reelgraph.scene.graph import Mention, SceneGraph
from reelgraph.scene.text.words import COLOURS, is_plural, singular

Trait = tuple[str, ...]

VAGUE = frozenset("person people someone somebody individual".split())
_MALE = frozenset("man boy guy gentleman male father husband groom businessman".split())
_FEMALE = frozenset("woman girl lady female mother wife bride businesswoman".split())
_SEXES = {"male": {*map(singular, _MALE)}, "female": {*map(singular, _FEMALE)}}
_AGES = {
    "young": {*map(singular, ("baby", "toddler", "child", "kid"))},
    "grown": {*map(singular, ("man", "woman", "adult", "father", "mother"))},
}
"""Neither has "boy" or "girl", since captioners say them of adults too."""
_ALWAYS_RIVALS: frozenset[tuple[Trait, Trait]] = frozenset(
    ((one,), (other,)) for kinds in (_SEXES, _AGES) for one, other in permutations(kinds, 2)
)
_PEOPLE = frozenset(
    singular(word)
    for word in """person people someone somebody individual adult
    child kid baby toddler teenager chef cook
    player athlete singer musician dancer performer speaker host presenter reporter anchor teacher
    student driver rider cyclist worker surfer skier skateboarder snowboarder wrestler runner
    swimmer""".split()
).union(*_SEXES.values())


def general_name(name: str) -> str | None:
    """For any name of one person or of several, "person" or "people"."""
    head = name.split()[-1]
    if singular(head) not in _PEOPLE:
        return None
    return "people" if is_plural(head) else "person"


def sex_of(name: str) -> str | None:
    head = singular(name.split()[-1])
    return next((sex for sex, words in _SEXES.items() if head in words), None)


def traits(mention: Mention) -> frozenset[Trait]:
    head = singular(mention.name.split()[-1])
    sexes = [(sex,)] if (sex := sex_of(mention.name)) else []
    ages = [(age,) for age, words in _AGES.items() if head in words]
    return frozenset([*sexes, *ages, *((head, a) for a in mention.attributes if a in COLOURS)])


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
