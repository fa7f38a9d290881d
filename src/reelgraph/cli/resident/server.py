"""The resident's own side. It answers one command at a time, until it is idle or dismissed."""

import json
import logging
import os
import secrets
import socket
import sys
import time
from contextlib import chdir, suppress
from typing import Any

from reelgraph.cli.moments import found_and_told
from reelgraph.cli.resident.record import KEY_VARIABLE, Record
from reelgraph.cli.terminal import messages
from reelgraph.errors import ModelError, ReelgraphError, explained
from reelgraph.library import Library
from reelgraph.settings import Settings

_POLL_SECONDS, _REQUEST_SECONDS = 1, 5
_MOST_REQUEST_BYTES = 10**7


class _Relay(logging.Handler):
    """Sends what the library reports to the command that is waiting."""

    command: socket.socket | None = None

    def send(self, *message: object) -> None:
        if self.command:
            self.command.sendall(json.dumps(message).encode() + b"\n")

    def emit(self, record: logging.LogRecord) -> None:
        self.send("log", record.levelno, record.getMessage())

    def progress(self, label: str, done: int, total: int) -> None:
        self.send("progress", label, done, total)


class _Resident:
    def __init__(self, key: str, options: dict[str, Any]) -> None:
        self._key, self._relay = key, _Relay()
        self._settings = Settings.load(**options)
        self._library = Library(**options, progress=self._relay.progress)
        self._until = 0.0

    def serve(self, listener: socket.socket) -> None:
        """The command that started it is answered even if another has replaced its record."""
        listener.settimeout(_REQUEST_SECONDS)
        while True:
            with suppress(TimeoutError, ConnectionError), listener.accept()[0] as command:
                if request := self._request(command):
                    self._answer(request, command)
            listener.settimeout(_POLL_SECONDS)
            record = Record.read(self._settings.resident)
            if not (record and record.key == self._key):
                return
            if time.monotonic() > self._until:
                self._settings.resident.unlink(missing_ok=True)
                return

    def _request(self, command: socket.socket) -> Any:
        command.settimeout(_REQUEST_SECONDS)
        with command.makefile("rb") as lines:
            key, _, request = lines.readline(_MOST_REQUEST_BYTES).partition(b" ")
        command.settimeout(None)
        whole = secrets.compare_digest(key, self._key.encode()) and request.endswith(b"\n")
        return json.loads(request) if whole else None

    def _answer(self, request: Any, command: socket.socket) -> None:
        self._relay.command = command
        self._until = time.monotonic() + 60 * self._settings.resident_minutes
        try:
            # The library is closed each time, or its database would never be idle.
            with messages(self._relay), chdir(request["folder"]), self._library as library:
                _, text = found_and_told(library, **request["arguments"])
            self._relay.send("printout", text)
        except (ReelgraphError, OSError) as error:
            if isinstance(error, ModelError):  # its remedy may take a fresh start
                self._until = 0
            self._relay.send("error", type(error).__name__, explained(error))
        finally:
            self._relay.command = None


if __name__ == "__main__":
    descriptor, given = json.loads(sys.argv[1])
    resident = _Resident(os.environ.pop(KEY_VARIABLE), given)
    os.chdir("/")  # or the first command's drive could not be ejected
    with socket.socket(fileno=descriptor) as inherited:
        resident.serve(inherited)
