"""The moments at which a query is said or shown."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from reelgraph import results
from reelgraph.generation.agreement import shipped_rarity
from reelgraph.graphstore import locks, passages
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.reads import located
from reelgraph.graphstore.search_scope import Scope
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.scene.passages import shared_seconds
from reelgraph.scene.text.words import WORD
from reelgraph.search.phrases import Fit, Phrase

_MOST_FRAMES, _MOST_PASSAGES = 12, 6


@dataclass
class _Hit:
    row: Row
    fit: Fit
    start: float
    end: float

    def absorbs(self, other: "_Hit") -> bool:
        """Whether they are one moment, as two lines of a slide are."""
        span = max(self.end, other.end) - min(self.start, other.start)
        own = {passage.id for passage in self.fit.passages}
        again = any(passage.id in own for passage in other.fit.passages)
        alike = (
            self.row["version"] == other.row["version"] and 2 * shared_seconds(self, other) >= span
        )
        if alike and not again and len(own) < _MOST_PASSAGES:
            self.fit = replace(self.fit, passages=[*self.fit.passages, *other.fit.passages])
        return again or alike


@dataclass(frozen=True)
class PassageSearch:
    database: Database
    thumbnails: Thumbnails
    scope: Scope
    count: int
    """Of candidates from each index."""
    sources: Collection[str]

    def moments(
        self,
        text: str,
        encode: Callable[[str], Mapping[str, list[float]]],
        limit: int,
        least: float,
    ) -> list[results.Moment]:
        if not (WORD.search(text) and passages.any_current(self.database)):
            return []
        phrase = Phrase(text, shipped_rarity())
        rows = passages.candidates(
            self.database, phrase.terms, encode(text), self.count, self.scope, self.sources
        )
        hits = [hit for row in rows if (hit := _hit(row, phrase)).fit.score >= least]
        hits.sort(key=lambda hit: (-hit.fit.score, -hit.fit.signals["meaning"], hit.start))
        kept: list[_Hit] = []
        for hit in hits:
            if not any(better.absorbs(hit) for better in kept):
                kept.append(hit)
        # Of equal hits, each video's first comes before any video's second.
        turns: Counter[str] = Counter()

        def rank(hit: _Hit) -> tuple[float, int]:
            turns[hit.row["video"]] += 1
            return -hit.fit.score, turns[hit.row["video"]]

        return [self._moment(hit) for hit in sorted(kept, key=rank)[:limit]]

    def _moment(self, hit: _Hit) -> results.Moment:
        version = hit.row["version"]
        folder = self.thumbnails.folder(locks.video_of(version))
        frames = passages.frames_near(self.database, version, hit.start, hit.end, _MOST_FRAMES)
        return results.Moment(
            video=hit.row["video"],
            name=hit.row["name"],
            start=hit.start,
            end=hit.end,
            score=round(hit.fit.score, 6),
            evidence=results.Grounds(
                entities=[],
                relations=[],
                frames=[results.MatchedFrame(**located(frame, folder)) for frame in frames],
                event=None,
                signals={name: round(value, 3) for name, value in hit.fit.signals.items()},
                passages=[*hit.fit.passages],
            ),
        )


def _hit(row: Row, phrase: Phrase) -> _Hit:
    before, after = ([results.Passage(**p) for p in row[side]] for side in ("before", "after"))
    fit = phrase.fit(results.Passage(**row["passage"]), before, after, row["meaning"] or 0)
    return _Hit(row, fit, min(p.start for p in fit.passages), max(p.end for p in fit.passages))
