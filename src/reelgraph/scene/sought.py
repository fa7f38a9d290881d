"""What a question's things and verbs are called in a graph.

A wider word finds the narrower thing, never the reverse: "animal" finds a dog, and "taxi" no car.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from reelgraph.scene.kinds import PERSON, PLACES, group_of, kinds_meant
from reelgraph.scene.text.categories import wider_names
from reelgraph.scene.text.clauses import ANYTHING, CLOTHES, GARMENTS, Clause, Thing
from reelgraph.scene.text.people import Person, person_named
from reelgraph.scene.text.proper_names import goes_by
from reelgraph.scene.text.words import ends_with, singular


class Name(NamedTuple):
    """Of an entity that a question may be about. Its noun differs only from a proper name."""

    name: str
    kind: str | None
    noun: str


Names = Collection[Name]

_ANYONE = frozenset(
    "person human individual folk pedestrian passerby visitor shopper customer guest".split()
)
"""Whoever is seen in a street or a shop is one of these."""
_CLASSES = frozenset("man guy gentleman male woman lady female boy girl child kid adult".split())
"""These say no more of someone than a sex and an age."""
_OTHER_SEX = {"he": "female", "she": "male"}
_TOPS = frozenset("top shirt t-shirt jacket coat sweater hoodie outfit clothing clothes".split())
"""The image encoder may have called any of these only `clothes`."""
_SAME_VERBS = [
    group.split()
    for group in """talk speak chat, close shut, hold carry, run jog, look watch stare, sit seat,
    put place set, take pick grab, lift raise, drink sip, crouch squat, lie lay, cut slice chop,
    turn switch, eat dine, ride cycle, throw toss, hug embrace""".split(",")
]
_ANY_HANDLING = frozenset("use handle have interact".split())
_OPPOSITES = {"on": "off", "off": "on", "up": "down", "down": "up", "in": "out", "out": "in"}
_NEARBY = frozenset("with at near by beside next around".split())
_MOVING = frozenset("walk move go drive run come head step ride pass".split())


@dataclass(frozen=True)
class Sought:
    """The entities of any of the kinds or names that have all the attributes."""

    kinds: tuple[str, ...]
    names: tuple[str, ...]
    attributes: tuple[str, ...] = ()
    worn: "Sought | None" = None
    is_place: bool = False

    @property
    def is_followed(self) -> bool:
        return any(map(group_of, self.kinds)) or any(map(person_named, self.names))


@dataclass(frozen=True)
class Predicates:
    """Those that begin with one of the verbs, if there are any, and have the word and not that."""

    verbs: tuple[str, ...] = ()
    word: str | None = None
    without: str | None = None


def sought(thing: Thing, present: Names) -> Sought | None:
    """None stands for anything at all."""
    if thing.name == ANYTHING:
        return None
    name, attributes = thing.name, thing.attributes
    typed = " ".join([*attributes, name])
    if called := {own for own, _, noun in present if own != noun and _is_called(own, typed)}:
        return Sought((), (*sorted(called),))
    if attributes and any(f"{attributes[-1]} {name}" in pair for pair in present):  # "hot dog"
        name, attributes = f"{attributes[-1]} {name}", attributes[:-1]
    (kinds, names), (*modifiers, head) = _named(name, present), name.split()
    if modifiers and not (kinds or names):  # a caption's "coffee cup" is a cup that is "coffee"
        (kinds, names), attributes = _named(head, present), (*attributes, *modifiers)
    if not (kinds or names):
        names = {thing.name}
    worn = _garment(thing.worn, present) if thing.worn else None
    return Sought((*sorted(kinds),), (*sorted(names),), attributes, worn, thing.name in PLACES)


def is_anyone(thing: Thing) -> bool:
    return thing.name in _ANYONE


def is_someone(thing: Thing) -> bool:
    return thing.name in _OTHER_SEX or bool(person_named(thing.name))


def kinds_needed(thing: Thing, known: Collection[str]) -> set[str]:
    """With nothing of these kinds there is no such thing. Empty if the detector cannot tell."""
    name = PERSON if thing.name in _OTHER_SEX else " ".join([*thing.attributes, thing.name])
    return kinds_meant(name, known)


def may_be(name: str, thing: Thing) -> bool:
    """Whether someone of this name may be that thing, as a "person" may be a man."""
    one, other = person_named(name), person_named(thing.name)
    pairs = zip(one or (), other or (), strict=False)
    return all(None in pair or pair[0] == pair[1] for pair in pairs)


def predicates(clause: Clause) -> Predicates:
    verb, particle = clause.verb, clause.particle
    if verb is None:
        is_using = particle == "on" and is_someone(clause.subject)  # "on the phone"
        return Predicates(word=None if particle in _NEARBY or is_using else particle)
    if verb in _ANY_HANDLING and clause.objects:
        return Predicates()
    if verb in _MOVING and particle in ("left", "right"):
        return Predicates(("move", verb), particle)
    verbs = next((group for group in _SAME_VERBS if verb in group), [verb])
    word = particle if "turn" in verbs and particle in ("on", "off") else None
    return Predicates((*verbs,), word, _OPPOSITES.get(particle or ""))


def passage_of(clause: Clause) -> str | None:
    """`stay`, `appear`, `enter` or `leave`, if it says only that its subject is, comes or goes."""
    verb, particle = clause.verb, clause.particle
    if verb in (None, "stay", "remain", "spend", "visit", "cross", "pass", "feature"):
        return "stay"
    if verb == "appear" or (verb, particle) in (("show", "up"), ("turn", "up"), ("come", None)):
        return "appear"
    if verb in ("enter", "arrive") or (verb in _MOVING and particle in ("in", "into")):
        return None if clause.objects else "enter"
    if verb in ("leave", "exit", "depart", "disappear", "vanish"):
        return None if clause.objects else "leave"
    if verb in _MOVING and not clause.objects:
        ways = {"leave": ("out", "away", "off"), "stay": ("past", "by", "through", "across")}
        return next((way for way, particles in ways.items() if particle in particles), None)
    return None


def _named(name: str, present: Names) -> tuple[set[str], set[str]]:
    """The kinds, and the names that those do not cover."""
    known = {kind for _, kind, _ in present if kind}
    if name == "object":
        return known - {PERSON}, set()
    if name in _ANYONE:
        return {PERSON}, {own for own, kind, noun in present if not kind and person_named(noun)}
    if name in _OTHER_SEX or name in _CLASSES:
        return set(), {own for own, _, noun in present if _is_of_class(person_named(noun), name)}
    kinds = {kind for kind in known if name in wider_names(kind)}
    return kinds, {own for own, k, noun in present if k not in kinds and name in wider_names(noun)}


def _is_called(name: str, typed: str) -> bool:
    """A question's things are put in the singular, and so is "James"."""
    return goes_by(name, typed) or goes_by(" ".join(map(singular, name.split())), typed)


def _is_of_class(person: Person | None, name: str) -> bool:
    if person and name in _OTHER_SEX:
        return person.sex != _OTHER_SEX[name]
    pairs = zip(person or (), person_named(name) or (), strict=False)
    return bool(person) and all(wanted in (None, own) for own, wanted in pairs)


def _garment(worn: Thing, present: Names) -> Sought:
    fitting = GARMENTS if worn.name == CLOTHES else {worn.name}
    if worn.name in _TOPS and worn.attributes:
        fitting = {*fitting, CLOTHES}
    names = {own for own, _, noun in present if ends_with(singular(noun), *fitting)}
    return Sought((), (*sorted(names or {worn.name}),), worn.attributes)
