"""The `reelgraph` command, thin over `Library`."""

import io
import sys

import typer

from reelgraph.cli import (
    admin,
    ask,
    browse,
    corrections,
    demo,
    ingest,
    mcp,
    search,
    serve,
    terminal,
    transcripts,
    versions,
    watch,
)
from reelgraph.errors import ReelgraphError, SettingsError, explained

app = typer.Typer(
    name="reelgraph",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback()(terminal.global_options)
_CHANGING = (ingest, watch, corrections)
_READING = (browse, transcripts, search, ask, serve, mcp)
for commands in (*_CHANGING, *_READING, versions, admin, demo):
    app.add_typer(commands.app)


def main() -> None:
    """Exit with 0 on success, 1 when any of the work failed, and 2 for wrong usage."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="reelgraph")
    except (ReelgraphError, OSError) as error:
        terminal.say(f"error: {explained(error)}")
        sys.exit(2 if isinstance(error, SettingsError) else 1)
