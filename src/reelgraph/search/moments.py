"""From scored frames to moments: the event at each peak."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reelgraph import results
from reelgraph.scene.candidates import CandidateEvent
from reelgraph.search.order import InTurn
from reelgraph.search.scores import Judged

_NEARLY = 2.0
"""How far below its peak's a frame's log-odds may be."""
_MOST_FRAMES_SHOWN = 12
_SIGNALS_SHOWN = ("picture", "meaning", "graph", "words", "passages", "phrase")


def runs(frames: Sequence[Judged], least: float, limit: int) -> list[list[Judged]]:
    """Each peak, best first, and then the frames beside it in its scene that fit nearly as well."""
    places = {each.candidate.place: each for each in frames}
    passed: set[tuple[str, int]] = set()
    found: list[list[Judged]] = []
    for place in sorted(places, key=lambda place: (-places[place].score, place)):
        peak = places[place]
        if peak.score < least or len(found) == limit:
            break
        version, position = place
        # The slope down from a better moment is no moment of its own.
        near = passed & {(version, position + step) for step in (-1, 0, 1)}
        slope = any(
            places[each].candidate.frame.scene == peak.candidate.frame.scene for each in near
        )
        passed.add(place)
        if slope:
            continue
        run = [peak]
        for step in (-1, 1):
            last = peak
            while (
                beside := places.get(next_place := (version, last.candidate.position + step))
            ) and (next_place not in passed and _continues(peak, last, beside, least)):
                passed.add(next_place)
                run.append(last := beside)
        found.append(run)
    return found


def moments(
    run: Sequence[Judged], read: Sequence[Judged], thumbnails: Path
) -> Iterator[results.Moment]:
    """The event at the run's peak, and then those that the rest of the run states."""
    against = [e.candidate for e in read if e.contradicted and not run[0].contradicted]
    left = sorted(run, key=lambda each: -each.score)
    while left:
        start, end = (
            min(e.candidate.frame.start for e in left),
            max(e.candidate.frame.end for e in left),
        )
        event = _event(left[0], start, end)
        if event and any(
            s.version == run[0].candidate.version and event in s.events for s in against
        ):
            start, end = max(start, event.start), min(end, event.end)  # the car is red only in part
        elif event:
            start, end = event.start, event.end
        within = [
            start <= each.candidate.frame.start and each.candidate.frame.end <= end for each in left
        ]
        within[0] = True
        own = [each for each, inside in zip(left, within, strict=True) if inside]
        left = [each for each, inside in zip(left, within, strict=True) if not inside]
        yield _moment(own, start, end, event, thumbnails)


def sequence_moment(found: InTurn, thumbnails: Path) -> results.Moment:
    """From its first step to its last. The evidence has a frame, and what matched, for each."""
    steps = [_moment([each], *found.span, None, thumbnails) for each in found.frames]
    grounds = replace(
        steps[0].evidence,
        entities=[*{e.entity: e for step in steps for e in step.evidence.entities}.values()],
        relations=[relation for step in steps for relation in step.evidence.relations],
        frames=[frame for step in steps for frame in step.evidence.frames],
    )
    return replace(steps[0], score=round(found.score, 6), evidence=grounds)


def _event(peak: Judged, start: float, end: float) -> CandidateEvent | None:
    """Of the frame's events, the one that the query matches most, and then that fits the span."""
    entities = {peak.candidate.entities[at] for at in peak.match.mentions}
    predicates = {relation.predicate for relation in peak.match.relations}

    def fit(event: CandidateEvent) -> tuple[int, float]:
        matched = len(entities.intersection(event.entities)) + (event.predicate in predicates)
        return matched, -abs(event.start - start) - abs(event.end - end)

    return max(peak.candidate.events, key=fit, default=None)


def _moment(
    frames: Sequence[Judged],
    start: float,
    end: float,
    event: CandidateEvent | None,
    thumbnails: Path,
) -> results.Moment:
    peak, shown = frames[0], frames[:_MOST_FRAMES_SHOWN]
    graph, ids = peak.candidate.frame.graph, peak.candidate.entities
    names = [mention.called or mention.name for mention in graph.mentions]
    return results.Moment(
        video=peak.candidate.video,
        name=peak.candidate.name,
        start=start,
        end=end,
        score=round(peak.score, 6),
        evidence=results.Grounds(
            entities=[
                results.MatchedEntity(
                    entity=ids[at],
                    name=names[at],
                    attributes=list(graph.mentions[at].attributes),
                )
                for at in peak.match.mentions
            ],
            relations=[
                results.Triple(
                    subject=names[r.subject],
                    predicate=r.predicate,
                    object=names[r.object],
                )
                for r in peak.match.relations
            ],
            frames=[
                results.MatchedFrame(
                    time=frame.time,
                    caption=frame.caption,
                    thumbnail=frame.thumbnail and str(thumbnails / frame.thumbnail),
                )
                for frame in (each.candidate.frame for each in shown)
            ],
            event=event.sentence if event else None,
            signals={k: round(v, 3) for k, v in peak.signals.items() if k in _SIGNALS_SHOWN},
        ),
    )


def _continues(peak: Judged, last: Judged, beside: Judged, least: float) -> bool:
    first, second = sorted(
        (last.candidate.frame, beside.candidate.frame), key=lambda frame: frame.time
    )
    fits = beside.alone.score >= least and beside.alone.odds >= peak.alone.odds - _NEARLY
    unbroken = second.start <= first.end and first.scene == second.scene
    return fits and unbroken and beside.contradicted <= peak.contradicted
