"""Commands that manage versions and videos."""

import mimetypes
import os
import re
import sys
from typing import Annotated, Any

import typer

from reelgraph import results
from reelgraph.cli.filters import NONE_PASS, Folder, Since, Tag, Until, given_filters
from reelgraph.cli.output import cell, print_json, print_table, print_videos
from reelgraph.cli.terminal import AsJson, Video, library, say
from reelgraph.library import Library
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


@app.command("tag")
def tag_videos(
    context: typer.Context,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="VIDEO [TAG]",
            help="A video and its tags. More videos may follow, as files or whole ids.",
        ),
    ],
    remove: Annotated[bool, typer.Option("--remove", help="Take these tags away.")] = False,
    every: Annotated[
        bool, typer.Option("--all", help="Tag all that pass the filters, and name no video.")
    ] = False,
    tag: Tag = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    as_json: AsJson = False,
) -> None:
    """Tag one video or many."""
    filters = given_filters(tag, folder, since, until)
    named, rest = ([], words) if every else (words[:1], words[1:])
    named += filter(_is_video, rest)
    tags = [word for word in rest if not _is_video(word)]
    if filters and not tags:
        raise typer.BadParameter("give VIDEO TAG, or --all TAG. Options such as --tag only filter.")
    with library(context) as opened:
        tagged = opened.tag_many(_chosen(opened, named, filters), tags, remove=remove)
    if as_json:
        alone = len(named) == len(tagged) == 1 and not (every or filters)
        print_json(tagged[0] if alone else tagged)
    elif tagged:
        print_videos(tagged)
    else:
        say(NONE_PASS)


@app.command()
def delete(
    context: typer.Context,
    named: Annotated[
        list[str] | None,
        typer.Argument(metavar="VIDEO", help="By default, all that pass the filters."),
    ] = None,
    tag: Tag = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask before deleting what filters chose.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Remove videos from the library. Their files stay."""
    filters = given_filters(tag, folder, since, until)
    if not (named or filters):
        raise typer.BadParameter("name a video, or give --tag, --folder, --since or --until.")
    with library(context) as opened:
        videos = _chosen(opened, named or [], filters)
        if videos and not (named or yes):
            _confirm_deleting(videos)
        removed = opened.delete_many(videos)
    if as_json:
        print_json(removed[0] if len(named or []) == len(removed) == 1 and not filters else removed)
    elif removed:
        print("\n".join(f"Deleted {_removal(each)}" for each in removed))
    else:
        say(NONE_PASS)


def _is_video(word: str) -> bool:
    """Whether an argument of `tag` is a whole id or a file's name, which nobody means as a tag."""
    kind = mimetypes.guess_type(f"file{os.path.splitext(word)[1]}")[0] or ""
    return bool(
        re.fullmatch("[0-9a-f]{16}", word)
        or kind.startswith(("video/", "image/"))
        or ("." in word and os.path.isfile(word))
    )


def _chosen(opened: Library, named: list[str], filters: dict[str, Any]) -> list[results.Video]:
    """Filters narrow down the videos that are named, or else the whole library."""
    found = [*map(opened.find, named)]
    if named and not filters:
        return found
    ids = {video.video for video in found}
    return [video for video in opened.list(**filters) if not named or video.video in ids]


def _confirm_deleting(videos: list[results.Video]) -> None:
    some = ", ".join(cell(video.name) for video in videos[:5]) + ", ..." * (len(videos) > 5)
    told = f"{len(videos)} video(s): {some}"
    if not sys.stdin.isatty():
        raise typer.BadParameter(f"the filters choose {told}. Give --yes to delete them.")
    typer.confirm(f"Delete {told}?", abort=True, err=True)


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
