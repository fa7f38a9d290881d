"""The quick pass, which extracts nothing: it stores a video's frames and their vectors."""

from collections.abc import Sequence

from reelgraph.errors import SettingsError
from reelgraph.results import Version
from reelgraph.settings import NO_MODEL, Settings


def for_quick_pass(settings: Settings, extract: str | Sequence[str] | None = None) -> Settings:
    """`extract` is what the same caller asked for."""
    if extract is not None:
        raise SettingsError("Cannot use both quick and extract: choose one.")
    if settings.image_encoder == NO_MODEL:
        raise SettingsError("Cannot use quick with no image_encoder, as nothing could be found.")
    return settings.model_copy(update={"extract": ()})  # which nobody may set by mistake


def is_quick(version: Version) -> bool:
    return version.settings.get("extract") == []
