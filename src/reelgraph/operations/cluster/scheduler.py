"""Handing videos to workers, and replacing a worker that dies.

A retry is safe because a version is stored in one transaction, and a stored one is not made again.
"""

import logging
import math
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from reelgraph.errors import ReelgraphError, one_line
from reelgraph.operations.cluster.nodes import Place
from reelgraph.operations.cluster.worker import Worker
from reelgraph.operations.ingest.outcomes import failure
from reelgraph.results import Ingested
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_TRIES = 3
_LARGEST_SHARE = 16
_PATIENCE_SECONDS = 60


@dataclass
class _Running:
    place: Place
    actor: Any
    false_starts: int
    files: deque[tuple[int, Path]] = field(default_factory=deque)


class Scheduler:
    def __init__(self, places: Sequence[Place], settings: Settings, token: Path) -> None:
        self._chosen = {n: getattr(settings, n) for n in {"home", *settings.model_fields_set}}
        self._token = token
        self._waiting: deque[tuple[int, Path]] = deque()
        self._deaths: Counter[int] = Counter()
        self._idle: list[_Running] = []
        self._busy: dict[Any, _Running] = {}
        """By the answer that is awaited. One with no files is starting."""
        self._obstacle = ""
        for place in places:
            self._start(place)

    def share(self, files: dict[int, Path]) -> Iterator[tuple[int, Ingested]]:
        """Each file's number with its outcome, as they finish."""
        self._waiting.extend(files.items())
        while self._waiting or self._working():
            self._assign()
            if not self._busy:
                while self._waiting:
                    at, path = self._waiting.popleft()
                    yield at, failure(path.name, ReelgraphError(self._obstacle))
            elif answers := ray.wait([*self._busy], timeout=_PATIENCE_SECONDS)[0]:
                yield from self._receive(answers[0])
            elif not self._working():
                log.warning("Still waiting for Ray to start a worker. Is the cluster busy?")

    def close(self) -> None:
        for worker in (*self._idle, *self._busy.values()):
            ray.kill(worker.actor)

    def _working(self) -> bool:
        return any(worker.files for worker in self._busy.values())

    def _start(self, place: Place, false_starts: int = 0) -> None:
        where = NodeAffinitySchedulingStrategy(place.node, soft=False)
        kind = ray.remote(num_cpus=place.cpus, num_gpus=place.gpus, scheduling_strategy=where)
        actor = kind(Worker).remote(self._chosen)
        self._busy[actor.obstacle.remote(self._token)] = _Running(place, actor, false_starts)

    def _assign(self) -> None:
        """Shares shrink towards the end, so that all finish together."""
        while self._idle and self._waiting:
            share = math.ceil(len(self._waiting) / (len(self._idle) + len(self._busy)) / 2)
            worker = self._idle.pop()
            worker.files.extend(self._waiting.popleft() for _ in range(min(share, _LARGEST_SHARE)))
            self._go_on(worker)

    def _go_on(self, worker: _Running) -> None:
        if worker.files:
            self._busy[worker.actor.ingest_first.remote([path for _, path in worker.files])] = (
                worker
            )
        else:
            self._idle.append(worker)

    def _receive(self, answer: Any) -> Iterator[tuple[int, Ingested]]:
        worker = self._busy.pop(answer)
        try:
            said = ray.get(answer)
        except ray.exceptions.RayError as error:
            yield from self._replace(worker, one_line(getattr(error, "cause", None) or error))
            return
        if worker.files:
            outcome, warnings = said
            for warning in warnings:
                log.warning("%s", warning)
            at, _ = worker.files.popleft()
            self._go_on(worker)
            yield at, outcome
        elif said:
            ray.kill(worker.actor)
            self._give_up(said)
        else:
            self._go_on(worker)

    def _replace(self, worker: _Running, cause: str) -> Iterator[tuple[int, Ingested]]:
        ray.kill(worker.actor)
        false_starts = 0 if worker.files else worker.false_starts + 1
        if false_starts < _TRIES:
            self._start(worker.place, false_starts)
        else:
            self._give_up(
                f"Ray cannot start a worker: {cause}. Is its machine up, with Reelgraph on it?"
            )
        if worker.files:
            at, path = worker.files[0]
            self._deaths[at] += 1
            if self._deaths[at] < _TRIES:
                log.warning("%s: its worker was lost, so another goes on with it.", path.name)
            else:
                worker.files.popleft()
                yield (
                    at,
                    failure(path.name, ReelgraphError(f"{_TRIES} workers died on it: {cause}.")),
                )
            self._waiting.extendleft(reversed(worker.files))

    def _give_up(self, obstacle: str) -> None:
        if obstacle != self._obstacle:
            log.warning("A worker is left out. %s", obstacle)
        self._obstacle = obstacle
