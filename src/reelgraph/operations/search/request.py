"""The arguments of a search, and the checks that need no library."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from reelgraph.errors import InputError, SettingsError
from reelgraph.ingest.identity import storable
from reelgraph.scene.passages import SCREEN, SOURCES, SPEECH, SPOKEN, SUBTITLES
from reelgraph.settings import MAX_MOMENTS, MAX_SEARCH_CHARACTERS

PICTURE = "picture"
_SOURCES = {
    PICTURE: (PICTURE,),
    "pictures": (PICTURE,),
    SPEECH: SPOKEN,
    SUBTITLES: (SUBTITLES,),
    SCREEN: (SCREEN,),
}

_Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Request:
    """The arguments of `Library.search`."""

    text: str | None = None
    image: _Path | None = None
    like: str | None = None
    video: _Path | None = None
    in_: str | Sequence[str] | None = None
    tag: str | Sequence[str] | None = None
    folder: _Path | None = None
    since: str | date | None = None
    until: str | date | None = None
    limit: int = 10
    clips: _Path | None = None
    timeline: _Path | None = None

    @property
    def words(self) -> str:
        return " ".join(storable(self.text or "").split())

    @property
    def sources(self) -> set[str]:
        """Those of passages that are to be searched, and `PICTURE` if frames are."""
        if self.in_ is None:
            return {PICTURE, *SOURCES}
        typed = self.in_ if isinstance(self.in_, str) else ",".join(self.in_)
        names = re.findall(r"[^\s,]+", typed.lower())
        if not names or not {*names} <= {*_SOURCES}:
            raise SettingsError(
                f"Cannot search in {typed[:40]!r}: choose any of picture, speech and screen."
            )
        return {source for name in names for source in _SOURCES[name]}

    def check(self) -> None:
        if not 1 <= self.limit <= MAX_MOMENTS:
            raise SettingsError(f"Cannot use limit: it must be from 1 to {MAX_MOMENTS:,}.")
        if sum(each is not None for each in (self.text, self.image, self.like)) != 1:
            raise SettingsError("Search for either a text or an image, or for more like a moment.")
        if len(self.text or self.like or "") > MAX_SEARCH_CHARACTERS:
            raise InputError(f"The text is over {MAX_SEARCH_CHARACTERS:,} characters. Shorten it.")
        if PICTURE not in self.sources and self.text is None:
            raise SettingsError("Only a text can be searched for in speech or on screen.")
