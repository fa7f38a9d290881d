"""Answers to "when" and "how long"."""

import math
from dataclasses import replace

from reelgraph.generation.answers import amount, listed, named, sentence, span
from reelgraph.operations.ask.finding import Finding, find
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.results import Answer
from reelgraph.scene.sightings import (
    Sighting,
    busiest,
    clipped,
    gaps,
    headcount,
    individuals,
    merged,
)
from reelgraph.scene.sought import passage_of
from reelgraph.scene.text.clauses import ANYONE, Clause, Thing
from reelgraph.scene.text.periods import in_seconds
from reelgraph.scene.text.questions import Form

_ONSETS = {("sit", "down"), ("lie", "down"), ("stand", "up"), ("get", "up")}
"""Someone sits down at the moment from which they are sitting."""


def when(inquiry: Inquiry) -> Answer | None:
    (clause,) = inquiry.reading.clauses
    finding = find(inquiry, clause)
    if not finding.sightings:
        return _first_seen(inquiry, clause)
    times = _moments(clause, finding)
    if (place := inquiry.reading.place) is not None:
        times = [_edge(times[place], "end" if place else "start")]
    text = sentence(listed(span(each, not inquiry.video) for each in times))
    evidence = [s for s in finding.sightings if any(_meet(s, time) for time in times)]
    return inquiry.reply(text, evidence, finding.cypher)


def _moments(clause: Clause, finding: Finding) -> list[Sighting]:
    """The spans in which it holds, or their starts or ends if those are meant."""
    if finding.way == "appear":
        return [_edge(each, "start") for each in finding.sightings]
    spans = merged(finding.sightings, by_entity=False)
    phase = "start" if (clause.verb, clause.particle) in _ONSETS else clause.phase
    return [_edge(each, phase) for each in spans] if phase else spans


def how_long(inquiry: Inquiry) -> Answer | None:
    finding = find(inquiry, *inquiry.reading.clauses)
    if not finding.sightings or finding.way in ("enter", "leave"):
        return None
    spans = merged(finding.sightings, by_entity=False)
    if (period := inquiry.reading.period) and period.start != period.end:
        spans = [clipped(each, period) for each in spans]
    return inquiry.reply(_lasting(spans, inquiry), finding.sightings, finding.cypher)


def when_empty(inquiry: Inquiry) -> Answer | None:
    """The gaps between the tracks of one video's people."""
    finding = find(inquiry, Clause(Thing(ANYONE)))
    seen = finding.sightings
    if inquiry.reading.period or not (inquiry.video and seen and all(s.kind for s in seen)):
        return None
    if not (empty := [replace(each, text="Nobody is in view.") for each in gaps(seen)]):
        return inquiry.reply("Never: someone is always in view.", seen, finding.cypher)
    if inquiry.reading.form is Form.HOW_LONG_EMPTY:
        return inquiry.reply(_lasting(empty, inquiry), empty, finding.cypher)
    return inquiry.reply(sentence(listed(span(s, False) for s in empty)), empty, finding.cypher)


def when_busiest(inquiry: Inquiry) -> Answer | None:
    (clause,) = inquiry.reading.clauses or [Clause(Thing(ANYONE))]
    finding = find(inquiry, clause)
    if not (finding.sightings and finding.way):
        return None
    most = busiest(finding.sightings)
    text = f"{span(most[0], not inquiry.video)}, with {named(clause.subject, headcount(most))}"
    return inquiry.reply(sentence(text), individuals(most), finding.cypher)


def length(inquiry: Inquiry) -> Answer | None:
    if not (whole := inquiry.whole_videos()):
        return None
    total = in_seconds(math.fsum(each.end for each in whole))
    text = sentence(total, f"in {amount(len(whole), 'video')}" * (len(whole) > 1))
    return inquiry.reply(text, whole, inquiry.cypher)


def _first_seen(inquiry: Inquiry, clause: Clause) -> Answer | None:
    """One who is there from the start, or from a cut, is never seen to enter."""
    if passage_of(replace(clause, objects=())) != "enter" or clause.objects:
        return None
    finding = find(inquiry, Clause(clause.subject))
    if not (firsts := individuals(finding.sightings)):
        return None
    times = listed(span(_edge(each, "start"), not inquiry.video) for each in firsts)
    return inquiry.reply(sentence("first seen", times), firsts, finding.cypher)


def _lasting(spans: list[Sighting], inquiry: Inquiry) -> str:
    total = in_seconds(math.fsum(each.end - each.start for each in spans))
    where = listed(span(each, not inquiry.video) for each in spans)
    return sentence(f"{total}{' in all' * (len(spans) > 1)}: {where}")


def _edge(seen: Sighting, side: str) -> Sighting:
    return replace(seen, end=seen.start) if side == "start" else replace(seen, start=seen.end)


def _meet(one: Sighting, other: Sighting) -> bool:
    return one.video == other.video and one.start <= other.end and other.start <= one.end
