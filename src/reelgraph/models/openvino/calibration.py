"""Products wholly in 8 bits, with each activation's range measured beforehand on real pictures."""

from collections.abc import Callable, Iterator
from itertools import islice

import av
import numpy as np
from openvino import opset13 as ops
from PIL import Image, ImageDraw

from reelgraph.models.footage import footage
from reelgraph.models.openvino.checkpoint import Checkpoint, Floats
from reelgraph.models.openvino.layers import Layers, Node
from reelgraph.models.openvino.quantization import compressed, levels_between, product_of_levels
from reelgraph.models.openvino.runtime import Network, compiled
from reelgraph.models.openvino.siglip import pixels
from reelgraph.results import Progress

_FRAMES_APART = {"bikes": 50, "bigbuckbunny": 70, "carphone_pristine": 120}
_PROBE_GROUP = 128
"""Coarse and quick, since only ranges are wanted."""
_USUAL, _MARGIN = 0.97, 1.1
"""Channels share the step that this share of them need. The few wider ones each get their own."""


def calibrated(
    weights: Checkpoint, build: Callable[[Layers], Node], side: int, progress: Progress
) -> Layers:
    """Layers with which to `build` a network that takes one square picture."""
    probe = _Probe(weights)
    build(probe)
    network = Network(compiled(probe.network(*probe.extremes.values()), _PROBE_GROUP))
    pictures, found = list(calibration_pictures()), list[list[Floats]]()
    for picture in pictures:
        progress("Calibrating", len(found), len(pictures))
        found.append(network(pixels(picture, side, Image.Resampling.LANCZOS)))
    progress("Calibrating", len(found), len(pictures))
    extremes = map(np.concatenate, zip(*found, strict=True))
    return _Calibrated(weights, dict(zip(probe.extremes, extremes, strict=True)))


class _Probe(Layers):
    def __init__(self, weights: Checkpoint) -> None:
        super().__init__(weights)
        self._uncalibrated = compressed(weights)
        self.extremes: dict[str, Node] = {}

    def multiply(self, x: Node, weight: Floats, bias: Floats | None, name: str) -> Node:
        self.extremes[name] = ops.concat([ops.reduce_min(x, [1]), ops.reduce_max(x, [1])], 0)
        return self._uncalibrated.multiply(x, weight, bias, name)


class _Calibrated(Layers):
    """Each channel's step is folded into the weights, and its lowest level into the bias."""

    def __init__(self, weights: Checkpoint, extremes: dict[str, Floats]) -> None:
        super().__init__(weights)
        self._uncalibrated = compressed(weights)
        self._extremes = extremes

    def multiply(self, x: Node, weight: Floats, bias: Floats | None, name: str) -> Node:
        if name not in self._extremes:
            return self._uncalibrated.multiply(x, weight, bias, name)
        low, high = self._extremes[name].min(0), self._extremes[name].max(0)
        step = np.maximum(high - low, float(np.quantile(high - low, _USUAL))) * _MARGIN / 255
        # Zero must be a level. What follows a GELU has a floor, and needs all the room above it.
        lowest = np.floor(low / step if name.endswith("fc2") else (low + high) / 2 / step - 127)
        first, last = ((level * step)[None, None] for level in (lowest, lowest + 255))
        return product_of_levels(levels_between(x, first, last), weight * step, lowest, bias)


def calibration_pictures() -> Iterator[Image.Image]:
    """Streets, animation and a face from the clips that the demo draws on, and two slides."""
    for clip, apart in _FRAMES_APART.items():
        with av.open(str(footage(f"{clip}.mp4"))) as video:
            for frame in islice(video.decode(video=0), apart // 3, None, apart):
                yield Image.fromarray(frame.to_ndarray(format="rgb24"))
    for paper, ink in (("white", "black"), ("black", "yellow")):
        slide = Image.new("RGB", (512, 512), paper)
        ImageDraw.Draw(slide).text((30, 200), "Part 1\nFrom frames to graphs", ink, font_size=36)
        yield slide
