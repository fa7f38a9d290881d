"""Models take turns, and what one has let go of returns to the system."""

import sys
import weakref

import psutil
import pytest
from PIL import Image

from reelgraph.models import memory
from reelgraph.models.roles import Models
from reelgraph.settings import Settings


def test_a_long_video_lets_go_of_the_large_models_that_its_stage_does_not_need():
    models = Models(Settings.load())
    reader = weakref.ref(models.text_reader)
    models.make_room(20, "captioner")
    models.make_room(600, "text_reader")
    assert reader() is models.text_reader
    models.make_room(600, "captioner")
    assert reader() is None
    assert models.text_reader.find(Image.new("RGB", (64, 64))) == []


def test_the_transcribers_weights_do_not_stay_in_its_librarys_cache(monkeypatch):
    models, loaded = Models(Settings.load(transcriber="openai/whisper-tiny", device="cpu")), []
    whisper = models.transcriber._whisper.model
    monkeypatch.setattr(
        "ctranslate2.clear_cpu_allocator_cache", lambda: loaded.append(whisper.model_is_loaded)
    )
    models.make_room(20, "detector")
    assert loaded == [False]


@pytest.mark.skipif(sys.platform != "linux", reason="asks Linux what is held")
def test_a_mapped_file_is_let_go_of_and_read_again(tmp_path):
    def held():
        return sum(m.rss for m in psutil.Process().memory_maps() if m.path == str(file))

    (file := tmp_path / "weights").write_bytes(weights := bytes(range(256)) * 4096)
    pages = memory.mapped(file)
    assert (pages[:], held()) == (weights, len(weights))
    memory.give_back(collect=False)
    assert held() == 0
    assert pages[:] == weights
