"""Joining a Ray cluster, and how many workers each of its machines gets."""

import logging
import os
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import ray

from reelgraph.errors import SettingsError, one_line
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_WORKER_BYTES = 2.5e9
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Place:
    """What one worker is given."""

    node: str
    cpus: int
    gpus: int


@contextmanager
def connected(address: str) -> Iterator[None]:
    """A program that has already joined a cluster keeps its connection."""
    head = re.fullmatch(r"\[?([\w.:-]+?)\]?:(\d{1,5})", address)
    if not (head or address == "auto"):
        raise SettingsError(
            f"Cannot use {address!r} as a Ray address. Give the HOST:PORT that "
            "`ray start --head` printed, or auto."
        )
    if ray.is_initialized():
        yield
        return
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        if head:  # Ray itself would go on trying for many minutes
            socket.create_connection((head[1], int(head[2])), _CONNECT_SECONDS).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise SettingsError(
            f"Cannot join the Ray cluster at {address}: {one_line(error)}. "
            "Check that it runs, that this machine is one of its nodes, and that it has the "
            "cluster's token in ~/.ray/auth_token or RAY_AUTH_TOKEN_PATH."
        ) from error
    try:
        yield
    finally:
        ray.shutdown()


def places(settings: Settings) -> list[Place]:
    nodes = [node for node in ray.nodes() if node["Alive"]]
    if not settings.neo4j_uri:
        own = ray.get_runtime_context().get_node_id()
        (here,) = (node["NodeManagerAddress"] for node in nodes if node["NodeID"] == own)
        if any(node["NodeManagerAddress"] != here for node in nodes):
            log.warning(
                "Only this machine can reach the built-in database, so no other is used. "
                "Set NEO4J_URI to a server that all can reach."
            )
        nodes = [node for node in nodes if node["NodeManagerAddress"] == here]
    if found := shared_out(nodes, settings):
        return found
    raise SettingsError(f"Cannot use ray: no machine offers a worker the {settings.device} device.")


def shared_out(nodes: list[dict[str, Any]], settings: Settings) -> list[Place]:
    """A worker for each GPU if there are any, or else for each core as far as memory goes."""
    offers = {node["NodeID"]: node["Resources"] for node in nodes}
    any_gpu = any("GPU" in offer for offer in offers.values())
    gpus = settings.device == "cuda" or (settings.device == "auto" and any_gpu)
    found = []
    for node, offer in offers.items():
        cpus = int(offer.get("CPU", 0))
        fitting = max(1, offer.get("memory", 0) // _WORKER_BYTES)
        count = int(offer.get("GPU", 0) if gpus else min(cpus, fitting))
        found += [Place(node, cpus // count, int(gpus)) for _ in range(count)]
    return found
