"""Commands that look after the installation."""

from typing import Annotated

import typer

from reelgraph.cli.output import cell, print_json, print_table
from reelgraph.cli.terminal import AsJson, library, say
from reelgraph.results import Check, DatabaseStatus

app = typer.Typer()
db = typer.Typer(help="Start, stop or inspect the database.", no_args_is_help=True)
app.add_typer(db, name="db")


@db.command()
def start(context: typer.Context, as_json: AsJson = False) -> None:
    """Start the built-in database. Commands that need it do this themselves."""
    with library(context) as opened:
        _print_status(opened.db_start(), as_json)


@db.command()
def stop(context: typer.Context, as_json: AsJson = False) -> None:
    """Stop the built-in database."""
    with library(context) as opened:
        _print_status(opened.db_stop(), as_json)


@db.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Say whether the database runs, and how to connect to it."""
    with library(context) as opened:
        _print_status(opened.db_status(), as_json)


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="The ZIP file to write.")],
    as_json: AsJson = False,
) -> None:
    """Write the whole library to one file."""
    with library(context) as opened:
        made = opened.backup(file)
    if as_json:
        print_json(made)
    else:
        print(cell(f"{made.file} holds {made.videos} video(s) in {made.versions} version(s)."))


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file that `backup` wrote.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace videos that differ from the backup's.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add a backup's videos to the library."""
    with library(context) as opened:
        outcomes = opened.restore(file, overwrite=overwrite)
    if as_json:
        print_json(outcomes)
    elif outcomes:
        print_table(
            (), [(o.status, o.video, f"{len(o.versions)} version(s)", o.name) for o in outcomes]
        )
    else:
        say("The backup is of an empty library.")


@app.command()
def doctor(context: typer.Context, as_json: AsJson = False) -> None:
    """Check the installation."""
    with library(context) as opened:
        _print_checks(opened.doctor(), as_json)


@app.command()
def prepare(context: typer.Context, as_json: AsJson = False) -> None:
    """Fetch the database and the models, for use offline."""
    with library(context) as opened:
        _print_checks(opened.prepare(), as_json)


def _print_status(result: DatabaseStatus, as_json: bool) -> None:
    if as_json:
        print_json(result)
    elif result.running:
        password = f", with the password in {result.password_file}" if result.managed else ""
        print(cell(f"Neo4j is running at {result.uri}. Log in as {result.username}{password}"))
    else:
        print("Neo4j is stopped." if result.managed else f"Neo4j does not answer at {result.uri}.")


def _print_checks(checks: list[Check], as_json: bool) -> None:
    if as_json:
        print_json(checks)
    else:
        print_table((), [(check.status, check.name, check.detail) for check in checks])
    if any(check.status == "missing" for check in checks):
        say("What is missing is fetched on first use, or now by `reelgraph prepare`.")
    if any(check.status == "failed" for check in checks):
        raise typer.Exit(1)
