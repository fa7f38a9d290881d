"""Answers to what happens, what is there, and what colour it is."""

from collections import Counter

from reelgraph.generation.answers import amount, colours_of, listed, sentence, span
from reelgraph.graphstore import questions, reads
from reelgraph.operations.ask.finding import find
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.operations.summary import summarize
from reelgraph.results import Answer, Support
from reelgraph.scene.sightings import Sighting, individuals, merged
from reelgraph.scene.sought import Predicates, sought
from reelgraph.scene.text.clauses import Clause, Thing
from reelgraph.scene.text.words import indefinite

_MOST_EVENTS, _MOST_THINGS = 4, 10


def happening(inquiry: Inquiry) -> Answer | None:
    """The longest events, of anyone or of the one who is asked about."""
    reading = inquiry.reading
    if not (inquiry.video or reading.clauses) or not all(c.is_bare for c in reading.clauses):
        return None
    subject = sought(reading.clauses[0].subject, inquiry.names) if reading.clauses else None
    cypher = questions.events(inquiry.wider_scope, subject, Predicates())
    if not (events := merged(inquiry.sightings(cypher))):
        return None
    if reading.clauses and reading.clauses[0].subject.place is not None:
        meant = {each.entity for each in find(inquiry, reading.clauses[0]).sightings}
        events = [each for each in events if each.entity in meant]
    if reading.place is not None:
        events = events[reading.place :][:1]
    longest = sorted(events, key=lambda each: each.start - each.end)[:_MOST_EVENTS]
    chosen = [each for each in events if each in longest]
    text = " ".join(dict.fromkeys(each.text or "" for each in chosen))
    return inquiry.reply(text, chosen, cypher) if chosen else None


def things(inquiry: Inquiry) -> Answer | None:
    """Those that are in view for longest."""
    (clause,) = inquiry.reading.clauses or [Clause(Thing("object"))]
    cypher = questions.sightings(inquiry.scope, sought(clause.subject, inquiry.names))
    # "A room" is no answer to "what room is this".
    seen = individuals(
        s for s in merged(inquiry.sightings(cypher)) if s.name != clause.subject.name
    )
    longest = sorted(seen, key=lambda s: s.start - s.end)
    counts = Counter(each.name for each in longest if not each.called)
    words = [each.called for each in longest if each.called]
    words += [amount(n, name) if n > 1 else indefinite(name) for name, n in counts.items()]
    return inquiry.reply(sentence(listed(words, _MOST_THINGS)), seen, cypher) if seen else None


def colour(inquiry: Inquiry) -> Answer | None:
    (clause,) = inquiry.reading.clauses
    finding = find(inquiry, clause)
    garments = sought(clause.subject, inquiry.names)
    worn = garments.worn.names if garments and garments.worn else None
    coloured = {
        each: own[0] for each in individuals(finding.sightings) if (own := _colours(each, worn))
    }
    if not coloured:
        return None
    if len({*coloured.values()}) == 1:
        text = next(iter(coloured.values()))
    else:
        text = listed(f"{own} {span(each, not inquiry.video)}" for each, own in coloured.items())
    return inquiry.reply(sentence(text), coloured, finding.cypher)


def about(inquiry: Inquiry) -> Answer | None:
    """The video's summary."""
    if not inquiry.within:
        return None
    (video, version), database = inquiry.within, inquiry.database
    contents = reads.contents(database, video, version, inquiry.thumbnails.folder(video.video))
    summary = summarize(database, contents, version.id, inquiry.settings, inquiry.models)
    evidence = [
        Support(
            video=video.video,
            name=video.name,
            start=each.times[0],
            end=each.times[-1],
            source="graph" if each.source == "event" else each.source,
            text=summary.text[each.start : each.end],
        )
        for each in summary.citations
    ]
    return inquiry.reply(summary.text, evidence, None) if evidence else None


def _colours(seen: Sighting, worn: tuple[str, ...] | None) -> list[str]:
    if worn is None:
        return colours_of(seen.attributes)
    return colours_of(each for *own, name in seen.worn if name in worn for each in own)
