"""Models as OpenVINO networks for x86 processors. Running them imports no torch.

The detector and the text encoders are converted by libraries. The others are built straight from
the checkpoints' tensors, a layer at a time, so the float32 weights are never all in memory.
The tests hold each to transformers' results.
"""

import os

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # importing openvino would be reported to Intel
