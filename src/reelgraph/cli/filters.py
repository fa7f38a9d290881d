"""The options that choose videos by their tags, folder and dates."""

from typing import Annotated

import typer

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
