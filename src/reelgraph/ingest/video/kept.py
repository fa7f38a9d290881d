"""Decoded pictures that wait in a nameless file, so that later stages need not decode them."""

import os
import shutil
import weakref
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile

from PIL import Image

PICTURE_SIDE = 854
"""The longest side of the pictures that the detector and the later stages work from."""
_MOST_BYTES, _MOST_OF_THE_FREE_SPACE = 2 * 10**9, 0.1


class KeptPictures:
    """By their times. One that is not kept is decoded again, with the same result."""

    def __init__(self, folder: Path | None = None) -> None:
        """With no folder, it keeps none."""
        self._folder = folder
        self._places: dict[float, tuple[int, tuple[int, int]]] = {}
        self._end = self._limit = 0
        if folder:
            with suppress(OSError):
                free = shutil.disk_usage(folder).free
                self._limit = min(_MOST_BYTES, int(_MOST_OF_THE_FREE_SPACE * free))

    def __contains__(self, time: float) -> bool:
        return time in self._places

    def __getitem__(self, time: float) -> Image.Image:
        start, (width, height) = self._places[time]
        return Image.frombytes(
            "RGB", (width, height), os.pread(self._file, 3 * width * height, start)
        )

    @property
    def has_room_to_spare(self) -> bool:
        """For pictures that may never be needed."""
        return self._end < self._limit / 2

    def add(self, time: float, picture: Image.Image) -> None:
        if time in self or self._end >= self._limit:
            return
        pixels, start, self._end = picture.tobytes(), self._end, self._limit
        with suppress(OSError):  # a full disk keeps no more
            if os.pwrite(self._file, pixels, start) == len(pixels):
                self._places[time], self._end = (start, picture.size), start + len(pixels)

    def only(self, times: Iterable[float]) -> "KeptPictures":
        fewer = KeptPictures(self._folder)
        for time in filter(self.__contains__, times):
            fewer.add(time, self[time])
        return fewer

    @cached_property
    def _file(self) -> int:
        file = TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file.fileno()
