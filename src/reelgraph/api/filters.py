"""The parameters that choose videos by their tags, folder and dates."""

from typing import Annotated

from fastapi import Query

Tag = Annotated[
    list[str] | None, Query(description="Only videos with this tag. Repeat it for more.")
]
Folder = Annotated[
    str | None, Query(description="Only videos in this folder of the server's, or below it.")
]
Since = Annotated[
    str | None,
    Query(description="Only videos recorded, or else added, from this date on, such as 2026-03."),
]
Until = Annotated[
    str | None, Query(description="Only videos up to the end of this day, month or year.")
]
