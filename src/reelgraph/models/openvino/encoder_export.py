"""Converts a sentence-transformers model to OpenVINO. Run as `python -m ... FOLDER OUT_FOLDER`.

It writes the network and the tokenizer, or else why it cannot. It brings in torch, so nothing
imports it.
"""

import os
import sys
from pathlib import Path
from typing import Any

os.environ["NNCF_CI"] = "1"  # read on import: NNCF then has a mock in place of its telemetry

import openvino as ov
import torch
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

from reelgraph.errors import one_line
from reelgraph.models.openvino.encoder import NETWORK, REFUSAL, TOKENIZER, sentence_vectors
from reelgraph.models.openvino.runtime import Network, compiled

_LARGE_VOCABULARY = 100_000
_TRIALS = ["dog", " A man, 2 HORSES.", "naïve 猫\tÉcole", "a list that goes on and on " * 100]
_LEAST_COSINE = 0.9995


class _Sentences(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.model({"input_ids": tokens, "attention_mask": mask})["sentence_embedding"]


def export(source: Path, target: Path) -> None:
    try:
        model = SentenceTransformer(str(source), device="cpu").float()
        network, tokenizer = _converted(model), _tokenizer(model)
        _check(network, tokenizer, model)
    except (MemoryError, OSError):
        raise
    except Exception as error:  # models that a user names can fail in any way at all
        (target / REFUSAL).write_text(one_line(error), encoding="utf-8")
    else:
        ov.save_model(network, target / NETWORK, compress_to_fp16=False)
        tokenizer.save(str(target / TOKENIZER), pretty=False)


def _converted(model: Any) -> ov.Model:
    """A large vocabulary is most of a model's weights, and is kept in 8 bits."""
    example = tuple(torch.ones(2, 8, dtype=torch.int64) for _ in range(2))
    any_size = {0: torch.export.Dim.AUTO, 1: torch.export.Dim.AUTO}
    with torch.no_grad():
        program = torch.export.export(
            _Sentences(model).eval(), example, dynamic_shapes=[any_size] * 2
        )
    network = ov.convert_model(program)
    network.reshape({0: [-1, -1], 1: [-1, -1]})
    if len(model.tokenizer) < _LARGE_VOCABULARY:
        return network
    import nncf

    return nncf.compress_weights(network, ignored_scope=nncf.IgnoredScope(types=["MatMul"]))


def _tokenizer(model: Any) -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
    tokenizer.enable_truncation(model.max_seq_length)
    tokenizer.no_padding()
    return tokenizer


def _check(network: ov.Model, tokenizer: Tokenizer, model: Any) -> None:
    """A model may do more to a text than its tokenizer and its network do, such as add a prompt."""
    tokens = [each.ids for each in tokenizer.encode_batch(_TRIALS)]
    ours, theirs = Network(compiled(network)), model.encode(_TRIALS, normalize_embeddings=True)
    for count in (1, len(tokens)):
        cosines = (sentence_vectors(ours, tokens[:count]) * theirs[:count]).sum(1)
        if not cosines.min() >= _LEAST_COSINE:
            raise ValueError("its converted copy gives other vectors")


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
