"""Progress on standard error: bars on a terminal, and an occasional line in a log."""

import sys
import time
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from reelgraph.cli.output import harmless

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_LOG_SECONDS = 10


@dataclass
class _Task:
    id: "TaskID"
    started: float
    logged: float


class ProgressBars:
    """A `reelgraph.results.Progress`. Rich is imported only once there is work to show."""

    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._tasks: dict[str, _Task] = {}

    def __call__(self, label: str, done: int, total: int) -> None:
        if done >= total:
            self._finish(label)
            return
        bars = self._bars = self._bars or _new_bars()
        now = time.monotonic()
        if label not in self._tasks:
            self._tasks[label] = _Task(bars.add_task(harmless(label), left=""), now, now)
        task = self._tasks[label]
        # Rich's own estimate waits for a second batch, which a short video never has.
        seconds = round((now - task.started) * (total - done) / done) if done else None
        left = "" if seconds is None else f"{timedelta(seconds=seconds)} left"
        bars.update(task.id, completed=done, total=total, left=left)
        if not bars.console.is_terminal and now - task.logged > _LOG_SECONDS:
            task.logged = now
            print(f"{harmless(label)}: {done / total:.0%}, {left}", file=sys.stderr, flush=True)

    def _finish(self, label: str) -> None:
        if self._bars and label in self._tasks:
            self._bars.remove_task(self._tasks.pop(label).id)
        if not self._tasks:
            self.close()

    def close(self) -> None:
        if self._bars and self._bars.console.is_terminal:
            self._bars.stop()
        self._bars = None


def _new_bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[left]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    if bars.console.is_terminal:
        bars.start()
    return bars
