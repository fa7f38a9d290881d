"""Search for what is said and shown: `python -m benchmarks.passages CLIPS SPEECH WORK`.

The talks and the recorded sentences in SPEECH join a library of 100 clips. The weights of meaning
were chosen on the even rows of the model-written `paraphrases.json`, and the odd ones are scored.
"""

import argparse
import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks import talks
from benchmarks.datasets import read_clips
from benchmarks.speech import fleurs
from benchmarks.talks import Timed
from benchmarks.workbench import Workbench, workbench
from reelgraph.results import Moment

_PHRASE_WORDS = 4

Case = tuple[Path, Timed]
"""A file, and a query with the span in which it is right."""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    for name in ("clips", "speech", "work"):
        options.add_argument(name, type=Path)
    arguments = options.parse_args()
    clips = read_clips(arguments.clips, 100)
    made = [talks.make(name, arguments.work / "talks") for name in ("lecture", "meeting")]
    recorded = fleurs(arguments.speech / "fleurs", arguments.work / "talks")
    own = json.loads(Path(__file__).with_name("paraphrases.json").read_bytes())
    topics = [(talk.file, topic) for talk in made for topic in talk.topics]
    cases = {
        "Four spoken words of the talks": _phrases((t.file, s) for t in made for s in t.said),
        **{
            f"Four recorded words in {name}": _phrases(
                (file, Timed(0, 60, text)) for code in codes for file, text in recorded[code]
            )
            for name, codes in {"English": ["en"], "others": [*recorded.keys() - {"en"}]}.items()
        },
        "Four words of a slide": _phrases((t.file, line) for t in made for line in t.shown),
        "A code or a name on a slide": _codes(
            (t.file, line) for t in made for line in t.shown if line not in t.topics
        ),
        "A topic in other words": [
            (topics[at][0], Timed(topics[at][1].start, topics[at][1].end, query))
            for query, at in [*own["present"].items()][1::2]
        ],
    }
    with workbench(arguments.work, arguments.clips.stem, pictures=True) as bench:
        ids = bench.add_clips([clip["file"] for clip in clips])
        files = [*(t.file for t in made), *(f for rows in recorded.values() for f, _ in rows)]
        bench.keep_only(ids + bench.add_clips(files))
        for name, each in cases.items():
            score(bench, name, [*each])
        absent = own["absent"][1::2]
        heard = sum(any(m.evidence.passages for m in bench.search(query)) for query in absent)
        print(f"| Absent topics that find a passage | {heard} of {len(absent)} |")
        found = [bench.search(clip["query"], limit=50) for clip in clips]
        seen = [[moment for moment in each if not moment.evidence.passages] for each in found]
        print(f"The clips' own queries, first hits: {_firsts(found, ids)}", end=", ")
        print(f"and without passages {_firsts(seen, ids)}")


def score(bench: Workbench, name: str, cases: Sequence[Case]) -> None:
    """The first hit must be of the right video, and mostly within the right span."""
    missed = []
    for file, wanted in cases:
        first = next(iter(bench.search(wanted.text)), None)
        timely = first and wanted.start - 1 <= (first.start + first.end) / 2 <= wanted.end + 1
        if not (first and timely and first.name == file.name):
            missed.append(wanted.text)
    print(f"| {name} | {len(cases) - len(missed)} of {len(cases)} |", missed, flush=True)


def _phrases(texts: Iterable[Case]) -> Iterator[Case]:
    """From each text, one run of words at random."""
    for file, timed in texts:
        words = timed.text.split()
        at = random.Random(timed.text).randrange(max(1, len(words) - _PHRASE_WORDS + 1))
        yield file, Timed(timed.start, timed.end, " ".join(words[at : at + _PHRASE_WORDS]))


def _codes(lines: Iterable[Case]) -> Iterator[Case]:
    """Each word with a capital that does not begin its line."""
    for file, line in lines:
        for word in re.findall(r"(?<= )[A-Z][\w-]{2,}", line.text):
            yield file, Timed(line.start, line.end, word)


def _firsts(found: Sequence[Sequence[Moment]], ids: Sequence[str]) -> int:
    return sum(bool(own) and own[0].video == id for own, id in zip(found, ids, strict=True))


if __name__ == "__main__":
    main()
