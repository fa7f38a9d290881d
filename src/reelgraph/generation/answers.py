"""The wording of answers that come from the graph. Each begins with what was asked for."""

from collections.abc import Iterable, Sequence

from reelgraph.results import Support
from reelgraph.scene.sightings import Sighting
from reelgraph.scene.sought import is_anyone
from reelgraph.scene.text.clauses import ANYTHING, CLOTHES, Clause, Thing
from reelgraph.scene.text.periods import Period, in_seconds
from reelgraph.scene.text.words import COLOURS, indefinite, participle, plural

_MOST_LISTED = 4
_AROUND_INSTANT = 1.0
"""Seconds of evidence on each side of an instant, which would not play by itself."""
_NOUNS = {"he": "man", "she": "woman"}


def sentence(*parts: str | Period | None) -> str:
    text = " ".join(p.words if isinstance(p, Period) else p for p in parts if p).rstrip(".")
    return f"{text[0].upper()}{text[1:]}."


def listed(items: Iterable[str], most: int = _MOST_LISTED) -> str:
    """As "a, b and c", or "a, b, c, d and 7 more"."""
    own = [*dict.fromkeys(items)]
    *first, last = own if len(own) <= most + 1 else [*own[:most], f"{len(own) - most} more"]
    return f"{', '.join(first)} and {last}" if first else last


def amount(count: int, noun: str) -> str:
    return f"{count} {noun if count == 1 else plural(noun)}"


def named(thing: Thing, count: int | None = None) -> str:
    """As "man in a red shirt", or with a count as "2 men in a red shirt"."""
    name = "person" if is_anyone(thing) else _NOUNS.get(thing.name, thing.name)
    words = " ".join([*thing.attributes, name])
    words = words if count is None else amount(count, words)
    return f"{words} in {_garment(thing.worn.attributes, thing.worn.name)}" if thing.worn else words


def progressive(clause: Clause) -> str:
    """As "someone opening a door", or "a light going off"."""
    subject = clause.subject
    is_unnamed = subject.name == ANYTHING or (is_anyone(subject) and not subject.worn)
    doer = "someone" if is_unnamed else indefinite(named(subject))
    objects = [indefinite(named(thing)) for thing in clause.objects]
    # Of "put a box on a bed" the particle stands between the two, and of "sit on a bed" before.
    rest = [*objects[:-1], clause.particle, *objects[-1:]]
    return " ".join(filter(None, [doer, clause.verb and participle(clause.verb), *rest]))


def described(seen: Sighting) -> str:
    """Enough to tell one from the next: "a white car", "a woman in grey clothes"."""
    if seen.called:
        return seen.called
    words = indefinite(" ".join([*colours_of(seen.attributes)[:1], seen.name]))
    dressed = [_garment(c[:1], name) for *own, name in seen.worn if (c := colours_of(own))]
    return " in ".join([words, *dressed[:1]])


def colours_of(attributes: Iterable[str]) -> list[str]:
    """The commonest first."""
    return [attribute for attribute in attributes if attribute in COLOURS]


def span(seen: Sighting, naming_video: bool) -> str:
    start, end = in_seconds(seen.start), in_seconds(seen.end)
    words = f"at {start}" if start == end else f"from {start} to {end}"
    return f"{words} in {seen.video_name}" if naming_video else words


def support(seen: Sighting) -> Support:
    around = _AROUND_INSTANT * (seen.start == seen.end)
    return Support(
        video=seen.video,
        name=seen.video_name,
        start=round(max(seen.start - around, 0), 3),
        end=round(min(seen.end + around, seen.video_duration), 3),
        source=seen.source,
        text=seen.text or sentence(described(seen), f"({seen.entity.rpartition('-')[2]})"),
    )


def _garment(attributes: Sequence[str], name: str) -> str:
    words = " ".join([*attributes, name])
    return words if name == CLOTHES else indefinite(words)
