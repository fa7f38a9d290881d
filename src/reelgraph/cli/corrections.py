"""Commands that correct entities, and that list the corrections."""

from typing import Annotated

import typer

from reelgraph.cli.ingest import report
from reelgraph.cli.output import print_json, print_table
from reelgraph.cli.terminal import AsJson, Version, Video, library, say
from reelgraph.errors import InputError, NotFoundError
from reelgraph.results import Ingested

app = typer.Typer()


@app.command()
def correct(
    context: typer.Context,
    video: Video,
    action: Annotated[
        str,
        typer.Argument(
            metavar="ACTION",
            help="rename ENTITY NAME, remove ENTITY, merge ENTITY ENTITY or split ENTITY TIME.",
        ),
    ],
    entity: Annotated[
        str, typer.Argument(metavar="ENTITY", help="An id such as e3, or a name that only one has.")
    ],
    argument: Annotated[
        str | None,
        typer.Argument(metavar="[VALUE]", help="The new name, the other entity or the time."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rename, remove, merge or split entities, in a new version."""
    with library(context) as opened:
        try:
            outcome = opened.correct(video, action, entity, argument)
        except (InputError, NotFoundError) as error:
            outcome = Ingested(name=video, status="failed", error=str(error))
    report([outcome], as_json)


@app.command()
def corrections(
    context: typer.Context, video: Video, version: Version = None, as_json: AsJson = False
) -> None:
    """List a video's corrections, and whether each is applied."""
    with library(context) as opened:
        found = opened.corrections(video, version=version)
    if as_json:
        print_json(found)
    elif found:
        rows = [(c.number, c.created_at[:16].replace("T", " "), c.status, str(c)) for c in found]
        print_table(("number", "made (UTC)", "status", "correction"), rows)
    else:
        say("It has no corrections.")
