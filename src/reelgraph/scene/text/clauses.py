"""What a question is about, as things and a verb: "the man in red", "sit", "a chair".

The parser cannot do this. It learnt from captions, whose verbs nearly all end in -ing.
"""

import re
from collections import deque
from dataclasses import dataclass, replace

from reelgraph.scene.text.lexicon import inflection, lemmas
from reelgraph.scene.text.people import person_named
from reelgraph.scene.text.phrases import DETERMINERS
from reelgraph.scene.text.words import COLOURS, is_adverb, is_participle, is_plural, singular

ANYONE, ANYTHING, CLOTHES = "person", "thing", "clothes"
GARMENTS = frozenset(
    """clothes clothing outfit top shirt t-shirt jacket coat suit dress sweater hoodie uniform apron
    wetsuit vest hat cap helmet tie scarf glasses sunglasses pants trousers jeans shorts
    skirt""".split()
)
_PRONOUNS = {
    **dict.fromkeys("someone somebody anyone anybody they them who".split(), ANYONE),
    **dict.fromkeys("something anything".split(), ANYTHING),
    "he": "he", "him": "he", "she": "she",
}  # fmt: skip
_DEFINITE = frozenset("the this these those his her its their he she him they".split())
_BE = frozenset("is are was were be been being get gets got".split())
_DO = frozenset("do does did can could will".split())
_HAVE = frozenset("has have had".split())
_PREPOSITIONS = frozenset(
    """up down on off in out away back over left right
    of at to by for from with into onto under below above behind beside between near next around
    across along through against inside outside toward towards past""".split()
)
_BEYOND_US = frozenset(
    """not no never without nobody and or but than that which while when where how why what if
    because before after until only all every each both same it this these those there you i we
    most""".split()
)
"""A clause with one of these says more than things and a verb can hold."""
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5, "last": -1}
_PHASES = {"start": "start", "begin": "start", "stop": "end", "finish": "end"}
_COMPOUNDS = re.compile(
    r"\w+ (?:phone|hydrant|meter|bat|glove|racket|table|sign|bear|switch|board|machine|control)s?"
    r"|(?:traffic|street) lights?|sports \w+|(?:coffee|tea) cups?|(?:water|wine) \w+|hot dogs?"
)
"""Names whose second word could be taken for a verb."""
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*(?:'s)?")


@dataclass(frozen=True)
class Thing:
    name: str
    """In the singular."""
    attributes: tuple[str, ...] = ()
    worn: "Thing | None" = None
    place: int | None = None
    """Among those that fit, by first appearance: 0 for "the first man", and -1 for the last."""


@dataclass(frozen=True)
class Clause:
    subject: Thing
    verb: str | None = None
    particle: str | None = None
    """Or else the first preposition."""
    objects: tuple[Thing, ...] = ()
    phase: str | None = None
    """`start` for "begins to eat", and `end` for "stops eating"."""

    @property
    def is_bare(self) -> bool:
        return not (self.verb or self.objects)

    @property
    def things(self) -> list[Thing]:
        return [thing for thing in (self.subject, *self.objects) if thing.name != ANYTHING]


def read_clause(text: str, opener: str = "") -> Clause | None:
    """Of lower-case text that followed `opener`, such as "does" or "many". None if it is no clause.

    In the passive, what is acted on becomes an object of `ANYTHING`.
    """
    words = deque(word for word in _WORD.findall(text) if not is_adverb(word))
    if len(words) > 1 and words[0] in _BE:
        opener = words.popleft()
    if not words or not _BEYOND_US.isdisjoint(words):
        return None
    unnamed = is_participle(words[0]) and not (len(words) > 1 and is_plural(words[1]))
    if not (subject := Thing(ANYTHING) if unnamed else _thing(words, opener)):
        return None
    passive = opener in _BE
    while words and words[0] in _BE | _DO | _HAVE and (words[0] not in _HAVE or _is_past(words, 1)):
        passive |= words.popleft() in _BE
    subject = _dressed(subject, words)
    while words and words[0] in COLOURS:
        subject = replace(subject, attributes=(*subject.attributes, words.popleft()))
    phase = None
    if len(words) > 1 and (words[1] == "to" or is_participle(words[1])):
        phase = _PHASES.get(_verb(words[0]) or "")
    if phase:
        words.popleft()
        words = deque([*words][words[0] == "to" :])
    if passive and words and _verb(words[0]) and not (phase or words[0].endswith(("ing", "s"))):
        if not _is_past(words, 0):  # "is the door open"
            subject = replace(subject, attributes=(*subject.attributes, words.popleft()))
    else:
        passive = False
    verb = _verb(words.popleft()) if words and _verb(words[0]) else None
    particles, objects = [], []
    while words:
        if words[0] in _PREPOSITIONS:
            particles.append(words.popleft())
        elif thing := _thing(words, "object"):
            objects.append(thing)
        else:
            return None
    if objects and not (verb or particles):  # "is the animal a dog" relates no two things
        return None
    if passive and verb:
        subject, objects = Thing(ANYTHING), [subject, *objects]
    return Clause(subject, verb, next(iter(particles), None), tuple(objects), phase)


def things_in(text: str) -> list[Thing]:
    """Those that any lower-case text speaks of as known: "the man", "her bag", "the dog's"."""
    words = deque(_WORD.findall(text.replace("'s ", " its ")))
    found: list[Thing] = []
    opener = next((word for word in words if word in _BE | _DO), "")
    while words:
        if words[0] not in _DEFINITE:
            words.popleft()
        elif thing := _thing(words, "object" if found else opener):
            found.append(thing)
    return found


def _thing(words: deque[str], opener: str) -> Thing | None:
    """Take a noun phrase from the front."""
    if words[0] in _PRONOUNS:
        return _dressed(Thing(_PRONOUNS[words.popleft()]), words)
    while words and (words[0] in DETERMINERS or words[0].endswith("'s") or words[0] == "of"):
        words.popleft()
    place = _ORDINALS[words.popleft()] if len(words) > 1 and words[0] in _ORDINALS else None
    own: list[str] = []
    while words and not _is_closed(words[0]) and not (own and _ends(own, words, opener)):
        own.append(words.popleft())
    if not own or not all(word.replace("-", "").isalpha() for word in own):
        return None
    first = next((at for at, word in enumerate(own[:-1]) if not _describes(word)), len(own) - 1)
    return _dressed(Thing(singular(" ".join(own[first:])), tuple(own[:first]), None, place), words)


def _dressed(thing: Thing, words: deque[str]) -> Thing:
    """With "in red" or "wearing a blue shirt", if that comes next."""
    wears = bool(words) and (words[0] in ("in", "with") or _verb(words[0]) in ("wear", "dress"))
    if not (wears and (person_named(thing.name) or thing.name in _PRONOUNS)):
        return thing
    rest = deque([*words][1:])
    while rest and (rest[0] in DETERMINERS or rest[0] == "in"):
        rest.popleft()
    colours = []
    while rest and rest[0] in COLOURS:
        colours.append(rest.popleft())
    if rest and GARMENTS & {rest[0], singular(rest[0])}:
        garment = singular(rest.popleft())
    elif colours and not (rest and "VERB" not in lemmas(rest[0]) and not _is_closed(rest[0])):
        garment = CLOTHES
    else:
        return thing
    while len(words) > len(rest):
        words.popleft()
    return replace(thing, worn=Thing(garment, tuple(colours)))


def _ends(own: list[str], words: deque[str], opener: str) -> bool:
    """Whether the next word is the verb, and no part of the noun phrase."""
    last, word = own[-1], words[0]
    if last in COLOURS or _COMPOUNDS.fullmatch(f"{last} {word}") or person_named(word):
        return False
    if person_named(last) or is_plural(last):
        return True
    if opener == "object" or not _verb(word) or "NOUN" not in (lemmas(last) or {"NOUN"}):
        return word in COLOURS
    following = words[1] if len(words) > 1 else ""
    if opener in _DO:  # the verb is bare, and the last that can be it: "does the dog bowl fall"
        return _verb(word) == word and not (_describes(last) and _verb(following) == following)
    if opener == "many":
        return False
    if opener in _BE and not following and _describes(word) and not _describes(last):
        return True
    return is_participle(word) or _is_past(words, 0) or (opener not in _BE and word[-1] == "s")


def _verb(word: str) -> str | None:
    if word in _PREPOSITIONS - {"left"}:
        return None
    verbs = lemmas(word).get("VERB", ())
    return word if word in verbs else next(iter(verbs), None)


def _is_past(words: deque[str], at: int) -> bool:
    """Whether that word can be a past participle, as "shut" and "taken" can."""
    verb = _verb(words[at]) if at < len(words) else None
    return bool(verb) and words[at] in (inflection(verb or "", "VBN"), "been")


def _describes(word: str) -> bool:
    known = lemmas(word)
    return word in COLOURS or "ADJ" in known or (bool(known) and "NOUN" not in known)


def _is_closed(word: str) -> bool:
    groups = (_BE, _DO - {"can"}, _HAVE, _PREPOSITIONS, DETERMINERS, _PRONOUNS)
    return any(word in group for group in groups)
