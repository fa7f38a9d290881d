"""Keeping a stream recorded, by a new process for each connection.

A thread would wait for the interpreter's lock at each packet while a video is being ingested.
"""

import fcntl
import json
import logging
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, Self

from reelgraph.errors import InputError, explained
from reelgraph.ingest.stream.address import Address
from reelgraph.ingest.stream.segment_files import release_segments

log = logging.getLogger(__name__)

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 10
_CLOSING_SECONDS = 15
"""Longer than a connection waits for a silent stream."""


class Report(NamedTuple):
    state: Literal["recording", "lost", "refused"]
    reason: str = ""


class Recorder:
    """Writes segments into a folder while it is entered, and reconnects as often as it takes."""

    def __init__(self, address: Address, folder: Path, seconds: float) -> None:
        self._address, self._folder, self._seconds = address, folder, seconds
        self._thread = threading.Thread(target=self._keep_recording, daemon=True)
        self._closed, self._starting = threading.Event(), threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._last: Report | None = None
        self._has_recorded = False
        self._refusal: str | None = None

    def __enter__(self) -> Self:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._lock = (self._folder / ".lock").open("w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._lock.close()
            raise InputError(
                f"Another command is recording {self._folder.name}. Stop it, or give this stream "
                "another name."
            ) from None
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            with self._starting:
                self._closed.set()
            if (process := self._process) and process.stdin:
                with suppress(BrokenPipeError):
                    process.stdin.close()
                recording = self._last and self._last.state == "recording"
                self._thread.join(_CLOSING_SECONDS if recording else 0)
                process.kill()
            self._thread.join()

    def check(self) -> None:
        """Raise if the address turned out to be one that trying again cannot mend."""
        if self._refusal:
            raise InputError(f"Cannot record {self._address.host}: {self._refusal}.")

    def _keep_recording(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            try:
                release_segments(self._folder)  # those of a process that was killed
                end = self._connect()
                release_segments(self._folder)
            except OSError as error:
                end = Report("lost", explained(error).rstrip("."))
            if self._closed.is_set():
                return
            if end.state == "refused" and not self._has_recorded:
                self._refusal = end.reason
                return
            if end != self._last:
                host, pause = self._address.host, _FIRST_PAUSE
                log.warning("Not recording %s: %s. Trying again until it works.", host, end.reason)
            self._last = end
            if self._closed.wait(pause):
                return
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _connect(self) -> Report:
        """Record until the connection ends, and say why it did."""
        end = Report("lost", "the recording process died")
        orders = {"url": self._address.url, "folder": str(self._folder), "seconds": self._seconds}
        with self._starting:
            if self._closed.is_set():
                return end
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-m", "reelgraph.ingest.stream.connection"],
                bufsize=0,
                stdin=subprocess.PIPE,  # for the address, since any user can read a command line
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=[self._lock.fileno()],  # it may outlive us, to finish its segment
                start_new_session=True,  # so that Ctrl-C does not cut that short
            )
            assert process.stdin
            process.stdin.write(json.dumps(orders).encode() + b"\n")
        with process:
            for line in process.stdout or ():
                if (report := Report(*json.loads(line))).state == "recording":
                    self._last, self._has_recorded = report, True
                    log.info("Recording %s into %s", self._address.host, self._folder)
                else:
                    end = report
        return end
