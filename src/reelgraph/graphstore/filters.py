"""Choosing and ordering videos by their names, tags, folder and dates."""

import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime

from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database


@dataclass(frozen=True)
class VideoFilter:
    """A time with no zone is read off the clock of the place where each video was recorded.

    For a video that only has a time of adding, it is read off this machine's clock.
    """

    tags: tuple[str, ...] = ()
    """A video must have them all."""
    folders: tuple[str, ...] = ()
    """The spellings of one folder, each ending in a separator."""
    since: datetime | None = None
    before: datetime | None = None

    def parameters(self) -> Row:
        """Those of `PASSES`."""
        given: Row = {"tags": [*self.tags], "folders": [*self.folders]}
        for name, time in (("since", self.since), ("before", self.before)):
            given[name] = time and time.astimezone(UTC).isoformat()
            given[f"{name}_clock"] = time.isoformat() if time and not time.tzinfo else None
        return given


OURS = "video.last_version IS NOT NULL"
"""A shared database may hold another program's videos."""
_DATE = "coalesce(video.recorded_at, video.added_at)"


def in_utc(time: str) -> str:
    """Neo4j takes one instant in two zones for two different times."""
    return f"CASE WHEN {time} IS NOT NULL THEN datetime({{datetime: {time}, timezone: 'Z'}}) END"


def _bounded(sign: str, bound: str) -> str:
    return f"""(${bound} IS NULL OR coalesce(
      localdatetime(video.recorded_at) {sign} localdatetime(${bound}_clock),
      {in_utc(_DATE)} {sign} datetime(${bound})))"""


PASSES = f"""
all(tag IN $tags WHERE any(own IN video.tags WHERE toUpper(own) = toUpper(tag)))
AND ($folders = [] OR any(top IN $folders WHERE normalize(video.path) STARTS WITH normalize(top)))
AND {_bounded(">=", "since")} AND {_bounded("<", "before")}
"""
_PLAIN = {chr(accent): "" for accent in range(0x300, 0x370)} | dict(
    zip("øłđ\N{LATIN SMALL LETTER DOTLESS I}ς", "oldi\N{GREEK SMALL LETTER SIGMA}", strict=True)
)
"""Accents as Unicode takes them off their letters, and the letters that it leaves whole."""
NAMED = r"""
all(word IN $words WHERE CASE WHEN video.name =~ '\\p{ASCII}*' THEN toLower(video.name) ELSE
  reduce(text = toLower(normalize(video.name, NFKD)), pair IN $plain |
    replace(text, pair[0], pair[1]))
END CONTAINS word)
"""
ORDERS = {
    "name": (),
    "recorded": (in_utc(_DATE),),
    "added": ("video.added_at",),
    "folder": ("split(video.path, '/')[..-1]",),
    "tags": ("nullIf(video.tags, [])",),
}
"""What each order goes by, before the name."""
_CURRENT_VERSIONS = f"""
MATCH (video:Video) WHERE {OURS} AND {PASSES}
MATCH (video)-[:CURRENT]->(version) RETURN version.id AS id ORDER BY id
"""


def name_parameters(name: str) -> Row:
    """Those of `NAMED`, which wants each word somewhere in a name, in any case and accents."""
    text = unicodedata.normalize("NFKD", name).lower().translate(str.maketrans(_PLAIN))
    return {"words": text.split(), "plain": [[*pair] for pair in _PLAIN.items()]}


def ordering(sort: str, reverse: bool) -> str:
    keys = (*ORDERS[sort], "video.name", "video.id")
    return "ORDER BY " + ", ".join(key + " DESC" * reverse for key in keys)


def current_versions(database: Database, wanted: VideoFilter) -> list[str]:
    """The ids of the current versions of the videos that pass."""
    return [row["id"] for row in database.read(_CURRENT_VERSIONS, **wanted.parameters())]
