"""The files that wait their turn. Their frames fill up the last batch of the video before them."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from reelgraph.errors import InputError

if TYPE_CHECKING:
    from reelgraph.ingest.captions.frames import Request, Sampled

_LARGEST_BYTES = 10**8
"""Sampling a larger file ahead would keep the present video waiting."""


class Backlog:
    """`sample` gives None for a file that needs no captions."""

    def __init__(self, paths: Iterable[Path], sample: Callable[[Path], Sampled | None]) -> None:
        self._waiting = deque(paths)
        self._sample = sample
        self._ahead: dict[Path, Sampled | None] = {}

    def next(self) -> Sampled | None:
        """Begin the next file's turn. Gives its frames, if they were sampled ahead."""
        return self._ahead.pop(self._waiting.popleft(), None)

    def requests(self, room: int, after: str) -> list[Request]:
        """Whole windows that lack captions, until `room` is filled. None is of `after`."""
        found: list[Request] = []
        for window in self._requests(room, {after}):
            if len(found := found + window) >= room:
                break
        return found

    def captions(self) -> list[str]:
        return [
            caption
            for sampled in filter(None, self._ahead.values())
            for caption in sampled.journal.read().values()
        ]

    def _requests(self, files: int, seen: set[str]) -> Iterator[list[Request]]:
        for path in islice(self._waiting, files):
            with suppress(InputError, OSError):  # it will fail again, in its own turn
                if path not in self._ahead:
                    self._ahead[path] = None
                    if os.path.getsize(path) <= _LARGEST_BYTES:
                        self._ahead[path] = self._sample(path)
                if (sampled := self._ahead[path]) and sampled.video not in seen:
                    seen.add(sampled.video)
                    yield from sampled.requests()
