"""The command that serves the library to an assistant."""

from typing import Annotated

import typer

from reelgraph.cli.terminal import messages

app = typer.Typer()


@app.command()
def mcp(
    context: typer.Context,
    allow_ingest: Annotated[
        bool, typer.Option("--allow-ingest", help="Let it add videos from the ingest_folders.")
    ] = False,
) -> None:
    """Serve the library to an assistant, by MCP on standard input and output."""
    from reelgraph.mcp_server.server import run

    with messages():
        run(allow_ingest, **context.obj)
