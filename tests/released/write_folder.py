"""Write a small library's folder, with what the code answers about it, as one archive.

A release that introduces a format runs `python -m tests.released.write_folder ARCHIVE.tar.xz` once.
"""

import dataclasses
import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from reelgraph import Library
from tests.clips import place, write_clip
from tests.mock_server import MockServer, chat

QUERIES = ("a man riding a horse", "a cat on a mat")


def answers(library):
    """As JSON, with thumbnails by their names alone, since the folder moves."""
    found = {"list": library.list(), **{q: library.search(q, min_score=0) for q in QUERIES}}
    for video in library.list():
        found[f"{video.name} versions"] = versions = library.versions(video.video)
        for number in (version.version for version in versions):
            for method in (library.show, library.audit, library.events, library.graph):
                found[f"{video.name} {number} {method.__name__}"] = method(
                    video.video, version=number
                )
        found[f"{video.name} caption"] = library.caption(video.video)
        found[f"{video.name} paragraph"] = library.caption(video.video, paragraph=True)
        for format in ("vtt", "srt"):
            found[f"{video.name} {format}"] = library.export(video.video, format)
    found["nodes"] = library.cypher(
        "MATCH (n) WHERE NOT (n:Reelgraph OR n:SearchKey) RETURN n ORDER BY n.id"
    )
    found["relationships"] = library.cypher(
        "MATCH (a)-[r]->(b) RETURN a.id, r, b.id ORDER BY a.id, type(r), b.id, r.predicate, r.start"
    )

    def named(pairs):
        return {k: Path(v).name if k == "thumbnail" and v else v for k, v in pairs}

    return json.loads(json.dumps(found, default=dataclasses.asdict), object_pairs_hook=named)


def write_ride(path):
    return write_clip(path, draw=lambda time: place(int(time // 3), int(time * 20)))


def main(archive):
    with tempfile.TemporaryDirectory() as work, MockServer() as server:
        os.chdir(work)
        server.script = [chat("A man is riding a brown horse.")] * 2
        server.otherwise = chat("A woman in a red hat is feeding a goat.")
        Path("home").mkdir()
        Path("home/reelgraph.toml").write_text("top_k = 2\n")
        Path("rows.csv").write_text("video,time,caption\nby name,0,a cat on a mat\nby name,1,a cat")
        with Library("home", captioner="mock", captioner_url=server.url) as library:
            library.ingest(write_ride("ride.mp4"))
            library.consolidate("ride.mp4", threshold=1)
            library.use("ride.mp4", 1)
            library.import_captions("rows.csv")
            Path("answers.json").write_text(json.dumps(answers(library)))
            library.db_stop()
        shutil.rmtree("home/neo4j/logs")
        with tarfile.open(archive, "w:xz") as packed:
            for name in ("home", "answers.json", "ride.mp4"):
                packed.add(name, filter=lambda file: None if file.name.endswith(".log") else file)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
