"""A version as a file for other tools. Names and sentences stay text in each format."""

from collections.abc import Callable, Sequence
from functools import partial

from reelgraph.errors import SettingsError
from reelgraph.operations.export import whole_json
from reelgraph.operations.export.chapters import titled_chapters
from reelgraph.results import Audit, Contents, Event

__all__ = ["Writer", "titled_chapters", "writer"]

Writer = Callable[[Contents, Sequence[Audit], Sequence[Event]], str]


def writer(format: str, chapters: bool) -> Writer:
    """A format's library is imported only here, so that other commands start quickly."""
    name = format.lower().removeprefix("web")
    if name in ("vtt", "srt"):
        from reelgraph.operations.export import subtitles

        return partial(subtitles.write, name, chapters)
    if name not in ("graphml", "json"):
        raise SettingsError(f"Cannot use the format {format}: choose vtt, srt, graphml or json.")
    if chapters:
        raise SettingsError(f"Cannot use chapters with {name}: they are for vtt and srt.")
    if name == "graphml":
        from reelgraph.operations.export import graphml

        return graphml.write
    return whole_json.write
