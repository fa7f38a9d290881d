"""Answers to "before", "after", "first" and "last"."""

from dataclasses import replace
from typing import NamedTuple

from reelgraph.generation.answers import described, listed, sentence, span
from reelgraph.graphstore import questions
from reelgraph.graphstore.questions import Scope
from reelgraph.operations.ask.finding import find
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.results import Answer
from reelgraph.scene.passages import shared_seconds
from reelgraph.scene.sightings import Sighting, individuals, merged
from reelgraph.scene.sought import Predicates, passage_of, sought
from reelgraph.scene.text.clauses import ANYTHING, Clause
from reelgraph.scene.text.periods import in_seconds
from reelgraph.scene.text.questions import Form

_MOST_EVENTS = 3


class _Pair(NamedTuple):
    """Where each of a question's two clauses holds, in one video."""

    one: list[Sighting]
    other: list[Sighting]
    cypher: str


def is_before(inquiry: Inquiry) -> Answer | None:
    """By when each first happens."""
    if not (pair := _pair(inquiry)):
        return None
    one, other = pair.one[0], pair.other[0]
    told = " ".join(_told(each, inquiry) for each in sorted((one, other), key=lambda s: s.start))
    text = f"{'Yes' if one.start < other.start else 'No'}. {told}"
    return inquiry.reply(text, [one, other], pair.cypher)


def which_first(inquiry: Inquiry) -> Answer | None:
    if not (pair := _pair(inquiry)):
        return None
    firsts = zip((pair.one[0], pair.other[0]), inquiry.reading.wordings, strict=True)
    is_last = inquiry.reading.form is Form.WHICH_LAST
    (one, words), (other, _) = sorted(firsts, key=lambda each: each[0].start, reverse=is_last)
    times = f"at {in_seconds(one.start)}. The other is at {in_seconds(other.start)}"
    return inquiry.reply(sentence(f"{words}, {times}"), [one, other], pair.cypher)


def what_beside(inquiry: Inquiry) -> Answer | None:
    """The events that begin next after something first happens, or last before it."""
    anchor, *doer = inquiry.reading.clauses
    if doer and anchor.subject.name == ANYTHING and not anchor.objects:
        anchor = replace(anchor, subject=doer[0].subject)
    finding = find(inquiry, anchor)
    if not finding.sightings:
        return None
    first = finding.sightings[0]
    subject = sought(doer[0].subject, inquiry.names) if doer else None
    cypher = questions.events(Scope(first.video), subject, Predicates())
    events = [each for each in merged(inquiry.sightings(cypher)) if each.text != first.text]
    if inquiry.reading.form is Form.WHAT_AFTER:
        later = [each for each in events if each.start > first.start]
        chosen = later[:_MOST_EVENTS]
    else:
        chosen = [each for each in events if each.start < first.start][-_MOST_EVENTS:]
    if not chosen:
        return None
    text = " ".join(_told(each, inquiry) for each in chosen)
    return inquiry.reply(text, [*chosen, first], questions.union([finding.cypher, cypher]))


def who(inquiry: Inquiry) -> Answer | None:
    """By their looks, since nobody is known by name."""
    finding = find(inquiry, *inquiry.reading.clauses)
    if not (seen := finding.sightings):
        return None
    if (place := inquiry.reading.place) is None:
        text = sentence(listed(map(described, individuals(seen))))
        return inquiry.reply(text, individuals(seen), finding.cypher)
    ordered = seen if finding.way == "leave" else individuals(seen)
    chosen = ordered[place]
    tied = [s for s in ordered if (s.video, s.start) == (chosen.video, chosen.start)]
    when = span(replace(chosen, end=chosen.start), not inquiry.video)
    text = f"{listed(map(described, tied))}, {when}"
    return inquiry.reply(sentence(text), tied, finding.cypher)


def _pair(inquiry: Inquiry) -> _Pair | None:
    """From the first video that has both."""
    clauses = inquiry.reading.clauses
    one, other = (find(inquiry, _completed(own, clauses[1 - at])) for at, own in enumerate(clauses))
    shared = {each.video for each in other.sightings}
    video = next((each.video for each in one.sightings if each.video in shared), None)
    pair = _Pair(
        [each for each in one.sightings if each.video == video],
        [each for each in other.sightings if each.video == video],
        questions.union([one.cypher, other.cypher]),
    )
    inquiry.cypher = pair.cypher
    return pair if video and _is_ordered(pair.one[0], pair.other[0]) else None


def _is_ordered(one: Sighting, other: Sighting) -> bool:
    """Two that begin in one frame are not, and the vision model cannot tell when a thing begins."""
    if "picture" in (one.source, other.source):
        return shared_seconds(one, other) <= 0
    return one.start != other.start


def _completed(clause: Clause, other: Clause) -> Clause:
    """In "does he leave before the woman" she leaves too, and in "before eating" he eats."""
    if clause.is_bare and passage_of(other):
        return replace(other, subject=clause.subject)
    if clause.subject.name == ANYTHING and not clause.objects:
        return replace(clause, subject=other.subject)
    return clause


def _told(seen: Sighting, inquiry: Inquiry) -> str:
    return sentence(f"{span(seen, not inquiry.video)}: {seen.text or described(seen)}")
