"""The command that finds moments."""

from functools import partial
from typing import Annotated

import typer

from reelgraph.cli.filters import Folder, Since, Tag, Until
from reelgraph.cli.output import cell, print_json, seconds
from reelgraph.cli.terminal import AsJson, library
from reelgraph.results import Moment, Video

app = typer.Typer()

_MOST_MISSES = 3


# A text may begin with a dash, as Lucene's operators do.
@app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def search(
    context: typer.Context,
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="What happens, or is said or shown.")
    ] = None,
    image: Annotated[
        str | None, typer.Option(metavar="FILE", help="Search by this picture instead.")
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="VIDEO@TIME", help="Search for more like this moment.")
    ] = None,
    in_: Annotated[
        list[str] | None,
        typer.Option("--in", metavar="WHERE", help="Only in any of picture, speech and screen."),
    ] = None,
    video: Annotated[
        str | None, typer.Option("--video", metavar="VIDEO", help="Search only this video.")
    ] = None,
    tag: Tag = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, typer.Option(metavar="N", help="The most moments to list.")] = 10,
    min_score: Annotated[
        float | None, typer.Option(metavar="S", help="The least score that is a match, 0 to 1.")
    ] = None,
    clips: Annotated[
        str | None, typer.Option(metavar="DIR", help="Cut the moments out as files here.")
    ] = None,
    timeline: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write the moments as a .otio, .xml or .edl timeline."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find moments, best first."""
    with library(context) as opened:
        filters = partial(
            opened.search, video=video, tag=tag, folder=folder, since=since, until=until
        )
        find = partial(filters, text, image=image, like=like, in_=in_)
        moments = find(limit=limit, min_score=min_score, clips=clips, timeline=timeline)
        shown = moments if moments or as_json else find(limit=min(limit, _MOST_MISSES), min_score=0)
        videos = {} if as_json else {own: opened.find(own) for own in {m.video for m in shown}}
    if as_json:
        print_json(moments)
    else:
        mark = "" if moments else "nearest miss: "
        told = [_told(moment, videos[moment.video], mark) for moment in shown]
        told += [cell(f"timeline: {timeline}")] if timeline and moments else []
        print("\n\n".join(told if moments else ["no match", *told]))
    if (clips and not all(moment.clip for moment in moments)) or (timeline and not moments):
        raise typer.Exit(1)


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
