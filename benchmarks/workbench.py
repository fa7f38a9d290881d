"""A library in a benchmark's work folder, with its models' answers kept from run to run."""

import hashlib
import json
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from PIL.Image import Image

from reelgraph import Library
from reelgraph.generation.decoding import decode
from reelgraph.generation.event_sentences import event_briefs
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.models import hub
from reelgraph.models.answers import Question
from reelgraph.models.caching import BatchCache
from reelgraph.models.roles import Models
from reelgraph.operations.ingest import recipe
from reelgraph.results import Ingested
from reelgraph.scene.embedding import phrases
from reelgraph.scene.events import find_events
from reelgraph.scene.graph import Frame
from reelgraph.scene.scenes import consolidate_scenes

_PICTURES_KEPT = 64
_CLIPS_PER_SAVE = 10


class Workbench(Library):
    """Opens up what `Library` wires together, so that a part can be left out or swapped."""

    def __init__(self, work: Path, name: str, **settings: Any) -> None:
        super().__init__(work / name, **settings)
        self.work = work
        self.settings, self.database, self.models = self._settings, self._database, self._models
        self._kept: dict[Path, BatchCache[Any]] = {}
        if not self.db_status().managed:
            raise SystemExit("Unset NEO4J_URI: this would fill that database with test videos.")
        for role in ("parser", "decoder", "narrator"):
            self.remember(getattr(self.models, role), hub.identity(role, self.settings))

    def remember(self, model: Any, name: str) -> None:
        """Give a text model the answers of earlier runs. `name` must tell weights apart."""
        for beams in (1, 4, 5):
            model._caches[beams] = self._memory(f"{name}-{beams}")

    def remember_pictures(self) -> None:
        encoder: Any = self.models.image_encoder
        encoder._cache = self._memory(f"{self.settings.image_encoder}-texts")
        vectors = self._by_pixels(self.settings.image_encoder, encoder.encode_pictures)
        encoder.encode_pictures = lambda pictures: np.array(vectors(pictures))
        crops = self._by_pixels(f"{self.settings.image_encoder}-crops", encoder.encode_crops)
        encoder.encode_crops = lambda pictures: np.array(crops(pictures))
        asked = hashlib.sha256(json.dumps(recipe.for_picture(self.settings)).encode()).hexdigest()
        self._remember_captions(f"captions-{asked[:8]}")
        if "objects" in self.settings.extract:
            self._remember_detections()

    def _remember_captions(self, name: str) -> None:
        unloaded, memory = Models(self.settings), self._memory(name)
        lately: BatchCache[Any] = BatchCache(_PICTURES_KEPT)

        @cache
        def captioner() -> Any:
            model: Any = unloaded.captioner
            if see := getattr(model, "see", None):  # a baseline is shown the same frames next
                model.see = lambda p: lately.get_many([_digest(p)], lambda _: [see(p)])[0]
            return model

        def caption(questions: Sequence[Question]) -> list[str]:
            keys = [" ".join([each.prompt, *map(_digest, each.pictures)]) for each in questions]
            given = dict(zip(keys, questions, strict=True))
            return memory.get_many(keys, lambda new: captioner().caption([*map(given.get, new)]))

        self.caption_with(caption)

    def _remember_detections(self) -> None:
        detector: Any = self.models.detector
        detect, name = detector.detect, self.settings.detector
        by_side = cache(lambda side: self._by_pixels(f"{name}-{side}", partial(detect, side=side)))
        detector.detect = lambda pictures, side: by_side(side)(pictures)

    def caption_with(self, caption: Callable[[Sequence[Question]], list[str]]) -> None:
        self.models._loaded["captioner"] = SimpleNamespace(caption=caption)

    def _by_pixels(
        self, name: str, answer: Callable[[list[Image]], Any]
    ) -> Callable[[Sequence[Image]], list[Any]]:
        memory = self._memory(name)

        def remembered(pictures: Sequence[Image]) -> list[Any]:
            keys = [*map(_digest, pictures)]
            given = dict(zip(keys, pictures, strict=True))
            return memory.get_many(keys, lambda new: answer([given[key] for key in new]))

        return remembered

    def _memory(self, name: str) -> BatchCache[Any]:
        file = self.work / "answers" / f"{name.replace('/', '-')}-{self.settings.backend}.pickle"
        self._kept[file] = BatchCache(10**6)
        self._kept[file].entries.update(pickle.loads(file.read_bytes()) if file.exists() else {})
        return self._kept[file]

    def save(self) -> None:
        for file, kept in self._kept.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            earlier = pickle.loads(file.read_bytes()) if file.exists() else {}  # another run's
            file.with_suffix(".part").write_bytes(pickle.dumps(earlier | dict(kept.entries)))
            file.with_suffix(".part").replace(file)

    def add(self, rows: Sequence[dict[str, Any]], ahead: bool = True) -> list[str]:
        """Import rows of `video`, `time` and `caption`, and return the videos' ids in order."""
        file = self.settings.home / "import.jsonl"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        if ahead:
            self._word_events_ahead(rows)
        return self._stored(self.import_captions(file))

    def add_clips(
        self, paths: Sequence[Path], then: Callable[[str], object] = lambda _: None
    ) -> list[str]:
        """Ingest files one by one, calling `then` with each id. A stopped run loses little."""
        ids = []
        for count, path in enumerate(paths, 1):
            ids += self._stored(self.ingest(path), save=count % _CLIPS_PER_SAVE == 0)
            then(ids[-1])
        return ids

    def keep_only(self, ids: Sequence[str]) -> None:
        """Delete what another benchmark has added to the same library."""
        self.delete_many([video for video in self.list() if video.video not in ids])

    def add_anew(self, paths: Sequence[Path]) -> list[str]:
        """Ingest files into an emptied library, so that nothing is an earlier run's work."""
        for video in self.list():
            self.delete(video.video)
        return self._stored(self.ingest(paths))

    def _stored(self, outcomes: Sequence[Ingested], save: bool = True) -> list[str]:
        if failed := [outcome.error for outcome in outcomes if outcome.error]:
            raise SystemExit(failed[0])
        if save:
            self.save()
        return [outcome.video or "" for outcome in outcomes]

    def _word_events_ahead(self, rows: Sequence[dict[str, Any]]) -> None:
        """In full batches, so that the import finds most of the decoder's answers remembered."""
        videos = {(*(r["caption"] for r in own),) for _, own in groupby(rows, itemgetter("video"))}
        texts = sorted({caption for own in videos for caption in own})
        parses = parse_captions(texts, self.models.parser)
        graphs = {text: parse.graph for text, parse in zip(texts, parses, strict=True)}
        vectors, briefs = self.models.encoder.encode(phrases(graphs.values())), []
        for own in videos:
            frames = [Frame(t, t, t + 1, text, graph=graphs[text]) for t, text in enumerate(own)]
            graph = consolidate_scenes(frames, vectors, self.settings.threshold)
            briefs += event_briefs(find_events(frames, graph), frames, graph)
        decode(briefs, self.models.decoder)
        self.save()


def _digest(picture: Image) -> str:
    return hashlib.sha256(picture.tobytes()).hexdigest()


@contextmanager
def workbench(work: Path, name: str, pictures: bool, **settings: Any) -> Iterator[Workbench]:
    with Workbench(work, name, **settings) as bench:
        if pictures:
            bench.remember_pictures()
        try:
            yield bench
        finally:
            bench.save()
            bench.db_stop()
