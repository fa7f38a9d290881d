"""The default image encoder, `google/siglip2-base-patch16-224`."""

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import openvino as ov
from PIL.Image import Image, Resampling
from sentencepiece import SentencePieceProcessor

from reelgraph.models.caching import CachedImageEncoder
from reelgraph.models.openvino import siglip
from reelgraph.models.openvino.checkpoint import Checkpoint
from reelgraph.models.openvino.conversion import Converted
from reelgraph.models.openvino.quantization import Rotated
from reelgraph.models.openvino.runtime import Network, compiled
from reelgraph.results import Progress
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.settings import Settings

_SIDE = 224
_CROP_SIDE = 144
"""It takes two fifths of the time, and tells colours as well. At 112 it no longer does."""


class TunedImageEncoder(CachedImageEncoder):
    """A tower loads when it is first needed: a search by words needs only one."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        super().__init__()
        self._converted = Converted("image_encoder", settings, _networks, progress)
        # The same tokenizer as tokenizer.json holds, which takes many times as long to load.
        self._tokenizer = SentencePieceProcessor(str(self._converted.source / "tokenizer.model"))
        self._vision_lock = threading.Lock()
        self._vision_towers: dict[int, Network] = {}

    def encode_pictures(self, pictures: Sequence[Image]) -> Vectors:
        return self._encode_at(_SIDE, pictures)

    def encode_crops(self, crops: Sequence[Image]) -> Vectors:
        return self._encode_at(_CROP_SIDE, crops)

    def _encode_at(self, side: int, pictures: Sequence[Image]) -> Vectors:
        with self._vision_lock:
            if side not in self._vision_towers:
                self._vision_towers[side] = self._converted.network(f"vision_tower_{side}")
            tower = self._vision_towers[side]
            rows = [tower(siglip.pixels(each, side, Resampling.BILINEAR)) for each in pictures]
        return unit(np.array(rows, np.float64).reshape(-1, siglip.WIDTH))

    def _encode_texts(self, texts: list[str]) -> Vectors:
        rows = [self._text_tower(np.array([self._tokens(text)])) for text in texts]
        return unit(np.array(rows, np.float64).reshape(-1, siglip.WIDTH))

    def _tokens(self, text: str) -> list[int]:
        own = [*self._tokenizer.encode(text)[: siglip.TEXT_TOKENS - 1], self._tokenizer.eos_id()]
        return own + [self._tokenizer.pad_id()] * (siglip.TEXT_TOKENS - len(own))

    @cached_property
    def _text_tower(self) -> Network:
        return self._converted.network("text_tower")


def _networks(weights: Checkpoint, _: Progress) -> Iterator[tuple[str, ov.CompiledModel]]:
    """With VNNI too, `Rotated` takes a quarter less time than OpenVINO's own rounding.

    A calibrated tower is quicker still, but its vectors move to cosines as low as 0.98.
    """
    for side in (_SIDE, _CROP_SIDE):
        layers = Rotated(weights)
        yield f"vision_tower_{side}", compiled(layers.network(siglip.picture_vector(layers, side)))
    layers = Rotated(weights)
    yield "text_tower", compiled(layers.network(siglip.text_vector(layers)))
