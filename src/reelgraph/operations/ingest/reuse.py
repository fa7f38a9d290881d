"""The work in a video's stored versions that a new version can use again."""

from collections.abc import Sequence

from reelgraph.graphstore import reads
from reelgraph.graphstore.database import Database
from reelgraph.ingest.captions.views import View
from reelgraph.operations.ingest.recipe import STAGES, Entry, Recipe
from reelgraph.results import Version
from reelgraph.settings import Settings


class Reuse:
    def __init__(self, database: Database, video: str, recipe: Recipe) -> None:
        self._database, self._recipe = database, recipe
        self._versions = [(v, Recipe.stored(v)) for v in reads.versions(database, video)]
        self.taken: dict[str, Entry] = {}
        """The entries of the stages that were used again, which the new version records."""

    def same(self) -> Version | None:
        return next(iter(self._agreeing([*STAGES])), None)

    def version_with(self, *stages: str) -> Version | None:
        """A version whose results of these stages are what running them would give."""
        for version in self._agreeing(stages):
            self.taken |= {stage: Recipe.stored(version).stages[stage] for stage in stages}
            return version
        return None

    def captions(self, settings: Settings) -> dict[View, str]:
        """By what was shown, since that is all that a caption takes from the sampling."""
        return {
            View.of(frame).asked(settings): frame.caption
            for version in self._agreeing(["captions"])
            for frame in reads.frames(self._database, version.id)
            if frame.thumbnail and not frame.only_text  # the others were never captioned
        }

    def _agreeing(self, stages: Sequence[str]) -> list[Version]:
        """The current version first, and then the newest."""
        found = [version for version, own in self._versions if own.agrees(self._recipe, stages)]
        return sorted(found, key=lambda version: (not version.current, -version.version))
