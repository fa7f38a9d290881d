"""From scored frames to moments: each peak, with the frames beside it that fit nearly as well."""

from collections.abc import Sequence
from pathlib import Path

from reelgraph import results
from reelgraph.search.signals import Judged

_NEARLY = 2.0
"""How far below its peak's a frame's log-odds may be."""
_MOST_FRAMES_SHOWN = 12
_SIGNALS_SHOWN = ("picture", "meaning", "graph", "words")


def runs(frames: Sequence[Judged], least: float, limit: int) -> list[list[Judged]]:
    """The frames of each moment, best moment first and its peak first."""
    places = {(each.seen.version, each.seen.position): each for each in frames}
    passed: set[tuple[str, int]] = set()
    found: list[list[Judged]] = []
    for place in sorted(places, key=lambda place: (-places[place].score, place)):
        peak = places[place]
        if peak.score < least or len(found) == limit:
            break
        version, position = place
        # The slope down from a better moment is no moment of its own.
        slope = passed & {(version, position + step) for step in (-1, 0, 1)}
        passed.add(place)
        if slope:
            continue
        run = [peak]
        for step in (-1, 1):
            last = peak
            while (beside := places.get(next_place := (version, last.seen.position + step))) and (
                next_place not in passed and _continues(peak, last, beside, least)
            ):
                passed.add(next_place)
                run.append(last := beside)
        found.append(run)
    return found


def moment(run: Sequence[Judged], thumbnails: Path) -> results.Moment:
    peak = run[0]
    graph, ids = peak.seen.frame.graph, peak.seen.entities
    shown = sorted(run, key=lambda each: -each.score)[:_MOST_FRAMES_SHOWN]
    return results.Moment(
        video=peak.seen.video,
        name=peak.seen.name,
        start=min(each.seen.frame.start for each in run),
        end=max(each.seen.frame.end for each in run),
        score=round(peak.score, 6),
        evidence=results.Grounds(
            entities=[
                results.MatchedEntity(
                    entity=ids[at],
                    name=graph.mentions[at].name,
                    attributes=list(graph.mentions[at].attributes),
                )
                for at in peak.match.mentions
            ],
            relations=[
                results.Triple(
                    subject=graph.mentions[r.subject].name,
                    predicate=r.predicate,
                    object=graph.mentions[r.object].name,
                )
                for r in peak.match.relations
            ],
            frames=[
                results.MatchedFrame(
                    time=frame.time,
                    caption=frame.caption,
                    thumbnail=frame.thumbnail and str(thumbnails / frame.thumbnail),
                )
                for frame in (each.seen.frame for each in shown)
            ],
            signals={k: round(v, 3) for k, v in peak.signals.items() if k in _SIGNALS_SHOWN},
        ),
    )


def _continues(peak: Judged, last: Judged, beside: Judged, least: float) -> bool:
    first, second = sorted((last.seen.frame, beside.seen.frame), key=lambda frame: frame.time)
    fits = beside.alone.score >= least and beside.alone.odds >= peak.alone.odds - _NEARLY
    return (
        fits and second.start <= first.end and beside.match.contradicted <= peak.match.contradicted
    )
