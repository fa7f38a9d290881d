"""A version as a file for other tools. Names and sentences stay text in each format."""

from collections.abc import Callable
from functools import partial

from reelgraph.errors import SettingsError
from reelgraph.operations.export import mot, whole_json
from reelgraph.operations.export.exported import Exported

__all__ = ["Exported", "Writer", "writer"]

Writer = Callable[[Exported], str]

_OTHER_NAMES = {"webvtt": "vtt", "txt": "mot"}


def writer(format: str, chapters: bool, transcript: bool, kind: str | None) -> Writer:
    """A format's library is imported only here, so that other commands start quickly."""
    name = _OTHER_NAMES.get(format.lower(), format.lower())
    if name not in ("vtt", "srt", "graphml", "json", "mot"):
        raise SettingsError(
            f"Cannot use the format {format}: choose vtt, srt, graphml, json or mot."
        )
    if chapters and transcript:
        raise SettingsError("Cannot use both chapters and transcript: choose one.")
    cues = "chapters" if chapters else "transcript" if transcript else "events"
    if cues != "events" and name not in ("vtt", "srt"):
        raise SettingsError(f"Cannot use {cues} with {name}: that is for vtt and srt.")
    if name == "mot":
        return partial(mot.write, " ".join((kind or "person").lower().split()))
    if kind is not None:
        raise SettingsError(f"Cannot use kind with {name}: it is for mot.")
    if name == "json":
        return whole_json.write
    if name == "graphml":
        from reelgraph.operations.export import graphml

        return graphml.write
    from reelgraph.operations.export import subtitles

    return partial(subtitles.write, name, cues)
