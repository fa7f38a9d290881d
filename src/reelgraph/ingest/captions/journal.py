"""The frame captions of a video that is not yet stored, so that an interrupted run can go on."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any


class Journal:
    """A line of time and caption for each frame. Lines are only added, so writers may share it."""

    def __init__(self, folder: Path, video: str, captioner: Mapping[str, Any]) -> None:
        digest = hashlib.sha256(json.dumps(captioner, sort_keys=True).encode()).hexdigest()
        self._file = folder / f"{video}-{digest[:8]}.jsonl"

    def read(self) -> dict[float, str]:
        captions = {}
        with suppress(FileNotFoundError):
            for line in self._file.read_bytes().splitlines():
                with suppress(ValueError):  # cut short by a kill or a full disk
                    time, caption = json.loads(line)
                    captions[time] = caption
        return captions

    def add(self, captions: Mapping[float, str]) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with self._file.open("a", encoding="utf-8") as file:
            file.write("".join(f"\n{json.dumps(each)}" for each in captions.items()))

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)


def remove_journals(folder: Path, video: str = "*") -> None:
    for file in folder.glob(f"{video}-*.jsonl"):
        file.unlink(missing_ok=True)
