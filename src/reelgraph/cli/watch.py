"""The command that keeps the library up with a folder or a live stream."""

import json
import signal
from contextlib import closing, suppress
from dataclasses import asdict
from typing import Annotated

import typer

from reelgraph.cli import ingest as options
from reelgraph.cli.output import cell
from reelgraph.cli.terminal import library, say
from reelgraph.results import Ingested

app = typer.Typer()


@app.command()
def watch(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(metavar="FOLDER|URL", help="A folder, or an RTSP or HTTP stream.")
    ],
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="What to call a stream. By default, its host."),
    ] = None,
    segment: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The length of a stream's segments.")
    ] = None,
    keep_days: Annotated[
        float | None, typer.Option(metavar="N", help="Delete a stream's segments after N days.")
    ] = None,
    frames: options.Frames = None,
    every: options.Every = None,
    per_minute: options.PerMinute = None,
    extract: options.Extract = None,
    detector: options.Detector = None,
    transcriber: options.Transcriber = None,
    language: options.Language = None,
    vocabulary: options.Vocabulary = None,
    captioner: options.Captioner = None,
    captioner_url: options.CaptionerUrl = None,
    parser: options.Parser = None,
    threshold: options.Threshold = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each video.")
    ] = False,
) -> None:
    """Ingest what comes into a folder, or record a stream, until stopped."""
    own = ("source", "name", "segment", "keep_days", "as_json")
    settings = {key: value for key, value in context.params.items() if key not in own}
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),  # which is how a watch is meant to end
        library(context, **settings) as opened,
        closing(opened.watch(source, name=name, segment=segment, keep_days=keep_days)) as outcomes,
    ):
        for outcome in outcomes:
            _report(outcome, as_json)


def _report(outcome: Ingested, as_json: bool) -> None:
    if outcome.error:
        say(f"error: {outcome.error}")
    if as_json:
        print(json.dumps(asdict(outcome)), flush=True)
    elif outcome.video:
        row = outcome.status, outcome.video, f"version {outcome.version}", outcome.name
        print(*map(cell, row), sep="  ", flush=True)
