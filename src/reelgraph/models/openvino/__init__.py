"""The default models, written out as OpenVINO networks for x86 processors. None imports torch.

They are built straight from the checkpoints' tensors, a layer at a time, so the float32 weights
are never all in memory. The tests hold each to transformers' results.
"""

import os

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # importing openvino would be reported to Intel
