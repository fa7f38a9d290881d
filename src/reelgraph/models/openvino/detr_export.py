"""Converts DETR to OpenVINO, with its backbone in 8 bits. Run as `python -m ... FOLDER OUT`.

It brings in torch and NNCF, so nothing imports it.
"""

import os
import sys
from pathlib import Path
from typing import Any

os.environ["NNCF_CI"] = "1"  # read on import: NNCF then has a mock in place of its telemetry

import nncf
import numpy as np
import openvino as ov
import torch

from reelgraph.models.detections import scaled
from reelgraph.models.openvino.calibration import calibration_pictures
from reelgraph.models.openvino.detector import NETWORK
from reelgraph.models.torch.detector import load

_CALIBRATION_SIDE = 256


class _LogitsAndBoxes(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.model(pixels)
        return output.logits, output.pred_boxes


def export(source: Path, target: Path) -> None:
    model, processor = load(source)
    network = _taking_bytes(_converted(model), processor.image_mean, processor.image_std)
    ov.save_model(_quantized(network), target / NETWORK, compress_to_fp16=False)


def _converted(model: Any) -> ov.Model:
    """For one picture of any size. A fixed size would be only 3% faster."""
    any_size = {2: torch.export.Dim.AUTO, 3: torch.export.Dim.AUTO}
    with torch.no_grad():
        program = torch.export.export(
            _LogitsAndBoxes(model).eval(), (torch.zeros(1, 3, 256, 352),), dynamic_shapes=[any_size]
        )
    network = ov.convert_model(program)
    network.reshape([1, 3, -1, -1])
    return network


def _taking_bytes(network: ov.Model, mean: list[float], deviation: list[float]) -> ov.Model:
    """The network takes a picture's pixels as they are, and normalises them itself."""
    steps = ov.preprocess.PrePostProcessor(network)
    pixels = steps.input()
    pixels.tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    pixels.model().set_layout(ov.Layout("NCHW"))
    floats = pixels.preprocess().convert_element_type(ov.Type.f32)
    floats.mean([255 * each for each in mean]).scale([255 * each for each in deviation])
    return steps.build()


def _quantized(network: ov.Model) -> ov.Model:
    """The transformer stays in float32: on AVX2, its products are no faster in 8 bits."""
    pictures = [np.array(scaled(each, _CALIBRATION_SIDE))[None] for each in calibration_pictures()]
    return nncf.quantize(
        network,
        nncf.Dataset(pictures),
        ignored_scope=nncf.IgnoredScope(names=_after_the_backbone(network), validate=False),
        # Weights of 7 bits. Without VNNI, pairs of products are added in 16, which 8 overflow.
        advanced_parameters=nncf.AdvancedQuantizationParameters(
            overflow_fix=nncf.OverflowFix.ENABLE
        ),
    )


def _after_the_backbone(network: ov.Model) -> list[str]:
    """The names of the operations that feed no convolution: the transformer and the heads."""
    operations = network.get_ordered_ops()
    backbone: set[str] = set()
    for operation in reversed(operations):
        if operation.get_type_name() == "Convolution" or operation.get_friendly_name() in backbone:
            backbone.add(operation.get_friendly_name())
            backbone.update(e.get_node().get_friendly_name() for e in operation.input_values())
    return sorted({operation.get_friendly_name() for operation in operations} - backbone)


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
