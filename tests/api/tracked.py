"""A stored version whose boxes a test spells out, with no model between."""

from itertools import pairwise

from reelgraph.graphstore import writes
from reelgraph.ingest.identity import content_id
from reelgraph.models.footage import footage
from reelgraph.scene.graph import (
    DETECTOR,
    Entity,
    Frame,
    Mention,
    MentionKey,
    Merge,
    SceneGraph,
    Track,
    VideoGraph,
)
from reelgraph.scene.widths import APPEARANCE_WIDTH

BIKES = footage("bikes.mp4")


def store_tracks(database, things, duration=10.0, events=()):
    """Store them as what bikes.mp4 shows, and return its id.

    A thing is a name and its paths, each a dict from times to boxes. A path is a track, and has a
    frame at its start. A `(time, box)` in its place is a sighting that is not followed.
    """
    shown, tracks, entities, merges = {}, [], [], []
    starts = [[min(p) if isinstance(p, dict) else p[0] for p in paths] for _, *paths in things]
    times = sorted({time for own in starts for time in own}) or [0]
    for (name, *paths), own in zip(things, starts, strict=True):
        kind, keys, first = "person" if name in ("man", "woman") else name, [], len(tracks)
        for path, start in zip(paths, own, strict=True):
            box, track = (path[start], len(tracks)) if isinstance(path, dict) else (path[1], None)
            if track is not None:
                tracks.append(Track(kind, (*path,), (*path.values(),), (0.0,) * APPEARANCE_WIDTH))
            mentions = shown.setdefault(start, [])
            keys.append(MentionKey(times.index(start), len(mentions)))
            mentions.append(Mention(name, sources=(DETECTOR,), kind=kind, box=box, track=track))
        merges += [Merge(len(merges) + at, 1, key, keys[0]) for at, key in enumerate(keys[1:], 1)]
        followed = (*range(first, len(tracks)),)
        entities.append(
            Entity(name, (), (*keys,), 0.9, len(keys), len(entities), kind=kind, tracks=followed)
        )
    frames = [
        Frame(time, time, end, "", graph=SceneGraph((*shown.get(time, ()),)))
        for time, end in pairwise([*times, duration])
    ]
    version = writes.NewVersion(
        frames,
        VideoGraph((*entities,), (), (*merges,)),
        stages={"objects": {"rules": 1}},
        frame_rate=25.0,
        events=events,
        tracks=tracks,
    )
    video = writes.NewVideo(content_id(BIKES), BIKES.name, duration, str(BIKES), 640, 272)
    writes.store_version(database, video, version)
    return video.id
