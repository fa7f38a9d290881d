"""The moments whose frames fit a query. The cost goes by the candidates, not the library's size."""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from reelgraph import results
from reelgraph.generation.agreement import shipped_rarity
from reelgraph.graphstore import search_keys
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.search_keys import Place
from reelgraph.graphstore.search_scope import Scope
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.models.roles import Models
from reelgraph.operations.search.probes import Asked
from reelgraph.scene.candidates import CandidateFrame
from reelgraph.scene.graph import SceneGraph
from reelgraph.search.matching import matched_phrases
from reelgraph.search.moments import moments, runs, sequence_moment
from reelgraph.search.order import sequences
from reelgraph.search.scores import Judged
from reelgraph.search.signals import REACH, judge

_STEP_REACH = 8
"""Around a frame that fits one step, this many on each side are read for the others."""
_MORE_WHEN_RULED_OUT = 3
"""The indexes know nothing of what must be missing, so more of their hits are read."""


class FrameSearch:
    def __init__(
        self,
        database: Database,
        models: Models,
        scope: Scope,
        count: int,
        sources: Collection[str],
        asked: Asked,
    ) -> None:
        """`sources` are those whose passages may speak for the frames at their time."""
        scope = scope if asked.showing is None else scope.among(asked.showing)
        self._database, self._models, self._sources = database, models, sources
        self._scope, self._query, self._probes = scope, asked.query, asked.probes
        self._frames: list[list[CandidateFrame]] = [[] for _ in self._query.parts]
        self._asked: set[Place] = set()
        self._size = scope.size(database)
        count *= _MORE_WHEN_RULED_OUT if self._query.whole.absent else 1
        for at, probe in enumerate(self._probes):
            found = search_keys.candidates(database, probe, count // 4 if at else count, scope)
            reach = _STEP_REACH if at else REACH
            self._read(found, reach, if_within=reach)
        if asked.showing:
            shown = [[(own, at) for at in asked.showing[own]] for own in scope.versions or ()]
            self._read(_spread(shown, count), REACH, if_within=REACH)

    def moments(
        self, limit: int, least: float, thumbnails: Thumbnails, other_than: Place | None = None
    ) -> list[results.Moment]:
        """`other_than` is a frame whose own moment is left out."""
        judged, *steps = self.judged()
        # A caption may hold a "then" too.
        if steps and not any(each.signals.get("phrase") for each in judged):
            return [
                sequence_moment(each, thumbnails.folder(each.frames[0].candidate.video))
                for each in sequences(judged, steps, least)[:limit]
            ]
        reach = REACH
        while True:
            found = runs(judged, least, limit + 1 if other_than else limit)
            # A moment that runs to the end of what was read may go on beyond it.
            places = [each.candidate.place for run in found for each in run]
            if not self._read(places, reach, if_within=REACH):
                break
            judged, reach = self.judged()[0], 2 * reach
        found = [run for run in found if all(each.candidate.place != other_than for each in run)]
        # Across the library, one scene's many events would crowd other videos out.
        most = limit if self._scope.one_video else 1
        each = [moments(run, judged, thumbnails.folder(run[0].candidate.video)) for run in found]
        return [moment for own in each for moment in islice(own, most)]

    def judged(self) -> list[list[Judged]]:
        """Every frame that has been read, for each of the query's parts."""
        parts = self._query.parts
        wanted = [graph for part in parts for graph in (part.graph, SceneGraph(part.absent))]
        phrases = matched_phrases(wanted)
        if phrases and self._frames[0]:
            phrases |= matched_phrases(candidate.frame.graph for candidate in self._frames[0])
            phrases |= {name for candidate in self._frames[0] for name in candidate.frame.denied}
        vectors = self._models.encoder.encode(sorted(phrases)) if phrases else {}
        # A step is sought within one video, so the size of the library does not raise its bar.
        sizes = [self._size, *[1] * len(self._query.steps)]
        return [
            judge(self._query, part, frames, vectors, shipped_rarity(), size)
            for part, frames, size in zip(parts, self._frames, sizes, strict=True)
        ]

    def _read(self, places: Iterable[Place], reach: int, if_within: int) -> bool:
        """Read around each place that has an unread frame close by. Says if there were any."""
        edges = [place for place in places if _around([place], if_within) - self._asked]
        if not (unread := _around(edges, reach) - self._asked):
            return False
        self._asked |= unread
        before = len(self._frames[0])
        for probe, frames in zip(self._probes, self._frames, strict=True):
            frames += search_keys.candidate_frames(self._database, probe, unread, self._sources)
        return len(self._frames[0]) > before


def _spread(videos: Sequence[Sequence[Place]], count: int) -> list[Place]:
    """About so many places, from all over each of the videos."""
    each = max(1, count // max(len(videos), 1))
    return [place for own in videos[:count] for place in own[:: math.ceil(len(own) / each)]]


def _around(places: Iterable[Place], reach: int) -> set[Place]:
    return {
        (version, near)
        for version, at in places
        for near in range(max(0, at - reach), at + reach + 1)
    }
