"""Finding a video's voices in a thread of its own, while its pictures are looked through."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, takewhile
from typing import Self

from reelgraph.ingest.speech.voice import Window, windows
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sound import Sound
from reelgraph.models.transcripts import SAMPLE_RATE

_WINDOWS_AT_ONCE = 12


class Listener:
    """It stays one batch of windows ahead. Where nobody speaks, that is all of the sound."""

    def __init__(self, video: VideoFile) -> None:
        self.video, self.sound = video, Sound(video, SAMPLE_RATE)
        self._is_open = True
        pieces = self.sound.between(0, video.duration)
        self._windows = windows(takewhile(lambda _: self._is_open, pieces))
        self._thread = ThreadPoolExecutor(1, "listener")
        self._next = self._thread.submit(self._batch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_open = False
        self._thread.shutdown()

    def batches(self) -> Iterator[list[Window]]:
        while batch := self._next.result():
            self._next = self._thread.submit(self._batch)
            yield batch

    def _batch(self) -> list[Window]:
        return [*islice(self._windows, _WINDOWS_AT_ONCE)]
