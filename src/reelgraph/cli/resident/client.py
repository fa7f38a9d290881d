"""A command's side: finding or starting the resident, and passing on what it says."""

import json
import logging
import os
import secrets
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import psutil

from reelgraph import errors
from reelgraph.cli.resident.record import HOST, KEY_VARIABLE, Record, circumstances
from reelgraph.graphstore.server.detaching import detach
from reelgraph.results import Progress
from reelgraph.settings import Settings

log = logging.getLogger(__name__)


def is_allowed(settings: Settings) -> bool:
    """With a server of the user's own, a library may have no folder to keep the record in."""
    return bool(settings.resident_minutes) and os.access(settings.home, os.W_OK)


def printout(
    arguments: Mapping[str, Any],
    options: Mapping[str, Any],
    settings: Settings,
    progress: Progress,
) -> str:
    """What a search with these arguments prints. `options` are those that gave the settings."""
    wanted, output = circumstances(settings), settings.resident.with_suffix(".log")
    record = Record.read(settings.resident)
    if record and record.circumstances == wanted and record.is_running():
        with suppress(ConnectionError):  # it was just leaving
            return _asked(record, arguments, progress)
    # The socket listens before the process has started, so there is nothing to wait for.
    with socket.create_server((HOST, 0)) as listener:
        given = json.dumps([listener.fileno(), options], default=str)
        command = [sys.executable, "-P", "-m", f"{__package__}.server", given]
        port, key = listener.getsockname()[1], secrets.token_hex(20)
        variables = os.environ | {KEY_VARIABLE: key}
        pid = detach(command, output, env=variables, pass_fds=[listener.fileno()])
    record = Record(pid, psutil.Process(pid).create_time(), port, key, wanted)
    record.write(settings.resident)
    try:
        return _asked(record, arguments, progress)
    except ConnectionError:
        raise errors.ModelError(
            f"The process that searches ended without an answer. Its output is in {output}. "
            "To search without it, set resident_minutes to 0."
        ) from None


def _asked(record: Record, arguments: Mapping[str, Any], progress: Progress) -> str:
    request = json.dumps({"folder": os.getcwd(), "arguments": arguments})
    with socket.create_connection((HOST, record.port)) as line, line.makefile("rb") as messages:
        line.sendall(f"{record.key} {request}\n".encode())
        for message in messages:
            match json.loads(message):
                case "progress", label, done, total:
                    progress(label, done, total)
                case "log", level, text:
                    log.log(level, "%s", text)
                case "error", kind, text:
                    raise getattr(errors, kind, errors.ReelgraphError)(text)
                case "printout", text:
                    return str(text)
    raise ConnectionResetError
