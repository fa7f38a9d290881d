"""A version's recipe: what shaped it, stage by stage.

A stage is a step of ingestion. Its entry has the settings that it read, the revision of its model
and the version of its rules. Where a stored version has the same entries for a stage and for those
before it, the stage need not run again. Where it has them all, a repeat is `unchanged`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from reelgraph.models.hub import identity
from reelgraph.models.revision import revision
from reelgraph.results import Version
from reelgraph.settings import SAMPLING, Settings, without_secrets

Entry = dict[str, Any]


@dataclass(frozen=True)
class Stage:
    settings: tuple[str, ...]
    model: str | None = None
    """The role of the model that it runs."""
    rules: int = 1
    """Raise this when the code gives another result from the same settings and model."""
    extracts: str | None = None
    """If the setting `extract` lacks this, the stage does not run, and its entry is empty."""


_SOUND = ("transcriber", "language", "vocabulary")
_SUBTITLES = ("subtitles", "imported_subtitles")
"""Where there are subtitles, their digest takes the place of the settings for the sound."""
STAGES = {
    "sampling": Stage((*SAMPLING, "imported"), rules=2),
    "screen": Stage(("text_reader",), "text_reader", extracts="screen"),
    "objects": Stage(("detector",), "detector", extracts="objects"),
    "captions": Stage(
        ("captioner", "captioner_url", "prompt", "frames_together", "imported"),
        "captioner",
        rules=3,
        extracts="captions",
    ),
    "parsing": Stage(("parser",), "parser", rules=3, extracts="captions"),
    "fusion": Stage(("image_encoder",), "image_encoder", rules=2, extracts="objects"),
    "pictures": Stage(("image_encoder",), "image_encoder"),
    "speech": Stage((*_SOUND, *_SUBTITLES), "transcriber", extracts="speech"),
    "merging": Stage(("encoder", "threshold"), "encoder", rules=2),
    "meanings": Stage(("search_encoder",), "search_encoder"),
    "sentences": Stage(("decoder",), "decoder", rules=3),
}
FRAMES = ("sampling", "screen", "objects")
"""The stages that decide which frames a version has."""
FRAME_GRAPHS = (*FRAMES, "captions", "parsing", "fusion")
_AFTER_FRAME_GRAPHS = [stage for stage in STAGES if stage not in (*FRAME_GRAPHS, "speech")]


@dataclass(frozen=True)
class Recipe:
    settings: dict[str, Any]
    """The settings of all stages side by side, as `Version.settings` has them."""
    stages: dict[str, Entry]

    @classmethod
    def for_file(cls, settings: Settings, subtitles: Entry | None = None) -> Self:
        recipe = cls._of(_file_settings(settings), STAGES, settings)
        return recipe.with_subtitles(subtitles) if subtitles else recipe

    @classmethod
    def for_import(cls, digest: str, settings: Settings) -> Self:
        given = {"imported": digest, "parser": identity("parser", settings)}
        return cls._of(given | _merging(settings), STAGES, settings)

    @classmethod
    def stored(cls, version: Version) -> Self:
        """Format 1 recorded only settings. Its rules are the first, and its revisions unknown."""
        first = {
            name: _entry(replace(stage, rules=1), version.settings)
            for name, stage in STAGES.items()
        }
        return cls(version.settings, first | version.stages)

    def remerged(self, settings: Settings) -> "Recipe":
        """The same frame graphs, consolidated as the settings now say."""
        later = self._of(_merging(settings), _AFTER_FRAME_GRAPHS, settings)
        return Recipe(self.settings | later.settings, self.stages | later.stages)

    def with_subtitles(self, subtitles: Entry) -> Self:
        others = {k: v for k, v in self.settings.items() if k not in STAGES["speech"].settings}
        entry = subtitles | {"rules": STAGES["speech"].rules}
        return type(self)(others | subtitles, self.stages | {"speech": entry})

    def with_passages_of(self, version: Version) -> Self:
        stages = {name: Recipe.stored(version).stages[name] for name in ("speech", "screen")}
        keys = {key for name in stages for key in STAGES[name].settings}
        kept = {key: value for key, value in version.settings.items() if key in keys}
        return type(self)(self.settings | kept, self.stages | stages)

    @property
    def corrections(self) -> list[int]:
        return [*self.settings.get("corrections", ())]

    def with_corrections(self, numbers: list[int]) -> Self:
        others = {key: value for key, value in self.settings.items() if key != "corrections"}
        return type(self)(others | ({"corrections": numbers} if numbers else {}), self.stages)

    def agrees(self, other: "Recipe", stages: Iterable[str] = STAGES) -> bool:
        return all(_same(self.stages[stage], other.stages[stage]) for stage in stages)

    @classmethod
    def _of(cls, given: dict[str, Any], stages: Iterable[str], settings: Settings) -> Self:
        values = given | {"decoder": identity("decoder", settings)}
        entries = {name: _entry(STAGES[name], values) for name in stages}
        for name, entry in entries.items():
            role = STAGES[name].model
            local = role in entry and "captioner_url" not in entry
            if role and local and (found := revision(role, settings)):
                entry["revision"] = found
        return cls(given, entries)


def for_picture(settings: Settings) -> dict[str, Any]:
    """The settings that the caption of one view depends on."""
    return {
        "captioner": settings.captioner,
        "captioner_url": settings.captioner_url and without_secrets(settings.captioner_url),
        "prompt": settings.prompt,
    }


def for_sound(settings: Settings) -> dict[str, Any]:
    """The settings that transcribed speech depends on."""
    return {
        "transcriber": settings.transcriber,
        "language": settings.language,
        "vocabulary": [*settings.vocabulary] or None,
    }


def satisfies(version: Version, settings: Settings) -> bool:
    """Whether a version agrees with every setting that the user chose, defaults aside."""
    wanted = _file_settings(settings)
    subtitled = not version.settings.keys().isdisjoint(_SUBTITLES)
    chosen = settings.model_fields_set & {*wanted} - {*_SOUND * subtitled}
    return all(version.settings.get(key) == wanted[key] for key in chosen)


def _entry(stage: Stage, values: dict[str, Any]) -> Entry:
    if stage.extracts not in (None, *values.get("extract", ["captions"])):
        return {}
    given = {key: values[key] for key in stage.settings if values.get(key) is not None}
    return given | {"rules": stage.rules}


def _same(one: Entry, other: Entry) -> bool:
    """A revision that one side does not know is taken to be the other's."""
    known = {"revision": one.get("revision") or other.get("revision")}
    return known | one == known | other


def _file_settings(settings: Settings) -> dict[str, Any]:
    sampling = {key: getattr(settings, key) for key in SAMPLING}
    parser = {"parser": identity("parser", settings)}
    objects = {"extract": [*settings.extract], "detector": settings.detector}
    together = {"frames_together": settings.frames_together} if settings.frames_together else {}
    sound = for_sound(settings) if "speech" in settings.extract else {}
    screen = {"text_reader": settings.text_reader} if "screen" in settings.extract else {}
    pictures = sampling | objects | for_picture(settings) | together | screen
    return pictures | sound | parser | _merging(settings)


def _merging(settings: Settings) -> dict[str, Any]:
    keys = ("encoder", "search_encoder", "image_encoder", "threshold")
    return {key: getattr(settings, key) for key in keys}
