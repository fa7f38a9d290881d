"""The command that finds moments."""

from typing import Annotated

import typer

from reelgraph.cli.output import cell, print_json, seconds
from reelgraph.cli.terminal import AsJson, library, say
from reelgraph.results import Moment, Video

app = typer.Typer()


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
    video: Annotated[
        str | None, typer.Option("--video", metavar="VIDEO", help="Search only this video.")
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="The most moments to list.")] = 10,
    min_score: Annotated[
        float | None, typer.Option(metavar="S", help="The least score that is a match, 0 to 1.")
    ] = None,
    clips: Annotated[
        str | None, typer.Option(metavar="DIR", help="Cut the moments out as files here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find moments, best first."""
    with library(context) as opened:
        moments = opened.search(
            text, image=image, video=video, limit=limit, min_score=min_score, clips=clips
        )
        videos = {} if as_json else {own: opened.find(own) for own in {m.video for m in moments}}
    if as_json:
        print_json(moments)
    else:
        print("\n\n".join(_told(moment, videos[moment.video]) for moment in moments) or "no match")
    if not moments:
        say("Nothing scored high enough. A lower --min-score shows the nearest misses.")
    if clips and not all(moment.clip for moment in moments):
        raise typer.Exit(1)


def _told(moment: Moment, video: Video) -> str:
    grounds = moment.evidence
    matched = [" ".join([*e.attributes[:3], e.name]) for e in grounds.entities]
    matched += [f"{r.subject} {r.predicate} {r.object}" for r in grounds.relations]
    span = "still" if video.still else f"{seconds(moment.start)} to {seconds(moment.end)}"
    lines = [
        f"{moment.score:.2f}  {moment.name} ({moment.video})  {span}"
        + ("" if video.path else "  no file"),
        *([f"  event: {grounds.event}"] if grounds.event else []),
        *([f"  matches: {'; '.join(matched)}"] if matched else []),
        *(f"  {passage.source}: {passage.text}" for passage in grounds.passages),
        *(f"  {seconds(f.time)}  {f.caption}" for f in grounds.frames[:3] if not grounds.passages),
        *([f"  clip: {moment.clip}"] if moment.clip else []),
    ]
    return "\n".join(map(cell, lines))
