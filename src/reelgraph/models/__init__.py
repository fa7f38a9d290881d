"""Fetching, loading and running pretrained models.

`roles`, `backend` and `hub` are quick to import. Import the others only when a model must run:
each back end brings in the library that it is named after.
"""

import os

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read once, when transformers is imported
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or ONNX Runtime would report to Microsoft
# Without this, CTranslate2 spends a third of its time on getting fresh memory from the system.
os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "300")
