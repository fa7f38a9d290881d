"""The command that finds moments."""

from contextlib import closing
from typing import Annotated, Any

import typer

from reelgraph.cli.filters import Folder, Since, Tag, Until, given_filters
from reelgraph.cli.moments import found_and_told
from reelgraph.cli.progress_bars import ProgressBars
from reelgraph.cli.resident import client
from reelgraph.cli.terminal import AsJson, library, messages
from reelgraph.settings import Settings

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
    arguments: dict[str, Any] = {"text": text, "image": image, "like": like, "in_": in_}
    arguments |= {"video": video, **given_filters(tag, folder, since, until)}
    arguments |= {"limit": limit, "min_score": min_score, "as_json": as_json}
    settings = Settings.load(**context.obj)
    # A file is read and written by the command itself, since it may be a pipe.
    if {image, clips, timeline} == {None} and client.is_allowed(settings):
        with messages(), closing(ProgressBars()) as bars:
            printout = client.printout(arguments, context.obj, settings, bars)
        print(printout)
        return
    with library(context) as opened:
        moments, printout = found_and_told(opened, **arguments, clips=clips, timeline=timeline)
    print(printout)
    if (clips and not all(moment.clip for moment in moments)) or (timeline and not moments):
        raise typer.Exit(1)
