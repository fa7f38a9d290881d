"""Which videos a search looks in, and how it takes enough of an index's hits from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database

_HITS_PER_CANDIDATE = 8
_CANDIDATES_PER_VIDEO = 12
"""So that one long scene cannot fill every place."""
_MOST_LISTED = 100
_SIZE = "RETURN COUNT { (:Video) } AS videos, COUNT { (:Searched) } AS frames"
_FRAMES_PER_CLIP = 10


@dataclass(frozen=True)
class Scope:
    """What is searched."""

    versions: Sequence[str] | None = None
    """None for the whole library."""
    one_video: bool = False

    def among(self, versions: Iterable[str]) -> "Scope":
        own = {*versions} if self.versions is None else {*versions} & {*self.versions}
        return Scope(sorted(own), self.one_video)

    def size(self, database: Database) -> float:
        """About how many clips are searched. A long video counts as several."""
        if self.versions is not None:
            return len(self.versions)
        counts = [(row["videos"], row["frames"] / _FRAMES_PER_CLIP) for row in database.read(_SIZE)]
        return float(max(map(max, counts), default=0))

    def limits(self, count: int) -> Row:
        """The parameters of a query that takes the best hits from an index."""
        return {
            "hits": count * _HITS_PER_CANDIDATE,
            "each": count if self.one_video else _CANDIDATES_PER_VIDEO,
            "within": self.versions,
        }

    def lucene(self) -> str:
        """A clause that spares the full-text index the videos outside a small scope."""
        few = self.versions and len(self.versions) <= _MOST_LISTED
        return " +version:({})".format(" ".join(f'"{v}"' for v in self.versions or ())) * bool(few)

    def nearest(
        self, count: int, indexed: Callable[[], list[Row]], compared: Callable[[], list[Row]]
    ) -> list[Row]:
        """The index's hits, unless too few of them are in the scope."""
        if not self.one_video:
            rows = indexed()
            if self.versions is None or len({row["version"] for row in rows}) > count // 3:
                return chosen(rows, count)
        return chosen(compared(), count)


def chosen(rows: Sequence[Row], count: int) -> list[Row]:
    """The first `count` hits, and the first of each further video, so that a page can be filled.

    No video is held yet, so one that is being deleted may have lost its properties.
    """
    whole = [row for row in rows if None not in row.values()]
    firsts: dict[str, Row] = {}
    for row in whole:
        firsts.setdefault(row["version"], row)
    return whole[:count] + [*firsts.values()][: count // 3]
