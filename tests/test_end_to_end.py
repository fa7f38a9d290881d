"""Real footage through every real model and the real database."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from reelgraph.models.footage import footage

ROOT = Path(__file__).parent.parent
PEOPLE = r"\b(m[ae]n|wom[ae]n|person|people|someone|boy|girl|child|children|kid|guy|lady)s?\b"
NETWORK_GUARD = """
import os, sys

def guard(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        address = arguments[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        address = arguments[:2]
    else:
        return
    if address[:2] not in (("127.0.0.1", {port}), ("localhost", {port})):
        print("The network was used:", address, file=sys.stderr, flush=True)
        os._exit(99)  # an exception could be caught, and the attempt go unnoticed

sys.addaudithook(guard)
"""


def test_the_demo_captions_audits_and_queries(command, library):
    output = command("demo").stdout
    (video,) = library.list()
    caption = library.caption(video.video)
    assert caption.text in output
    assert re.search(r"^A man\b.*\b(suit|car|camera)\b", caption.text)
    man = next(citation for citation in caption.citations if citation.name == "man")
    (audit,) = library.audit(video.video, man.entity)
    assert [frame.time for frame in audit.frames] == man.times
    assert all("man" in frame.caption and frame.caption in output for frame in audit.frames)
    assert re.search(r"subject +predicate +object +frames\nman ", output)


@pytest.fixture
def no_network(library, tmp_path):
    """Variables under which Python exits rather than reach anything but the library's Neo4j."""
    port = urlsplit(library.db_status().uri).port
    (tmp_path / "sitecustomize.py").write_text(NETWORK_GUARD.format(port=port))
    path = filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])
    return {"PYTHONPATH": os.pathsep.join(path), "HF_HUB_OFFLINE": "0"}


def test_the_guard_stops_a_command_that_uses_the_network(command, library, no_network, server):
    remote = ("--frames", 1, "--captioner-url", server.url)
    stopped = command("caption", footage("bikes.mp4"), *remote, status=99, **no_network)
    assert str(server.server_port) in stopped.stderr
    assert server.requests == []
    library.prune()  # the stopped run left a thumbnail


def test_another_clip_gets_another_caption_with_no_network(
    command, library, import_captions, no_network
):
    library.prepare()
    import_captions("other.mp4", "a man in a suit is driving a car")
    library.caption("other.mp4")  # a stored caption that the next must not be mistaken for
    clip = footage("bigbuckbunny.mp4")
    caption = json.loads(command("caption", clip, "--json", **no_network).stdout)

    # Processors differ on the cartoon rabbit's species, but scenery alone is no caption of it.
    assert re.search(r"\b(rabbit|bunny|bunnies|panda|bear|animal|creature)s?\b", caption["text"])
    assert not re.search(PEOPLE, caption["text"], re.IGNORECASE)

    shown = library.show(clip)
    said = {frame.time: frame.caption.lower() for frame in shown.frames}
    citations = caption["citations"]
    assert caption["video"] == shown.video
    assert {each["entity"] for each in citations} <= {entity.id for entity in shown.entities}
    assert {time for each in citations for time in each["times"]} <= said.keys()
    assert any(
        caption["text"][each["start"] : each["end"]].lower() in said[time]
        for each in citations
        for time in each["times"]
    )


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=tmp_path, check=True
    )
    (wheel,) = (tmp_path / "dist").iterdir()
    source = [path for path in (tmp_path / "src").rglob("*") if path.is_file()]
    packed = set(zipfile.ZipFile(wheel).namelist())
    assert {path.relative_to(tmp_path / "src").as_posix() for path in source} <= packed
    assert "reelgraph/models/weights/decoder/adapter_model.safetensors" in packed
