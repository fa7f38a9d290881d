"""A search as the command prints it."""

from functools import partial
from typing import Any

from reelgraph.cli.output import as_json_text, cell, seconds
from reelgraph.library import Library
from reelgraph.results import Moment, Video

_MOST_MISSES = 3


def found_and_told(
    library: Library,
    limit: int,
    min_score: float | None,
    as_json: bool,
    clips: str | None = None,
    timeline: str | None = None,
    **sought: Any,
) -> tuple[list[Moment], str]:
    """With no match, the text tells the nearest misses."""
    find = partial(library.search, **sought)
    moments = find(limit=limit, min_score=min_score, clips=clips, timeline=timeline)
    if as_json:
        return moments, as_json_text(moments)
    shown = moments or find(limit=min(limit, _MOST_MISSES), min_score=0)
    videos = {own: library.find(own) for own in {moment.video for moment in shown}}
    mark = "" if moments else "nearest miss: "
    told = [_told(moment, videos[moment.video], mark) for moment in shown]
    told += [cell(f"timeline: {timeline}")] if timeline and moments else []
    return moments, "\n\n".join(told if moments else ["no match", *told])


def _told(moment: Moment, video: Video, mark: str) -> str:
    grounds = moment.evidence
    matched = [" ".join([*e.attributes[:3], e.name]) for e in grounds.entities]
    matched += [f"{r.subject} {r.predicate} {r.object}" for r in grounds.relations]
    span = "still" if video.still else f"{seconds(moment.start)} to {seconds(moment.end)}"
    lines = [
        f"{mark}{moment.score:.2f}  {moment.name} ({moment.video})  {span}"
        + ("" if video.path else "  no file"),
        *([f"  event: {grounds.event}"] if grounds.event else []),
        *([f"  matches: {'; '.join(matched)}"] if matched else []),
        *(f"  {passage.source}: {passage.text}" for passage in grounds.passages),
        *(f"  {seconds(f.time)}  {f.caption}" for f in grounds.frames[:3] if not grounds.passages),
        *([f"  clip: {moment.clip}"] if moment.clip else []),
    ]
    return "\n".join(map(cell, lines))
