"""The GPU's code, run on the CPU as far as it goes. test_devices.py runs it on a GPU."""

import pytest
import torch
from transformers import CompileConfig

from reelgraph.errors import ModelError
from reelgraph.models.torch import runtime
from reelgraph.models.torch.batching import ROWS_BEFORE_COMPILING, AdaptiveBatcher, Generator
from reelgraph.models.torch.runtime import using

BRIEFS = ["a man | riding | a horse", "a dog | in | a park; dog | chasing | a ball", "a cat"]


ERRORS = [
    torch.OutOfMemoryError("CUDA out of memory."),
    RuntimeError("MPS backend out of memory"),
    RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    RuntimeError("cuDNN error: CUDNN_STATUS_ALLOC_FAILED"),
]


def fitting(most, tried, error=ERRORS[0]):
    def run(batch):
        tried.append(len(batch))
        if len(batch) > most:
            raise error
        return [-item for item in batch]

    return run


@pytest.mark.parametrize("error", ERRORS)
def test_a_batch_halves_until_it_fits_and_stays_so(error, caplog):
    batches, tried = AdaptiveBatcher("the model", 64), []
    assert batches.map(fitting(3, tried, error), range(10)) == [-item for item in range(10)]
    assert batches.map(fitting(3, tried, error), range(3)) == [0, -1, -2]
    assert tried == [10, 5, 2, 2, 2, 2, 2, 2, 1]
    assert "the model ran out of memory, so it takes 2 at once" in caplog.text


@pytest.mark.parametrize("error", ERRORS)
def test_a_model_too_large_for_any_gpu_is_sent_to_the_cpu(error):
    with pytest.raises(ModelError, match="Set the device to cpu"), using("the model"):
        fitting(0, [], error)([1])


def test_what_never_fits_fails_and_other_faults_are_not_retried():
    with pytest.raises(torch.OutOfMemoryError):
        AdaptiveBatcher("the model", 4).map(fitting(0, tried := []), range(4))
    assert tried == [4, 2, 1]
    with pytest.raises(RuntimeError, match="size of tensor"):
        AdaptiveBatcher("the model", 4).map(lambda _: torch.ones(2) + torch.ones(3), range(4))


def in_a_long_job(model, backend):
    generator = Generator("the model", model._model, 4, model._generator._cache_tokens)
    generator.compiling = CompileConfig(dynamic=False, backend=backend, mode=None)
    generator.compiling._compile_all_devices = True
    generator._rows = ROWS_BEFORE_COMPILING
    return generator


@pytest.mark.parametrize("role", ["decoder", "captioner"])
def test_decoding_compiles_once_into_one_graph_and_says_the_same(reference, questions, role):
    def note(graph, _):
        graphs.append(graph)
        return graph.forward

    model, graphs = getattr(reference, role), []
    items = BRIEFS if role == "decoder" else questions[:2]
    generator = in_a_long_job(model, note)
    generator.size = len(items)
    plain = model._generator.generate(model._inputs, items, 4)
    assert generator.generate(model._inputs, items, 4) == plain
    cache = generator._cache
    assert generator.generate(model._inputs, items[-1:], 4) == plain[-1:]
    assert len(graphs) == 1
    assert generator._cache is cache
    assert cache.get_seq_length() > 0


def test_a_compiler_that_fails_is_reported_and_the_job_goes_on(reference, caplog):
    def lacking(*_):
        raise OSError("no C compiler")

    model = reference.decoder
    tokens = in_a_long_job(model, lacking).generate(model._inputs, BRIEFS, 8)
    assert tokens == model._generator.generate(model._inputs, BRIEFS, 8)
    assert "Cannot compile the model" in caplog.text


def test_a_card_that_torch_has_no_code_for_is_passed_over_with_a_warning(monkeypatch, caplog):
    def lacking(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lacking)
    monkeypatch.setattr(runtime, "_runs_on_cuda", runtime._runs_on_cuda.__wrapped__)
    assert runtime.choose_device("auto") != "cuda"
    assert "no kernel image" in caplog.text
    with pytest.raises(ModelError, match="no cuda device"):
        runtime.choose_device("cuda")
