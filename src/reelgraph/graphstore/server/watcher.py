"""A small process beside each local server.

It stops the server once nobody has used it for a while, and restarts it to end a runaway query.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import Timeout

from reelgraph.graphstore.server.process import LocalServer, end, is_alive
from reelgraph.graphstore.server.runaways import Runaways

_POLL_SECONDS = 1


def watch(server: LocalServer) -> None:
    """Return when the server has stopped, for whatever reason."""
    # The command that started this process may hold the lock for a moment, to test it.
    with suppress(Timeout), server.watcher_lock.acquire(timeout=1):
        process, runaways = server.process(), None
        while process:
            if runaways is None or runaways.process is not process:
                runaways = Runaways(server, process)
            time.sleep(_POLL_SECONDS)
            if server.is_deleted():
                end(process, gently=False)  # a clean stop could write into a new library there
                return
            stuck = runaways.need_restart()
            # Taking the lock writes a file, which would get in the way of deleting the library.
            if is_alive(process) and not stuck and not _idle(server, process):
                continue
            with server.lock:
                if not is_alive(process):
                    process = server.process()  # it may have been started again since
                elif stuck:
                    process = server.restart(process)
                elif _idle(server, process):
                    end(process)
                    process = None
                if process is None:
                    # Under the server's lock, so that the next start sees that it needs a watcher.
                    server.watcher_lock.release()


def _has_clients(process: psutil.Process) -> bool:
    """A long ingestion counts as use, and so does a user's own driver or browser."""
    with suppress(psutil.NoSuchProcess):
        return any(c.status == psutil.CONN_ESTABLISHED for c in process.net_connections("tcp"))
    return False


def _idle(server: LocalServer, process: psutil.Process) -> bool:
    with suppress(FileNotFoundError):  # the library is being deleted
        if _has_clients(process):
            os.utime(server.last_use)
            return False
        minutes = float(server.last_use.read_text(encoding="utf-8") or "inf")
        return time.time() - server.last_use.stat().st_mtime > minutes * 60
    return False


if __name__ == "__main__":
    watch(LocalServer(Path(sys.argv[1])))
