"""A version as a file for other tools. Names and sentences stay text in each format."""

import html
import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import count, pairwise

from reelgraph.errors import SettingsError
from reelgraph.generation.story import importance
from reelgraph.results import Audit, Chapter, Contents, Event

Writer = Callable[[Contents, Sequence[Audit], Sequence[Event]], str]

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
_BRIEFEST_CUE = 1
"""Seconds, for an event of no length, which a player would skip."""


def writer(format: str, chapters: bool) -> Writer:
    name = format.lower().removeprefix("web")
    if name in ("vtt", "srt"):
        return partial(_subtitles, name == "vtt", chapters)
    if name not in ("graphml", "json"):
        raise SettingsError(f"Cannot use the format {format}: choose vtt, srt, graphml or json.")
    if chapters:
        raise SettingsError(f"Cannot use chapters with {name}: they are for vtt and srt.")
    return _graphml if name == "graphml" else _json


def titled_chapters(contents: Contents, events: Sequence[Event]) -> list[Chapter]:
    """Each goes by its main event. One in which none begins is part of the one before."""
    chapters = {frame.time: frame.chapter for frame in contents.frames}
    starts = {frame.chapter: frame.start for frame in reversed(contents.frames)}
    ranked = sorted(events, key=lambda e: (importance(e.start, e.end, e.confidence), -e.start))
    titles = sorted({chapters[event.times[0]]: event.sentence for event in ranked}.items())
    times = [contents.frames[0].start, *(starts[c] for c, _ in titles[1:]), contents.frames[-1].end]
    return [
        Chapter(start=start, end=end, text=title)
        for (start, end), (_, title) in zip(pairwise(times), titles, strict=False)
    ]


def _subtitles(
    web: bool, chapters: bool, contents: Contents, _: Sequence[Audit], events: Sequence[Event]
) -> str:
    cues = [Chapter(start=event.start, end=event.end, text=event.sentence) for event in events]
    blocks = ["WEBVTT\n\n"] * web
    for number, cue in enumerate(titled_chapters(contents, events) if chapters else cues, 1):
        end = cue.end if cue.end > cue.start else cue.start + _BRIEFEST_CUE
        span, text = f"{_stamp(cue.start)} --> {_stamp(end)}", _UNPRINTABLE.sub(" ", cue.text)
        if web:
            text = html.escape(text, quote=False)
        else:  # SubRip has no escapes, so an invisible joiner keeps a tag from being one
            span, text = span.replace(".", ","), re.sub(r"([<{\\]|--)", "\\1\u2060", text)
        blocks.append(f"{number}\n{span}\n{text}\n\n")
    return "".join(blocks)


def _stamp(time: float) -> str:
    minutes, milliseconds = divmod(round(time * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _json(contents: Contents, audits: Sequence[Audit], events: Sequence[Event]) -> str:
    more = {"audits": audits, "events": events, "chapters": titled_chapters(contents, events)}
    return json.dumps(vars(contents) | more, default=asdict, indent=2) + "\n"


def _graphml(contents: Contents, audits: Sequence[Audit], events: Sequence[Event]) -> str:
    """Entities and their relations, with the events and frames that lead to them."""
    import networkx

    graph = networkx.MultiDiGraph(name=_plain(contents.name), video=contents.video)

    def node(kind: str, label: str, fields: dict[str, object]) -> None:
        given = {key: _plain(value) for key, value in fields.items() if value is not None}
        graph.add_node(given.pop("id"), kind=kind, label=_plain(label), **given)

    def edge(kind: str, source: str, target: str, **fields: object) -> None:
        given = {key: _plain(value) for key, value in ({"label": kind} | fields).items()}
        graph.add_edge(source, target, key=f"r{next(numbers)}", kind=kind, **given)

    numbers = count()
    frames = {frame.time: frame.id for frame in contents.frames}
    for entity in contents.entities:
        node("entity", entity.name, vars(entity) | {"attributes": ", ".join(entity.attributes)})
    for frame in contents.frames:
        node("frame", frame.caption, vars(frame) | {"thumbnail": None})
    for r in contents.relations:
        edge("relation", r.subject, r.object, label=r.predicate, support=r.support)
    for audit in audits:
        for seen in audit.frames:
            edge("seen_in", audit.entity, seen.mention_id.rpartition("-")[0])
    for event in events:
        node("event", event.sentence, vars(event) | {"entities": None, "times": None})
        for role, entity_id in zip(("subject", "object"), event.entities, strict=False):
            edge(role, event.id, entity_id)
        for time in event.times:
            edge("seen_in", event.id, frames[time])
    networkx.write_graphml(graph, file := io.BytesIO(), infer_numeric_types=True)
    return file.getvalue().decode()


def _plain(value: object) -> object:
    """XML cannot hold most control characters at all."""
    return _UNPRINTABLE.sub(" ", value) if isinstance(value, str) else value
