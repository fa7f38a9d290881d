"""A library in a benchmark's work folder, with its models' answers kept from run to run."""

import hashlib
import json
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL.Image import Image

from reelgraph import Library
from reelgraph.models import hub
from reelgraph.models.recent import Recent


class Workbench(Library):
    """Opens up what `Library` wires together, so that a part can be left out or swapped."""

    def __init__(self, work: Path, name: str) -> None:
        super().__init__(work / name)
        self.work = work
        self.settings, self.database, self.models = self._settings, self._database, self._models
        self._kept: dict[Path, Recent[Any]] = {}
        if not self.db_status().managed:
            raise SystemExit("Unset NEO4J_URI: this would fill that database with test videos.")
        for role in ("parser", "decoder"):
            self.remember(getattr(self.models, role), hub.identity(role, self.settings))

    def remember(self, model: Any, name: str) -> None:
        """Give a text model the answers of earlier runs. `name` must tell weights apart."""
        for beams in (1, 5):
            model._recent[beams] = self._memory(f"{name}-{beams}")

    def remember_pictures(self) -> None:
        encoder: Any = self.models.image_encoder
        encoder._recent = self._memory(f"{self.settings.image_encoder}-texts")
        memory, encode = self._memory(self.settings.image_encoder), encoder.encode_pictures

        def remembered(pictures: Sequence[Image]) -> np.ndarray:
            keys = [hashlib.sha256(picture.tobytes()).hexdigest() for picture in pictures]
            given = dict(zip(keys, pictures, strict=True))
            return np.array(memory.answers(keys, lambda new: encode([given[key] for key in new])))

        encoder.encode_pictures = remembered

    def _memory(self, name: str) -> Recent[Any]:
        file = self.work / "answers" / f"{name.replace('/', '-')}.pickle"
        self._kept[file] = Recent(10**6)
        self._kept[file]._answers.update(pickle.loads(file.read_bytes()) if file.exists() else {})
        return self._kept[file]

    def save(self) -> None:
        for file, recent in self._kept.items():
            file.parent.mkdir(exist_ok=True)
            earlier = pickle.loads(file.read_bytes()) if file.exists() else {}  # another run's
            file.with_suffix(".part").write_bytes(pickle.dumps(earlier | recent._answers))
            file.with_suffix(".part").replace(file)

    def add(self, rows: Sequence[dict[str, Any]]) -> list[str]:
        """Import rows of `video`, `time` and `caption`, and return the videos' ids in order."""
        file = self.settings.home / "import.jsonl"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        outcomes = self.import_captions(file)
        if failed := [outcome.error for outcome in outcomes if outcome.error]:
            raise SystemExit(failed[0])
        self.save()
        return [outcome.video or "" for outcome in outcomes]


@contextmanager
def workbench(work: Path, name: str, pictures: bool) -> Iterator[Workbench]:
    with Workbench(work, name) as bench:
        if pictures:
            bench.remember_pictures()
        try:
            yield bench
        finally:
            bench.save()
            bench.db_stop()
