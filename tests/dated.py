"""Clips that say when they were recorded, and a library of four that needs no model."""

import av

from reelgraph.graphstore import writes
from reelgraph.graphstore.version_rows import NewVersion
from reelgraph.ingest.identity import name_id
from reelgraph.scene.graph import Frame, VideoGraph
from tests.clips import HEIGHT, WIDTH, clock

APPLE = "com.apple.quicktime.creationdate"
VIDEOS = {
    "d": (None, None),
    "c.mp4": ("/films/été", "2025-03-01T00:00:00+00:00"),
    # This was recorded fifteen hours after the next, but a day earlier by its own clock.
    "b.mp4": ("/films/été 2", "2025-03-31T23:30:00-07:00"),
    "a.mp4": ("/films/été/japan", "2025-04-01T00:30:00+09:00"),
}
_SETTINGS = {"parser": "", "encoder": "", "image_encoder": "none", "threshold": 0.7}


def write_dated(path, tags):
    with av.open(str(path), "w", options={"movflags": "use_metadata_tags"}) as container:
        container.metadata.update(tags)
        stream = container.add_stream("mpeg4", rate=1, width=WIDTH, height=HEIGHT)
        for time in range(3):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(clock(time), "rgb24")))
        container.mux(stream.encode())
    return path


def store_dated(database):
    for name, (folder, recorded_at) in VIDEOS.items():
        path = folder and f"{folder}/{name}"
        video = writes.NewVideo(name_id(name), name, 1.0, path, recorded_at=recorded_at)
        version = NewVersion([Frame(0, 0, 1, "")], VideoGraph(), _SETTINGS)
        writes.store_version(database, video, version)
