"""Any sentence-transformers model, as `encoder_export` converts it. It multiplies in float32."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import openvino as ov
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from reelgraph.models import hub
from reelgraph.models.caching import CachedEncoder
from reelgraph.models.openvino.checkpoint import Checkpoint
from reelgraph.models.openvino.conversion import Converted, Part, UnconvertibleError, exported
from reelgraph.models.openvino.runtime import Network, compiled
from reelgraph.results import Progress
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.settings import Settings

NETWORK, TOKENIZER, REFUSAL = "encoder.xml", "tokenizer.json", "refusal.txt"
_BATCH_SIZE = 32
_START, _END, _UNKNOWN = 0, 2, 3
"""XLM-R puts these tokens first, which moves each of SentencePiece's own up by one."""

_Tokenize = Callable[[list[str]], list[list[int]]]


class TunedEncoder(CachedEncoder):
    def __init__(self, role: str, settings: Settings, progress: Progress) -> None:
        super().__init__()
        folder = hub.fetch(getattr(settings, role), settings)
        converted = Converted(role, settings, partial(_parts, role, folder), progress)
        self._network = converted.network("encoder")
        usual = role == "search_encoder" and settings.is_default(role)
        self._tokens = _multilingual(folder) if usual else _as_exported(converted)

    def _encode(self, phrases: list[str]) -> list[Vectors]:
        ranked, vectors = sorted(phrases, key=len), dict[str, Vectors]()
        for start in range(0, len(ranked), _BATCH_SIZE):
            tokens = self._tokens(batch := ranked[start : start + _BATCH_SIZE])
            vectors.update(zip(batch, sentence_vectors(self._network, tokens), strict=True))
        return [vectors[phrase] for phrase in phrases]


def sentence_vectors(network: Network, tokens: Sequence[list[int]]) -> Vectors:
    real = np.arange(max(map(len, tokens))) < np.array([*map(len, tokens)])[:, None]
    padded = np.zeros(real.shape, np.int64)
    padded[real] = np.concatenate(tokens)
    return unit(network(padded, real.astype(np.int64))[0].astype(np.float64))


def _as_exported(converted: Converted) -> _Tokenize:
    tokenizer = Tokenizer.from_file(str(converted.file("tokenizer")))
    return lambda phrases: [each.ids for each in tokenizer.encode_batch(phrases)]


def _multilingual(folder: Path) -> _Tokenize:
    """The same tokenizer as was exported, which takes many times as long to load."""
    tokenizer = SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))
    return lambda phrases: [
        [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces[:126]), _END]
        for pieces in map(tokenizer.encode, phrases)
    ]


def _parts(role: str, folder: Path, _: Checkpoint, progress: Progress) -> Iterator[Part]:
    with exported(role, "encoder_export", folder, progress) as made:
        if (refusal := made / REFUSAL).exists():
            raise UnconvertibleError(refusal.read_text(encoding="utf-8"))
        yield "tokenizer", (made / TOKENIZER).read_bytes()
        yield "encoder", compiled(ov.Core().read_model(made / NETWORK))
