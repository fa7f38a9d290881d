"""Commands that manage versions and videos."""

from typing import Annotated

import typer

from reelgraph.cli.output import cell, print_json, print_table
from reelgraph.cli.terminal import AsJson, Video, library, say
from reelgraph.results import Change, Removed

app = typer.Typer()


@app.command()
def versions(context: typer.Context, video: Video, as_json: AsJson = False) -> None:
    """List a video's versions."""
    with library(context) as opened:
        found = opened.versions(video)
    if as_json:
        print_json(found)
        return
    print_table(
        ("version", "created (UTC)", "frames", "entities", "threshold", "captions from"),
        [
            (
                f"{v.version} (current)" if v.current else v.version,
                v.created_at[:16].replace("T", " "),
                v.frames,
                v.entities,
                v.settings["threshold"],
                v.settings.get("captioner", "import"),
            )
            for v in found
        ],
    )


@app.command()
def diff(
    context: typer.Context,
    video: Video,
    old: Annotated[
        int | None, typer.Argument(metavar="[OLD]", help="By default, the version before NEW.")
    ] = None,
    new: Annotated[
        int | None, typer.Argument(metavar="[NEW]", help="By default, the current version.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what differs between two versions."""
    with library(context) as opened:
        result = opened.diff(video, old, new)
    if as_json:
        print_json(result)
        return
    print(f"Version {result.old} to version {result.new}: {len(result.changes)} change(s)")
    print_table((), map(_change_row, result.changes))


@app.command()
def use(
    context: typer.Context,
    video: Video,
    version: Annotated[int, typer.Argument(metavar="VERSION", help="A version's number.")],
    as_json: AsJson = False,
) -> None:
    """Make a version the current one."""
    with library(context) as opened:
        result = opened.use(video, version)
    if as_json:
        print_json(result)
    else:
        print(f"{cell(result.name)} is now at version {result.version}.")


@app.command()
def prune(
    context: typer.Context,
    video: Annotated[
        str | None, typer.Argument(metavar="[VIDEO]", help="By default, every video.")
    ] = None,
    keep: Annotated[
        int, typer.Option(metavar="N", help="Versions to keep: the current one, then the newest.")
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Remove versions that are not current."""
    with library(context) as opened:
        pruned = opened.prune(video, keep=keep)
    if as_json:
        print_json(pruned)
    elif pruned:
        print("\n".join(f"Pruned {_removal(removed)}" for removed in pruned))
    else:
        say("There was nothing to prune.")


@app.command()
def delete(context: typer.Context, video: Video, as_json: AsJson = False) -> None:
    """Remove a video from the library. Its file stays."""
    with library(context) as opened:
        removed = opened.delete(video)
    if as_json:
        print_json(removed)
    else:
        print(f"Deleted {_removal(removed)}")


def _removal(removed: Removed) -> str:
    return (
        f"{cell(removed.name)} ({removed.video}): version {', '.join(map(str, removed.versions))}"
    )


def _change_row(change: Change) -> tuple[str, ...]:
    def told(side: object) -> str:
        if isinstance(side, list):
            return "; ".join(map(told, side))
        if not isinstance(side, dict):
            return cell(side)
        frames = side.get("support") or side["merge_count"] + 1
        return ", ".join([f"{frames} frame(s)", *side.get("attributes", ())])

    sign = "+" if change.old is None else "-" if change.new is None else "~"
    sides = [told(side) for side in (change.old, change.new) if side is not None]
    return sign, change.kind, change.name, " -> ".join(sides)
