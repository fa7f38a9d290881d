"""Score paragraphs written from true events: `python -m benchmarks.paragraphs FILE WORK`.

Each timed action of FILE is put as a frame caption would put it, and parsed. From there on it is
the product's own code. The references are only ever scored against.
"""

import argparse
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.datasets import read_lines
from benchmarks.scoring import print_scores
from benchmarks.workbench import Workbench, workbench
from reelgraph.generation.paragraph import write_paragraph
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import phrases
from reelgraph.scene.events import find_events
from reelgraph.scene.graph import Frame, MentionKey
from reelgraph.scene.subgraph import SubgraphEntity, SubgraphEvent, SubgraphFrame

_STRUNG = "Events strung together"
_PUBLISHED = "Published for Videos-to-Paragraphs' own data: CIDEr 26.2, against 3.3."


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("file", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--rows", choices=("even", "odd"), help="only these, counting from 0")
    arguments = options.parse_args()
    videos = read_lines(arguments.file)
    if arguments.rows:
        videos = videos[arguments.rows == "odd" :: 2]
    actions = [[event["action"] for event in video["events"]] for video in videos]

    with workbench(arguments.work, "paragraphs", pictures=False) as bench:
        parse_captions([as_caption(text) for own in actions for text in own], bench.models.parser)
        stories = [story_of(bench, video["events"]) for video in videos]
        decoder, narrator = bench.models.decoder, bench.models.narrator
        _ask_ahead(stories, decoder, narrator)
        rows = {
            _STRUNG: [". ".join(map(as_sentence, own)) for own in actions],
            "Their bare labels": [". ".join(own) for own in actions],
            "Reelgraph": [write_paragraph(*story, decoder, narrator).text for story in stories],
            "No narrator": [write_paragraph(*story, decoder, _Silent()).text for story in stories],
        }

    saved = arguments.work / "paragraphs.json"
    saved.write_text(json.dumps(rows, indent=1), encoding="utf-8")
    print(f"{len(videos)} videos. Their paragraphs are in {saved}. {_PUBLISHED}")
    print("Words:", {name: round(mean(len(t.split()) for t in row)) for name, row in rows.items()})
    print_scores(rows, [video["references"] for video in videos], [_STRUNG, "Reelgraph"])


def as_sentence(action: str) -> str:
    return "a person is " + action.lower().removeprefix("someone is ")


def as_caption(action: str) -> str:
    """From "Holding a phone/camera", "a person is holding a phone"."""
    return re.sub(r"/\w+", "", as_sentence(action))


def story_of(
    bench: Workbench, events: Sequence[dict[str, Any]]
) -> tuple[list[SubgraphEvent], list[SubgraphEntity]]:
    """A shot for each event, so that its span stays as given, and all in one scene."""
    parses = parse_captions([as_caption(event["action"]) for event in events], bench.models.parser)
    frames = [
        Frame(event["start"], event["start"], event["end"], "", graph=parse.graph, shot=at)
        for at, (event, parse) in enumerate(zip(events, parses, strict=True))
    ]
    graphs = [frame.graph for frame in frames]
    vectors = bench.models.encoder.encode(phrases(graphs))
    graph = consolidate(graphs, vectors, bench.settings.threshold)
    owners = {key: at for at, entity in enumerate(graph.entities) for key in entity.mentions}
    subgraph_frames = [
        SubgraphFrame(shown, tuple(owners[MentionKey(at, m)] for m in range(len(shown.mentions))))
        for at, shown in enumerate(graphs)
    ]
    return [
        SubgraphEvent(e.start, e.end, e.confidence, e.subject, e.object, e.predicate, 0, seen)
        for e in find_events(frames, graph)
        for seen in [tuple(subgraph_frames[at] for at in e.frames)]
    ], [SubgraphEntity(f"e{at}", e.name, len(e.mentions)) for at, e in enumerate(graph.entities)]


class _Silent:
    """With no answer to choose from, the narration keeps the decoder's own clauses."""

    def generate(self, prompts: Sequence[str], max_tokens: int, beams: int = 1) -> list[list[str]]:
        return [[] for _ in prompts]


class _Noting:
    """Notes what a model would be asked first, so that all can be asked in full batches."""

    def __init__(self) -> None:
        self.asked: dict[str, int] = {}

    def generate(self, prompts: Sequence[str], max_tokens: int, beams: int = 1) -> list[list[str]]:
        self.asked |= dict.fromkeys(prompts, max_tokens)
        raise InterruptedError

    def ask(self, model: Any) -> None:
        ranked = sorted(self.asked, key=len)
        for start in range(0, len(ranked), 64):
            model.generate(ranked[start : start + 64], self.asked[ranked[start]])


def _ask_ahead(stories: Sequence[Any], decoder: Any, narrator: Any) -> None:
    briefs, lines = _Noting(), _Noting()
    for noting, model, writers in ((briefs, decoder, briefs), (lines, narrator, decoder)):
        for story in stories:
            with suppress(InterruptedError):
                write_paragraph(*story, writers, lines)
        noting.ask(model)


if __name__ == "__main__":
    main()
