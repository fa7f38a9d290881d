"""Linear layers with their weights laid out once for oneDNN.

torch's own layer lays them out again at every call, which is most of the work in the small
batches of token-by-token decoding. The results are the same but for rounding.
"""

import torch
from torch import nn


class _PackedLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        # The two operators that torch.compile itself emits for a frozen model.
        self.weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), None)
        self.bias = None if layer.bias is None else layer.bias.detach()

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            rows, self.weight, self.bias, "none", [], ""
        )
        return product


def pack(model: nn.Module) -> None:
    """Ready a model for inference, if it is on an x86 processor. It can train no more."""
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not (x86 and torch.backends.mkldnn.is_available()):  # type: ignore[no-untyped-call]
        return
    for name, child in model.named_children():
        if type(child) is nn.Linear and child.weight.is_cpu:
            setattr(model, name, _PackedLinear(child))
        elif not isinstance(child, nn.MultiheadAttention):  # which reads its layer's weight itself
            pack(child)
