"""Time the short commands: `python -m benchmarks.commands VIDEO_FILE`.

The baseline is the least that any such command could take: a Python that imports the Neo4j
driver and exits. It uses the current library, and ingests the video there if it is new.
"""

import argparse
import statistics
import subprocess
import sys
import time

import psutil

from reelgraph.cli.resident.record import Record
from reelgraph.settings import Settings

_RUNS = 5
_BASELINE = "import sys; sys.modules['numpy'] = sys.modules['pandas'] = None; import neo4j"
"""The driver would import these where they are installed, and no command needs them."""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("video")
    video = options.parse_args().video
    reelgraph = [sys.executable, "-m", "reelgraph"]
    search, record = [*reelgraph, "search"], Settings.load().resident
    commands = {
        "baseline": [sys.executable, "-c", _BASELINE],
        **{name: [*reelgraph, name, video] for name in ("caption", "ingest", "show", "audit")},
        "list": [*reelgraph, "list"],
        "cypher": [*reelgraph, "cypher", "MATCH (e:Entity) RETURN count(e)"],
        "first search": [*search, "a man is eating at a table"],
        "next search": [*search, "two dogs run along a beach"],
    }
    seconds(commands["caption"])
    rounds, held = [], 0
    for _ in range(_RUNS):
        rounds.append({name: seconds(line) for name, line in commands.items()})
        resident = psutil.Process(Record.read(record).pid)
        held = max(held, resident.memory_info().rss)
        resident.terminate()
    medians = {name: statistics.median(each[name] for each in rounds) for name in commands}
    for name, median in medians.items():
        ratio = median / medians["baseline"]
        print(
            f"{name:13}{ratio:5.2f}x, or {median / medians['list']:.2f}x list's: "
            f"median {median:.2f} s, first {rounds[0][name]:.2f} s"
        )
    print(f"The resident holds {held / 1e9:.2f} GB.")


def seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
