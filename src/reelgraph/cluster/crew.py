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

from reelgraph.cluster.nodes import Place
from reelgraph.cluster.worker import Worker
from reelgraph.errors import ReelgraphError, one_line
from reelgraph.outcomes import failure
from reelgraph.results import Ingested
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_TRIES = 3
_LARGEST_HAND = 16
_PATIENCE_SECONDS = 60


@dataclass
class _Member:
    place: Place
    actor: Any
    false_starts: int
    hand: deque[tuple[int, Path]] = field(default_factory=deque)


class Crew:
    def __init__(self, places: Sequence[Place], settings: Settings, token: Path) -> None:
        self._chosen = {n: getattr(settings, n) for n in {"home", *settings.model_fields_set}}
        self._token = token
        self._waiting: deque[tuple[int, Path]] = deque()
        self._deaths: Counter[int] = Counter()
        self._idle: list[_Member] = []
        self._busy: dict[Any, _Member] = {}
        """By the answer that is awaited. One with an empty hand is starting."""
        self._obstacle = ""
        for place in places:
            self._start(place)

    def share(self, files: dict[int, Path]) -> Iterator[tuple[int, Ingested]]:
        """Each file's number with its outcome, as they finish."""
        self._waiting.extend(files.items())
        while self._waiting or self._working():
            self._deal()
            if not self._busy:
                while self._waiting:
                    at, path = self._waiting.popleft()
                    yield at, failure(path.name, ReelgraphError(self._obstacle))
            elif answers := ray.wait([*self._busy], timeout=_PATIENCE_SECONDS)[0]:
                yield from self._hear(answers[0])
            elif not self._working():
                log.warning("Still waiting for Ray to start a worker. Is the cluster busy?")

    def close(self) -> None:
        for member in (*self._idle, *self._busy.values()):
            ray.kill(member.actor)

    def _working(self) -> bool:
        return any(member.hand for member in self._busy.values())

    def _start(self, place: Place, false_starts: int = 0) -> None:
        where = NodeAffinitySchedulingStrategy(place.node, soft=False)
        kind = ray.remote(num_cpus=place.cpus, num_gpus=place.gpus, scheduling_strategy=where)
        actor = kind(Worker).remote(self._chosen)
        self._busy[actor.obstacle.remote(self._token)] = _Member(place, actor, false_starts)

    def _deal(self) -> None:
        """Hands shrink towards the end, so that all finish together."""
        while self._idle and self._waiting:
            share = math.ceil(len(self._waiting) / (len(self._idle) + len(self._busy)) / 2)
            member = self._idle.pop()
            member.hand.extend(self._waiting.popleft() for _ in range(min(share, _LARGEST_HAND)))
            self._go_on(member)

    def _go_on(self, member: _Member) -> None:
        if member.hand:
            self._busy[member.actor.ingest_first.remote([path for _, path in member.hand])] = member
        else:
            self._idle.append(member)

    def _hear(self, answer: Any) -> Iterator[tuple[int, Ingested]]:
        member = self._busy.pop(answer)
        try:
            said = ray.get(answer)
        except ray.exceptions.RayError as error:
            yield from self._replace(member, one_line(getattr(error, "cause", None) or error))
            return
        if member.hand:
            outcome, warnings = said
            for warning in warnings:
                log.warning("%s", warning)
            at, _ = member.hand.popleft()
            self._go_on(member)
            yield at, outcome
        elif said:
            ray.kill(member.actor)
            self._give_up(said)
        else:
            self._go_on(member)

    def _replace(self, member: _Member, cause: str) -> Iterator[tuple[int, Ingested]]:
        ray.kill(member.actor)
        false_starts = 0 if member.hand else member.false_starts + 1
        if false_starts < _TRIES:
            self._start(member.place, false_starts)
        else:
            self._give_up(
                f"Ray cannot start a worker: {cause}. Is its machine up, with Reelgraph on it?"
            )
        if member.hand:
            at, path = member.hand[0]
            self._deaths[at] += 1
            if self._deaths[at] < _TRIES:
                log.warning("%s: its worker was lost, so another goes on with it.", path.name)
            else:
                member.hand.popleft()
                yield (
                    at,
                    failure(path.name, ReelgraphError(f"{_TRIES} workers died on it: {cause}.")),
                )
            self._waiting.extendleft(reversed(member.hand))

    def _give_up(self, obstacle: str) -> None:
        if obstacle != self._obstacle:
            log.warning("A worker is left out. %s", obstacle)
        self._obstacle = obstacle
