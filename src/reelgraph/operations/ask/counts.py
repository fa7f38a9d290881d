"""Answers to "how many" and "is there"."""

from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from reelgraph.generation.answers import amount, described, listed, named, sentence, span
from reelgraph.graphstore import questions
from reelgraph.operations.ask.crowds import CROWD, in_plain_sight
from reelgraph.operations.ask.finding import Finding, absence, find
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.results import Answer, Support
from reelgraph.scene.kinds import PERSON
from reelgraph.scene.sightings import Sighting, busiest, headcount, individuals, merged
from reelgraph.scene.sought import is_anyone, may_be
from reelgraph.scene.text.clauses import Clause, Thing
from reelgraph.scene.text.people import person_named
from reelgraph.scene.text.questions import Form
from reelgraph.scene.text.words import singular

_COUNTLESS = 10**9


@dataclass(frozen=True)
class _Count:
    number: int
    is_exact: bool
    words: str
    evidence: list[Sighting] | list[Support]
    cypher: str


def how_many(inquiry: Inquiry) -> Answer | None:
    """In all, in a period, or at once. With a number in the question, it is a yes or a no."""
    counts = [_count(inquiry, clause) for clause in inquiry.reading.clauses]
    known = [*filter(None, counts)]
    if len(known) < len(counts):
        return None
    text = sentence(listed(count.words for count in known))
    if test := inquiry.reading.test:
        number = sum(count.number for count in known)
        is_exact = all(count.is_exact for count in known)
        if not (is_exact or test(number) == test(number + 1) == test(_COUNTLESS)):
            return None  # the uncounted could change the answer
        text = f"{'Yes' if test(number) else 'No'}. {text}"
    evidence = [each for count in known for each in count.evidence]
    return inquiry.reply(text, evidence, questions.union(count.cypher for count in known))


def whether(inquiry: Inquiry) -> Answer | None:
    reading = inquiry.reading
    if reading.test:
        return how_many(inquiry)
    findings = [find(inquiry, clause) for clause in reading.clauses]
    cypher = questions.union(finding.cypher for finding in findings)
    found = [finding.sightings for finding in findings if finding.sightings]
    if len(found) == len(findings) or (found and reading.either):
        told = (_told(own[0], inquiry) for own in found)
        return inquiry.reply(f"Yes. {' '.join(told)}", [s for own in found for s in own], cypher)
    lacking = [c for c, f in zip(reading.clauses, findings, strict=True) if not f.sightings]
    shown = {clause: own for clause in lacking if (own := absence(inquiry, clause))}
    if not shown or (reading.either and len(shown) < len(lacking)):
        return None
    things = " or ".join(named(clause.subject) for clause in shown)
    text = f"No. {sentence('no', things, 'was found', reading.period)}"
    return inquiry.reply(text, [each for own in shown.values() for each in own], cypher)


def is_none(answer: Answer) -> bool:
    """Whether it says that there is no such thing."""
    return (answer.answer or "").startswith(("0 ", "No. No "))


def how_often(inquiry: Inquiry) -> Answer | None:
    finding = find(inquiry, *inquiry.reading.clauses)
    if not (times := finding.sightings if finding.way else merged(finding.sightings, False)):
        return None
    spans = listed(span(each, not inquiry.video) for each in times)
    text = sentence(f"{amount(len(times), 'time')}: {spans}")
    return inquiry.reply(text, finding.sightings, finding.cypher)


def which_videos(inquiry: Inquiry) -> Answer | None:
    if not inquiry.reading.clauses:
        whole = inquiry.whole_videos()
        text = sentence(amount(len(whole), "video"))
        return inquiry.reply(text, whole, inquiry.cypher) if whole else None
    (clause,) = inquiry.reading.clauses
    finding = find(inquiry, clause)
    if not finding.sightings:
        shown = absence(inquiry, clause)
        return inquiry.reply("0 videos.", shown, finding.cypher) if shown else None
    firsts = {each.video: each for each in reversed(finding.sightings)}
    ordered = [*reversed(firsts.values())]
    text = sentence(f"{amount(len(firsts), 'video')}: {listed(s.video_name for s in ordered)}")
    return inquiry.reply(text, ordered, finding.cypher)


def fullest_video(inquiry: Inquiry) -> Answer | None:
    (clause,) = inquiry.reading.clauses
    finding = find(inquiry, clause)
    videos = [[*own] for _, own in groupby(finding.sightings, attrgetter("video"))]
    if not (videos and finding.way):
        return None
    most = max(map(headcount, videos))
    fullest = [each for own in videos if headcount(own) == most for each in individuals(own)]
    text = f"{listed(each.video_name for each in fullest)}, with {named(clause.subject, most)}."
    return inquiry.reply(text, fullest, finding.cypher)


def _count(inquiry: Inquiry, clause: Clause) -> _Count | None:
    finding, thing, period = find(inquiry, clause), clause.subject, inquiry.reading.period
    if not (seen := finding.sightings):
        shown = absence(inquiry, clause)
        words = " ".join([named(thing, 0), *([period.words] if period else [])])
        return _Count(0, True, words, shown, finding.cypher) if shown else None
    where = [period.words] if period else []
    seen, behind = in_plain_sight(inquiry, seen) or (seen, 0)
    if inquiry.reading.form is Form.MOST_AT_ONCE:
        seen = busiest(seen)
        where = ["at once", *where, f"({span(seen[0], not inquiry.video)})"]
    elif not inquiry.video:
        where.append(f"in {amount(len({each.video for each in seen}), 'video')}")
    elif not period and finding.way in ("stay", "appear") and headcount(seen) > 1:
        where.append("in all")
    if finding.way in ("enter", "leave"):
        where.insert(0, f"seen to {finding.way}")
    is_exact = _is_whole(inquiry, finding, thing) and all(each.kind for each in seen)
    hedge = (
        ["about"] * (headcount(busiest(seen)) >= CROWD or behind > 0) if is_exact else ["at least"]
    )
    words = " ".join([*hedge, named(thing, headcount(seen)), *where])
    words += f", with {behind} more hidden behind others" * bool(behind)
    return _Count(headcount(seen), is_exact, words, individuals(seen), finding.cypher)


def _is_whole(inquiry: Inquiry, finding: Finding, thing: Thing) -> bool:
    """Captions tell of only some of a crowd: what they do, are or wear."""
    if not finding.way or thing.worn:
        return False
    if is_anyone(thing) or not person_named(thing.name):
        return True
    everyone = find(inquiry, Clause(replace(thing, name=PERSON))).sightings
    counted = {each.entity for each in finding.sightings}
    return not any(may_be(singular(s.name), thing) for s in everyone if s.entity not in counted)


def _told(seen: Sighting, inquiry: Inquiry) -> str:
    when = span(seen, not inquiry.video)
    if seen.text:
        return sentence(f"{when}: {seen.text}")
    return sentence(described(seen), "is seen", when)
