"""The program that records one connection to a stream, for `Recorder`.

It reads a line of JSON with its orders, and stops when its input closes. It prints a `Report` when
the recording begins, and one when it ends. No error is quoted, since FFmpeg's hold the address.
"""

import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

import av

from reelgraph.errors import InputError
from reelgraph.ingest.stream.recorder import Report
from reelgraph.ingest.stream.segments import record

_OPEN_SECONDS, _SILENT_SECONDS = 30, 10
_OPTIONS = {
    "rtsp_flags": "prefer_tcp",  # which loses no packets
    "protocol_whitelist": "http,https,httpproxy,tcp,tls,rtp,udp,crypto",  # and so no local file
}


def main() -> None:
    orders, stop = json.loads(sys.stdin.readline()), threading.Event()

    def wait_for_stop() -> None:
        os.read(0, 1)  # a thread that waits in sys.stdin would make Python abort as it exits
        stop.set()

    threading.Thread(target=wait_for_stop, daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    try:
        _connect(orders["url"], Path(orders["folder"]), orders["seconds"], stop)
        _tell(Report("lost", "the stream ended"))
    except InputError as error:
        _tell(Report("refused", str(error)))
    except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
        _tell(Report("refused", "it refused the login. Check the user and the password"))
    except av.ExitError:
        _tell(Report("lost", "it does not answer"))
    except Exception as error:
        _tell(Report("lost", getattr(error, "strerror", None) or type(error).__name__))


def _connect(url: str, folder: Path, seconds: float, stop: threading.Event) -> None:
    asked, timeout = time.time(), (_OPEN_SECONDS, _SILENT_SECONDS)
    with av.open(
        url, "r", container_options=_OPTIONS, timeout=timeout, metadata_errors="replace"
    ) as source:
        still = source.format.name.endswith(("_pipe", "image2"))
        if source.size and (source.duration or still):  # it would be recorded over and over
            raise InputError("it is a file, not a live stream. Download it, and ingest that")
        for number, _ in enumerate(record(source, folder, seconds, asked, stop.is_set)):
            if number == 0:
                _tell(Report("recording"))


def _tell(report: Report) -> None:
    print(json.dumps(report), flush=True)


if __name__ == "__main__":
    main()
