"""What the commands share: their options, their library, and messages on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from reelgraph.cli.output import harmless
from reelgraph.cli.progress_bars import ProgressBars
from reelgraph.library import Library

Video = Annotated[
    str,
    typer.Argument(
        metavar="VIDEO", help="A path, a stored video's name, or its id or a prefix of it."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Version = Annotated[
    int | None, typer.Option("--version", metavar="N", help="This version, not the current one.")
]


def _print_release(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"reelgraph {version('reelgraph')}")
        raise typer.Exit


def global_options(
    context: typer.Context,
    home: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="The library's folder.")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML settings file.")
    ] = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print Reelgraph's release.", is_eager=True, callback=_print_release
        ),
    ] = False,
) -> None:
    """Turn videos into a knowledge graph that you can question and check."""
    context.obj = {"home": home, "config": config}


@contextmanager
def library(context: typer.Context, **settings: Any) -> Iterator[Library]:
    """The library that the options name, reporting progress and warnings on standard error."""
    with (
        messages(),
        closing(ProgressBars()) as bars,
        Library(**context.obj, progress=bars, **settings) as opened,
    ):
        yield opened


@contextmanager
def messages(handler: logging.Handler | None = None) -> Iterator[None]:
    """What Reelgraph logs goes to the handler, by default to standard error."""
    logger, handler = logging.getLogger("reelgraph"), handler or _Messages()
    logger.setLevel(logging.INFO)
    logging.getLogger("neo4j").setLevel(logging.ERROR)  # it warns of each retry, at length
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def say(message: str) -> None:
    print(harmless(message), file=sys.stderr, flush=True)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())
