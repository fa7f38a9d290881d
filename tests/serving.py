"""`reelgraph serve` in a process of its own, on a free port."""

import os
import re
import subprocess
import sys
import time

import httpx2


class Served:
    def __init__(self, log, *arguments, **settings):
        self._log, self._arguments = log, arguments
        self._variables = {
            (name if name.startswith("neo4j") else f"reelgraph_{name}").upper(): str(value)
            for name, value in settings.items()
        }

    def __enter__(self):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "reelgraph", "serve", "--port", "0", *self._arguments],
                env=os.environ | self._variables,
                stderr=log,
            )
        found = until(
            lambda: re.search(r"Serving on \S+:(\d+)", self._log.read_text()) or self.process.poll()
        )
        assert self.process.poll() is None, self._log.read_text()
        self.url = f"http://127.0.0.1:{found[1]}"
        self.client = httpx2.Client(base_url=f"{self.url}/api/v1", timeout=120)
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.terminate()
        self.process.wait()
        assert "Traceback" not in self._log.read_text(), self._log.read_text()

    def upload(self, path, name=None):
        return self.client.post("/videos", files={"file": (name or path.name, path.read_bytes())})

    def job(self, answer, *statuses):
        """The job that an answer names, once it has one of the statuses or has ended."""

        def reached():
            job = self.client.get(f"/jobs/{answer.json()['job']}").json()
            return job["status"] in (*statuses, "done", "failed", "cancelled") and job

        return until(reached)


def until(condition):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found
