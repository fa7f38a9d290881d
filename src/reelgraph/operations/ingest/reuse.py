"""The work in a video's stored versions that a new version can use again."""

from collections.abc import Sequence

from reelgraph.graphstore import reads, search_keys
from reelgraph.graphstore.database import Database
from reelgraph.ingest.captions.views import View, needs_caption
from reelgraph.models.fitted import FORMER_IMAGE_ENCODER
from reelgraph.operations.ingest.quick import is_quick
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

    def standing(self, settings: Settings) -> Version | None:
        """The current version, if ingesting the file must not put another in its place.

        A quick pass would give less, and a mere repeat could undo a user's corrections.
        """
        for current in (version for version, _ in self._versions if version.current):
            if not (settings.extract or is_quick(current)):
                return current
            if self.corrections and self._agreeing([*STAGES]):
                chosen = "imported" in current.settings or satisfies(current, settings)
                return current if chosen else None
        return None

    def pictures(self) -> dict[str, list[float]]:
        """The vectors that a version has from the same image encoder, by their thumbnails."""
        for version in self._agreeing(["pictures"]):
            # Format 1, which recorded no stages, cut or padded other models' vectors.
            whole = version.stages or version.settings["image_encoder"] == FORMER_IMAGE_ENCODER
            if whole and (found := search_keys.by_thumbnail(self._database, version.id)):
                self.taken["pictures"] = Recipe.stored(version).stages["pictures"]
                return found
        return {}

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
            if frame.thumbnail and needs_caption(frame)  # the others were never captioned
        }

    def _agreeing(self, stages: Sequence[str]) -> list[Version]:
        """The current version first, and then the newest."""
        found = [version for version, own in self._versions if own.agrees(self._recipe, stages)]
        return sorted(found, key=lambda version: (not version.current, -version.version))
