"""What a library holds for each hour of video: `python -m benchmarks.costs HOME`."""

import argparse
from pathlib import Path

from reelgraph import Library

_COUNTS = {
    "Frames": "MATCH (f:Frame) RETURN count(f) AS n",
    "Nodes": "MATCH (a) RETURN count(a) AS n",
    "Relationships": "MATCH ()-[r]->() RETURN count(r) AS n",
}
_FOLDERS = {
    "Kilobytes of database": "neo4j/data/databases/neo4j",
    "Of those, indexes": "neo4j/data/databases/neo4j/schema",
    "Kilobytes of thumbnails": "thumbnails",
}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("home", type=Path, help="a library with the built-in database")
    home = options.parse_args().home
    with Library(home) as library:
        hours = sum(video.duration for video in library.list()) / 3600
        totals = {name: library.cypher(query)[0]["n"] for name, query in _COUNTS.items()}
        library.db_stop()  # so that all of it is on disk
    for name, folder in _FOLDERS.items():
        files = [file for file in (home / folder).rglob("*") if file.is_file()]
        totals[name] = sum(file.stat().st_size for file in files) / 1000
    print(f"| Over {hours:.2f} hours | An hour | A frame |")
    for name, total in totals.items():
        print(f"| {name} | {total / hours:,.0f} | {total / totals['Frames']:.1f} |")


if __name__ == "__main__":
    main()
