"""`ingest --ray`, on a real cluster of two nodes on this machine."""

import json
import os
import shutil
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from reelgraph import SettingsError
from reelgraph.models.footage import footage
from reelgraph.settings import Settings
from tests.clips import write_clip
from tests.invariants import check_and_empty
from tests.mock_server import HANG, chat
from tests.serving import until

# Read as Ray is imported: it keeps to loopback, and reports to nobody.
os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}

_EVERYTHING = """
MATCH (a)-[edge]->(b)
RETURN labels(a) AS from,
       a {.*, created_at: null, added_at: null, recorded_at: toString(a.recorded_at)} AS a,
       type(edge) AS type, properties(edge) AS edge, b {.*, created_at: null} AS b"""


@pytest.fixture(scope="module")
def address():
    from ray.cluster_utils import Cluster

    small = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 10**8}
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        # Even when hidden, the dashboard asks the clouds' metadata addresses where it is.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        patch.setenv("RAY_TMPDIR", folder)  # so that no other cluster here is found or forgotten
        cluster = Cluster(shutdown_at_exit=False)
        try:
            cluster.add_node(**small, include_dashboard=False)
            cluster.add_node(**small)
            yield cluster.address
        finally:
            cluster.shutdown()


@pytest.fixture
def on_ray(command, address, remote):
    def run(*arguments, status=0, mock=True):
        variables = {f"REELGRAPH_{name.upper()}": value for name, value in remote.items() if mock}
        result = command(
            "ingest", *arguments, "--ray", address, "--json", status=status, **variables
        )
        return json.loads(result.stdout), result.stderr

    return run


def workers_at(server):
    """The cluster's workers that are waiting for this server's answer."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            ports = [each.raddr.port for each in process.net_connections("tcp") if each.raddr]
            if server.server_port in ports:
                found.append(process)
    return found


def graph(database):
    def rounded(text):
        return round(float(text), 3)

    rows = json.loads(json.dumps(database.read(_EVERYTHING)), parse_float=rounded)
    for node in (row[end] for row in rows for end in "ab"):
        node.pop("meaning", None)  # its last digit depends on the batch
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def test_the_graphs_equal_one_processs(on_ray, library, database, home, tmp_path):
    for name in ("bikes.mp4", "carphone_pristine.mp4", "carphone_distorted.mp4"):
        shutil.copy(footage(name), tmp_path)
    shutil.copy(footage("bikes.mp4"), tmp_path / "bikes2.mp4")
    (tmp_path / "broken.mp4").write_text("no video")
    alone = [vars(outcome) for outcome in library.ingest(tmp_path, frames=2)]
    expected = graph(database)
    check_and_empty(database, home)

    outcomes, _ = on_ray(tmp_path, "--frames", 2, status=1, mock=False)
    assert [each["status"] for each in outcomes[:3]] == ["ingested", "unchanged", "failed"]
    assert (outcomes, graph(database)) == (alone, expected)


def test_a_killed_worker_loses_and_duplicates_nothing(on_ray, server, library, folder):
    recorded = "2025-07-01T22:00:00Z"
    write_clip(
        folder / "0.mp4", tune=lambda own: own.container.metadata.update(creation_time=recorded)
    )
    server.script = [chat("A dog.")] * 9 + [HANG] * 2
    with ThreadPoolExecutor() as pool:
        running = pool.submit(on_ray, folder)
        until(lambda: len(server.requests) == 11 or running.done())
        one, other = workers_at(server)
        one.kill()
        until(lambda: len(server.requests) > 11)
        other.kill()
        outcomes, said = running.result()
    assert [(o["name"], o["status"]) for o in outcomes] == [
        (f"{n}.mp4", "ingested") for n in range(6)
    ]
    assert [[v.frames for v in library.versions(o["video"])] for o in outcomes] == [[4]] * 6
    assert (len(server.requests), said.count("its worker was lost")) == (24 + 2, 2)
    assert [video.name for video in library.list(since=recorded, until=recorded)] == ["0.mp4"]


def test_a_video_that_kills_every_worker_fails_alone(on_ray, server, folder):
    server.script = [HANG] * 3
    shutil.copy(folder / "0.mp4", folder / "copy.mp4")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(on_ray, folder / "0.mp4", folder / "copy.mp4", status=1)
        for count in (1, 2, 3):
            until(lambda count=count: len(server.requests) == count or running.done())
            workers_at(server)[0].kill()
        (doomed, after), _ = running.result()
    assert doomed["error"].startswith("0.mp4: 3 workers died on it")
    assert after["status"] == "ingested"


def test_a_worker_that_cannot_see_the_library_says_so(tmp_path, monkeypatch):
    from reelgraph.operations.cluster.worker import Worker

    monkeypatch.setattr("logging.Logger.addHandler", lambda *_: None)
    assert "Mount it at that path" in Worker({"home": tmp_path}).obstacle(tmp_path / "token")


def test_a_wrong_address_is_refused_at_once(library, folder):
    for address in ("", "local", "ray://127.0.0.1:1", "127.0.0.1"):
        with pytest.raises(SettingsError, match="Give the HOST:PORT"):
            library.ingest(folder, ray=address)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SettingsError, match="Cannot join the Ray cluster"):
            library.ingest(folder, ray=f"127.0.0.1:{deaf.getsockname()[1]}")


def test_workers_follow_gpus_or_else_cores_and_memory():
    from reelgraph.operations.cluster.nodes import shared_out

    def places(device, **offers):
        nodes = [{"NodeID": name, "Resources": offer} for name, offer in offers.items()]
        return [(p.node, p.cpus, p.gpus) for p in shared_out(nodes, Settings(device=device))]

    laptop, server = {"CPU": 8, "memory": 6e9}, {"CPU": 2, "GPU": 2, "memory": 64e9}
    assert places("auto", a=laptop, head={"memory": 1e9}) == [("a", 4, 0)] * 2
    assert places("auto", a=laptop, b=server) == [("b", 1, 1)] * 2
    assert places("cpu", b=server) == [("b", 1, 0)] * 2
    assert places("cuda", a=laptop) == []
