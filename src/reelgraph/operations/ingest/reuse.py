"""The work in a video's stored versions that a new version can use again."""

from collections.abc import Sequence

from reelgraph.graphstore import reads
from reelgraph.graphstore.database import Database
from reelgraph.ingest.captions.views import View
from reelgraph.operations.ingest.recipe import STAGES, Entry, Recipe, satisfies
from reelgraph.results import Version
from reelgraph.settings import Settings


class Reuse:
    def __init__(self, database: Database, video: str, recipe: Recipe) -> None:
        self._database, self._recipe = database, recipe
        self._versions = [(v, Recipe.stored(v)) for v in reads.versions(database, video)]
        self.taken: dict[str, Entry] = {}
        """The entries of the stages that were used again, which the new version records."""

    @property
    def corrections(self) -> list[int]:
        """The current version's, which every new one inherits."""
        return next((own.corrections for version, own in self._versions if version.current), [])

    def same(self) -> Version | None:
        alike = self._agreeing([*STAGES])
        return next((v for v in alike if Recipe.stored(v).corrections == self.corrections), None)

    def corrected_since(self, settings: Settings) -> Version | None:
        """The current version, if a user has corrected it and this ingestion is only a repeat."""
        if not (self.corrections and self._agreeing([*STAGES])):
            return None
        (current,) = (version for version, _ in self._versions if version.current)
        return current if "imported" in current.settings or satisfies(current, settings) else None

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
