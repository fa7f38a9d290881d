"""Half a minute of a street, whose graph is spelt out so that each answer is known."""

from reelgraph.graphstore import writes
from reelgraph.ingest.identity import name_id
from reelgraph.scene.boxes import Detection
from reelgraph.scene.graph import (
    DETECTOR,
    Entity,
    Event,
    Frame,
    Mention,
    MentionKey,
    Merge,
    Relation,
    SceneGraph,
    Track,
    VideoGraph,
)
from reelgraph.scene.widths import APPEARANCE_WIDTH
from reelgraph.settings import Settings

TIMES = (2.5, 7.5, 12.5, 17.5, 22.5, 27.5)
BOX = (0.1, 0.1, 0.5, 0.9)
THINGS = [
    # name, kind, attributes, the span in which it is in view, and whether it is followed
    ("man", "person", (), (0, 14), True),
    ("woman", "person", (), (6, 19), True),
    ("man", "person", (), (11, 30), True),
    ("car", "car", ("white",), (21, 24), True),
    ("bench", "bench", (), (0, 30), False),
    ("coat", None, ("red",), (6, 19), False),
    ("hot dog", "hot dog", (), (15, 20), False),
]
RELATIONS = [(1, "wear", 5), (0, "sit on", 4), (1, "eat", 6)]
EVENTS = [
    Event(0, 14, 0, "sit on", 4, 0.9, (0, 1, 2), sentence="A man is sitting on a bench."),
    Event(15, 19, 1, "eat", 6, 0.5, (3,), sentence="A woman is eating a hot dog."),
    Event(21, 24, 3, "move left", None, 0.9, (4,), sentence="A white car moves to the left."),
]


def store_street(database, name="street.mp4", things=THINGS, detected=True, boxes=None):
    """In its last frame the detector also found a cat, which did not reach the graph."""
    shown, tracks, entities, merges = [{} for _ in TIMES], [], [], []
    for number, (word, kind, attributes, (start, end), followed) in enumerate(things):
        track, keys = len(tracks) if followed else None, []
        if followed:
            look = (0.0,) * APPEARANCE_WIDTH
            path = ((boxes or {}).get(number, BOX),) * 2
            tracks.append(Track(kind, (start, end), path, look, start > 0, end < 30, True))
        for at in (at for at, time in enumerate(TIMES) if start <= time <= end):
            keys.append(MentionKey(at, len(shown[at])))
            shown[at][number] = Mention(word, attributes, "", "", (DETECTOR,), kind, track=track)
        merges += [Merge(len(merges) + at, 1, key, keys[0]) for at, key in enumerate(keys[1:], 1)]
        own = (track,) * followed
        entities.append(Entity(word, attributes, (*keys,), 0.9, len(keys), number, kind, own))

    def graph(own):
        place = [*own].index
        stated = (Relation(place(s), p, place(o)) for s, p, o in RELATIONS if {s, o} <= own.keys())
        return SceneGraph((*own.values(),), (*stated,))

    found = [(Detection("cat", 0.8, BOX),) * (t == TIMES[-1]) if detected else None for t in TIMES]
    frames = [
        Frame(time, time - 2.5, time + 2.5, "", graph=graph(own), detections=detections)
        for time, own, detections in zip(TIMES, shown, found, strict=True)
    ]
    relations = (
        Relation(s, p, o, sum({s, o} <= own.keys() for own in shown)) for s, p, o in RELATIONS
    )
    version = writes.NewVersion(
        frames,
        VideoGraph((*entities,), (*relations,), (*merges,)),
        settings={"detector": Settings().detector} if detected else {},
        events=EVENTS,
        tracks=tracks,
    )
    writes.store_version(database, writes.NewVideo(name_id(name), name, 30.0), version)
    return name_id(name)
