"""The options that choose videos by their tags, folder and dates."""

from typing import Annotated, Any

import typer

NONE_PASS = "No video passes these filters."

Tag = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="TAG", help="Only videos with this tag. Repeat it for more."),
]
Folder = Annotated[
    str | None,
    typer.Option("--folder", metavar="FOLDER", help="Only videos in this folder or below it."),
]
Since = Annotated[
    str | None,
    typer.Option(
        "--since",
        metavar="DATE",
        help="Only videos recorded, or else added, from this date on, such as 2026-03-14.",
    ),
]
Until = Annotated[
    str | None,
    typer.Option(
        "--until", metavar="DATE", help="Only videos up to the end of this day, month or year."
    ),
]


def given_filters(tag: Tag, folder: Folder, since: Since, until: Until) -> dict[str, Any]:
    """Those that were given, as arguments for `Library.list`."""
    options = {"tag": tag or None, "folder": folder, "since": since, "until": until}
    return {name: value for name, value in options.items() if value is not None}
