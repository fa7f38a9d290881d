"""Score `ask` on 100 questions: `python -m benchmarks.questions DATA WORK [--half odd]`.

DATA holds `tracking/`, `charades/` and `speech/`. The questions in `questions.json` are
model-labelled. Their answers come from the data's own rows, or for speech from a few key words.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import decode_audio

from benchmarks.datasets import clip_file, read_lines
from benchmarks.workbench import workbench
from reelgraph.scene.text.terms import folded
from tests.talks import BLACK, RATE, write_talk

_COUNT_SLACK = 0.1
"""Of the true count, rounded. So a count under five must be exact."""
_TIME_SLACK = 1
"""Seconds. Half of the first span that an answer gives must lie within so much of the truth."""
_LENGTH_SLACK, _LEAST_LENGTH_SLACK = 0.3, 2
_LEAST_VISIBLE = 0.25
_MOST_WORDS = 60
"""An answer that quotes more than a long sentence has not found the fact."""
_SPAN = re.compile(r"(\d+(?:\.\d+)?)(?: s)?(?: to (\d+(?:\.\d+)?))? s\b")

Judge = Callable[[str], bool]
Asked = dict[str, Any]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--half", choices=["even", "odd"], help="ask only these questions")
    arguments = options.parse_args()
    data, tally = arguments.data, defaultdict(Counter)
    rows = read_lines(data / "charades" / "references.jsonl")
    files = [clip_file(data / "charades", row["id"]) for row in rows]
    files += [*sorted(data.glob("tracking/*.mp4")), *talks(data / "speech", arguments.work)]
    sets = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    questions = [(name, asked) for name, own in sets.items() for asked in own]
    with workbench(arguments.work, "questions", pictures=True) as bench:
        ids = dict(zip((file.stem for file in files), bench.add_clips(files), strict=True))
        for at, (name, asked) in enumerate(questions):
            if arguments.half not in (None, half := ("even", "odd")[at % 2]):
                continue
            video = rows[asked["row"]]["id"] if name == "charades" else asked["video"]
            answer = bench.ask(asked["question"], video=ids.get(video)).answer
            if asked["rule"] == "unanswerable":
                verdict = "wrong" if answer else "right"
            elif answer is None:
                verdict = "no answer"
            else:
                verdict = "right" if judge(name, asked, data, rows)(answer) else "wrong"
            print(f"{at:2} {verdict:9} {video}: {asked['question']} {answer}", flush=True)
            for group in (name, half, "all"):
                tally[group][verdict] += 1
    print("| Questions | Right | Confidently wrong | No answer |")
    for group in (*sets, "even", "odd", "all"):
        own = tally[group]
        print(f"| {group}: {own.total()} | {own['right']} | {own['wrong']} | {own['no answer']} |")


def talks(speech: Path, work: Path) -> list[Path]:
    """The videos, and the bare recordings as clips: one for each language's sentences."""
    recordings = defaultdict(list, {"moon-speech": [speech / "moon-speech.mp3"]})
    for file in sorted(speech.glob("fleurs/*.ogg")):
        recordings[f"fleurs-{file.stem[:2]}"].append(file)
    (work / "talks").mkdir(parents=True, exist_ok=True)
    clips = {name: work / "talks" / f"{name}.mp4" for name in recordings}
    for name, own in recordings.items():
        if not clips[name].exists():
            sounds = [np.pad(decode_audio(str(file), RATE), (0, 2 * RATE)) for file in own]
            write_talk(clips[name], np.concatenate(sounds), BLACK)
    return [*sorted(speech.glob("*.mp4")), *clips.values()]


def judge(name: str, asked: Asked, data: Path, rows: list[dict[str, Any]]) -> Judge:
    if name == "tracking":
        return of_people(asked, read_lines(data / "tracking" / f"{asked['video']}.jsonl"))
    if name == "charades":
        return of_times(asked, rows[asked["row"]])
    return lambda answer: (
        len(answer.split()) <= _MOST_WORDS
        and any(re.search(rf"\b{folded(word)}", folded(answer)) for word in asked["words"])
    )


def of_people(asked: Asked, rows: list[dict[str, Any]]) -> Judge:
    seen = defaultdict(set)
    for row in rows:
        if row["visible"] is None or row["visible"] >= _LEAST_VISIBLE:
            seen[row["time"]].add(row["person"])
    then = len(seen[min(seen, key=lambda time: abs(time - asked.get("time", 0)))])
    start, end = asked.get("start", 0), asked.get("end", max(seen))
    everyone = len({person for time in seen if start <= time <= end for person in seen[time]})
    most = max(map(len, seen.values()))
    busiest = [time for time in seen if _is_near(len(seen[time]), most)]
    match asked["rule"]:
        case "people in all" | "people between":
            return _counts(everyone)
        case "people at":
            return _counts(then)
        case "most people":
            return _counts(most)
        case "over so many people":
            return _says(everyone > asked["number"])
        case "anyone at" | "nobody at":
            return _says(bool(then) == (asked["rule"] == "anyone at"))
        case "first person":
            return lambda answer: any(abs(s - min(seen)) <= _TIME_SLACK for s, _ in _span(answer))
        case "seconds with people":
            return _lasts(len(seen) * float(np.median(np.diff(sorted(seen)))))
        case "busiest":
            return lambda answer: any(
                abs(sum(span) / 2 - time) <= _TIME_SLACK
                for span in _span(answer)
                for time in busiest
            )
    raise SystemExit(f"No such rule: {asked['rule']}")


def of_times(asked: Asked, row: dict[str, Any]) -> Judge:
    events = [row["events"][at] for at in asked.get("events") or [asked["event"]]]
    start, end = events[0]["start"], min(events[0]["end"], row["duration"])
    in_order = start < events[-1]["start"]
    match asked["rule"]:
        case "when":
            return lambda answer: any(
                min(last, end + _TIME_SLACK) - max(first, start - _TIME_SLACK) >= (last - first) / 2
                for first, last in _span(answer)
            )
        case "how long":
            return _lasts(end - start)
        case "happens":
            return _says(True)
        case "before":
            return _says(in_order)
        case "first":
            named, true = re.compile("|".join(asked["words"])), asked["words"][not in_order]
            return lambda answer: named.findall(answer.lower())[:1] == [true]
    raise SystemExit(f"No such rule: {asked['rule']}")


def _is_near(count: int, true: int) -> bool:
    return abs(count - true) <= int(_COUNT_SLACK * true + 0.5)


def _counts(true: int) -> Judge:
    return lambda answer: any(_is_near(int(n), true) for n in re.findall(r"\d+", answer)[:1])


def _says(true: bool) -> Judge:
    return lambda answer: bool(re.match(r"Yes\b" if true else r"No\b", answer))


def _lasts(true: float) -> Judge:
    slack = max(_LENGTH_SLACK * true, _LEAST_LENGTH_SLACK)
    return lambda answer: any(abs(length - true) <= slack for length, _ in _span(answer))


def _span(answer: str) -> list[tuple[float, float]]:
    """The first that an answer gives, if any. A single time is a span of no length."""
    return [(float(start), float(end or start)) for start, end in _SPAN.findall(answer)[:1]]


if __name__ == "__main__":
    main()
