"""Time the commands that need no model: `python -m benchmarks.commands VIDEO_FILE`.

The baseline is the least that any such command could take: a Python that imports the Neo4j
driver and exits. It uses the current library, and ingests the video there if it is new.
"""

import argparse
import statistics
import subprocess
import sys
import time

_RUNS = 3
_BASELINE = "import sys; sys.modules['numpy'] = sys.modules['pandas'] = None; import neo4j"
"""The driver would import these where they are installed, and no command needs them."""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("video")
    video = options.parse_args().video
    reelgraph = [sys.executable, "-m", "reelgraph"]
    commands = {
        "baseline": [sys.executable, "-c", _BASELINE],
        **{name: [*reelgraph, name, video] for name in ("caption", "ingest", "show", "audit")},
        "list": [*reelgraph, "list"],
        "cypher": [*reelgraph, "cypher", "MATCH (e:Entity) RETURN count(e)"],
    }
    seconds(commands["caption"])
    rounds = [{name: seconds(line) for name, line in commands.items()} for _ in range(_RUNS)]
    medians = {name: statistics.median(each[name] for each in rounds) for name in commands}
    for name, median in medians.items():
        ratio = median / medians["baseline"]
        print(f"{name:10}{ratio:5.2f}x  median {median:.2f} s, first {rounds[0][name]:.2f} s")


def seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
