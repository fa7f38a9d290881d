import pytest
import torch

from reelgraph.errors import ModelError
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.models.roles import Models
from reelgraph.models.torch import runtime
from reelgraph.models.torch.batching import ROWS_BEFORE_COMPILING
from reelgraph.models.torch.runtime import choose_device
from reelgraph.settings import Settings
from tests.models.test_transcriber import assert_hears


@pytest.mark.parametrize(
    ("cuda", "mps", "best"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_auto_takes_the_best_device_there_is(monkeypatch, cuda, mps, best):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(runtime, "_runs_on_cuda", lambda: True)
    assert choose_device("auto") == best


def test_a_device_that_is_asked_for_is_never_swapped_for_another(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(ModelError, match="no cuda device"):
        choose_device("cuda")


@pytest.fixture(scope="module")
def gpu():
    if choose_device("auto") == "cpu":
        pytest.skip("needs a GPU")
    return Models(Settings.load())


def starts(captions):
    """Half precision may end a caption otherwise."""
    return [caption.split()[:3] for caption in captions]


@pytest.mark.gpu
def test_the_gpu_sees_and_parses_as_the_cpu_does(gpu, reference, pictures, questions):
    captions = gpu.captioner.caption(questions)
    assert starts(captions) == starts(reference.captioner.caption(questions))
    assert parse_captions(captions, gpu.parser) == parse_captions(captions, reference.parser)
    ours, theirs = (models.image_encoder.encode_pictures(pictures) for models in (gpu, reference))
    assert (ours * theirs).sum(1).min() > 0.999


@pytest.mark.gpu
def test_compiled_decoding_agrees_with_the_cpu(gpu, reference, questions):
    if not gpu.captioner._generator.compiling:
        pytest.skip("needs CUDA")
    for model in (gpu.captioner, gpu.decoder):
        model._generator._rows = ROWS_BEFORE_COMPILING
    wanted = starts(reference.captioner.caption(questions))
    for thing in ("horse", "bicycle", "wave", "train"):  # the third is the first to be replayed
        assert starts(gpu.captioner.caption(questions)) == wanted
        briefs = [f"a man | riding | a {thing}", f"a dog | near | a {thing}"]
        assert gpu.decoder.generate(briefs, 48) == reference.decoder.generate(briefs, 48)
    assert gpu.captioner._generator.compiling
    assert gpu.decoder._generator.compiling


@pytest.mark.gpu
def test_the_gpu_hears_what_is_said(gpu):
    assert_hears(gpu.transcriber)
