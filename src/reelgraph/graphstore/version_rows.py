"""A new version as the rows that `subgraph_rows` writes. This is where its parts get their ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from reelgraph.errors import ModelError
from reelgraph.graphstore import schema
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.subgraph_rows import SubgraphRows
from reelgraph.graphstore.values import to_json
from reelgraph.scene.corrections.original import Original
from reelgraph.scene.graph import Event, Frame, MentionKey, Track, VideoGraph
from reelgraph.scene.indexed import indexed_text
from reelgraph.scene.passages import Passage, overlapping
from reelgraph.scene.text.terms import terms
from reelgraph.scene.widths import MOST_WIDTH

_Rows = Iterator[tuple[str, Row]]


@dataclass(frozen=True)
class NewVersion:
    frames: Sequence[Frame]
    graph: VideoGraph
    settings: dict[str, Any] = field(default_factory=dict)
    stages: dict[str, dict[str, Any]] = field(default_factory=dict)
    partial: bool = False
    malformed: int = 0
    frame_rate: float | None = None
    events: Sequence[Event] = ()
    tracks: Sequence[Track] = ()
    passages: Sequence[Passage] = ()
    """In order of start."""
    pictures: Sequence[Iterable[float]] = ()
    """A vector for each frame, or none."""
    hubness: Sequence[float] = ()
    """One for each of `pictures`."""
    meanings: Mapping[str, Iterable[float]] = field(default_factory=dict)
    """A vector for each caption, and for the text of each passage."""
    original: Original = field(default_factory=Original)
    unfit: list[int] | None = None
    """Those of its `corrections` that could not be made."""

    @property
    def corrections(self) -> list[int]:
        return [*self.settings.get("corrections", ())]

    @property
    def search_encoder(self) -> str:
        """Format 1 encoded captions with the model that compares names."""
        return str(self.settings.get("search_encoder") or self.settings["encoder"])


def rows(own: str, version: NewVersion) -> SubgraphRows:
    """`own` is the id that the version gets."""
    filed = defaultdict(list)
    for part in (_original, _frames, _detections, _search_keys, _entities, _events, _passages):
        for name, row in part(own, version):
            filed[name].append(row)
    return filed


def _node(name: str, start: str, source: Any = None, /, **more: Any) -> tuple[str, Row]:
    node = schema.properties(schema.IN_VERSION[name].end, source, **more)
    return name, {"start": start, "node": node}


def _edge(name: str, start: str, end: str, source: Any = None, /, **more: Any) -> tuple[str, Row]:
    edge = schema.properties(schema.IN_VERSION[name].properties, source, **more)
    return name, {"start": start, "end": end, "edge": edge}


def _mention_id(version: str, key: MentionKey) -> str:
    return f"{version}-f{key.frame}-m{key.position}"


def _original(own: str, version: NewVersion) -> _Rows:
    if version.original != Original():
        yield _node("Version HAS_ORIGINAL Original", own, text=to_json(version.original))


def _frames(own: str, version: NewVersion) -> _Rows:
    for at, frame in enumerate(version.frames):
        name = f"{own}-f{at}"
        yield _node("Version HAS_FRAME Frame", own, frame, id=name, position=at)
        for place, mention in enumerate(frame.graph.mentions):
            yield _node("Frame SHOWS Mention", name, mention, id=f"{name}-m{place}", position=place)
        for r in frame.graph.relations:
            yield _edge("Mention RELATES Mention", f"{name}-m{r.subject}", f"{name}-m{r.object}", r)


def _detections(own: str, version: NewVersion) -> _Rows:
    for at, frame in enumerate(version.frames):
        if (found := frame.detections) is not None:
            yield _node(
                "Frame HAS_DETECTIONS Detections",
                f"{own}-f{at}",
                frame,
                kinds=[each.kind for each in found],
                scores=[each.score for each in found],
                boxes=[side for each in found for side in each.box],
                tracks=[-1 if each.track is None else each.track for each in found],
            )


def _search_keys(own: str, version: NewVersion) -> _Rows:
    for at, frame in enumerate(version.frames):
        key: Row = {"version": own, "facts": indexed_text(frame.graph)}
        if frame.caption in version.meanings:
            key["encoder"] = version.search_encoder
            key["meaning"] = _vector(version.meanings[frame.caption], key["encoder"])
        if version.pictures:
            key["image_encoder"] = version.settings["image_encoder"]
            key["picture"] = _vector(version.pictures[at], key["image_encoder"])
            key["ease"] = version.hubness[at]
        yield _node("Frame FOUND_BY SearchKey", f"{own}-f{at}", frame, **key)


def _vector(numbers: Iterable[float], model: str) -> list[float]:
    if len(vector := [*map(float, numbers)]) > MOST_WIDTH:
        raise ModelError(
            f"{model} gives vectors of {len(vector):,} numbers, and Neo4j indexes at most "
            f"{MOST_WIDTH:,}. Choose another model."
        )
    return vector


def _entities(own: str, version: NewVersion) -> _Rows:
    merges = {merge.mention: merge for merge in version.graph.merges}
    for at, entity in enumerate(version.graph.entities):
        yield _node(
            "Version HAS_ENTITY Entity",
            own,
            entity,
            id=(name := f"{own}-e{at}"),
            position=at,
            merge_count=entity.merge_count,
            first_seen=version.frames[entity.mentions[0].frame].time,
            last_seen=version.frames[entity.mentions[-1].frame].time,
        )
        for number in entity.tracks:
            track = version.tracks[number]
            yield _node(
                "Entity HAS_TRACK Track",
                name,
                track,
                id=f"{own}-t{number}",
                position=number,
                kind=entity.kind,
                start=track.start,
                end=track.end,
                boxes=[side for box in track.boxes for side in box],
            )
        for key in entity.mentions:
            merge, mention = merges.get(key), _mention_id(own, key)
            joined = merge and _mention_id(own, merge.joined)
            yield _edge("Entity MERGED_FROM Mention", name, mention, merge, joined=joined)
    for r in version.graph.relations:
        yield _edge("Entity RELATES Entity", f"{own}-e{r.subject}", f"{own}-e{r.object}", r)


def _events(own: str, version: NewVersion) -> _Rows:
    for at, event in enumerate(version.events):
        name = f"{own}-a{at}"
        yield _node("Version HAS_EVENT Event", own, event, id=name, position=at)
        yield _edge("Event SUBJECT Entity", name, f"{own}-e{event.subject}")
        if event.object is not None:
            yield _edge("Event OBJECT Entity", name, f"{own}-e{event.object}")
        yield from (_edge("Event SEEN_IN Frame", name, f"{own}-f{f}") for f in event.frames)
        if at + 1 < len(version.events):
            yield _edge("Event NEXT Event", name, f"{own}-a{at + 1}")
        if event.continues is not None:
            yield _edge("Event DEPENDS_ON Event", name, f"{own}-a{event.continues}")


def _passages(own: str, version: NewVersion) -> _Rows:
    latest: dict[str, str] = {}
    for at, passage in enumerate(version.passages):
        name, encoder = f"{own}-p{at}", version.search_encoder
        yield _node("Version HAS_PASSAGE Passage", own, passage, id=name, position=at)
        yield _node(
            "Passage FOUND_BY PassageKey",
            name,
            version=own,
            terms=" ".join(terms(passage.text)),
            encoder=encoder,
            meaning=_vector(version.meanings[passage.text], encoder),
        )
        if before := latest.get(passage.source):
            yield _edge("Passage NEXT Passage", before, name)
        latest[passage.source] = name
    for kind, letter, spans in (("Frame", "f", version.frames), ("Event", "a", version.events)):
        for at, place in overlapping(spans, version.passages):
            yield _edge(f"{kind} OVERLAPS Passage", f"{own}-{letter}{at}", f"{own}-p{place}")
