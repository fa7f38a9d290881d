"""The command that runs the HTTP API and the web page."""

from typing import Annotated

import typer

from reelgraph.cli.terminal import messages

app = typer.Typer()


@app.command()
def serve(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(metavar="H", help="The address. Any but loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65_535, help="The port; 0 takes a free one.")
    ] = 8000,
    watch: Annotated[
        list[str] | None,
        typer.Option(metavar="FOLDER", help="Ingest what comes into this folder. Repeatable."),
    ] = None,
) -> None:
    """Serve the web page and the HTTP API."""
    from reelgraph.api.server import run

    with messages():
        run(host, port, watch=watch or (), **context.obj)
