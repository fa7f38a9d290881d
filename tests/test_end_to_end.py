"""Real footage through every real model and the real database."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from reelgraph.models.footage import footage

ROOT = Path(__file__).parent.parent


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


def test_another_clip_gets_another_caption_with_no_network(command, library):
    library.prepare()
    clip = footage("bigbuckbunny.mp4")
    text = command("caption", clip, "--frames", 3, HF_HUB_OFFLINE="1").stdout
    assert re.search("grass|field|meadow|rabbit|bunny|cartoon", text)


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
