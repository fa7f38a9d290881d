"""Running a model's converter."""

import os
import subprocess
import sys
from pathlib import Path

from reelgraph.errors import ModelError


def convert_apart(role: str, module: str, *arguments: str | Path) -> None:
    """In a process of its own, which takes torch, its memory and its output with it."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", module, *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "HF_HUB_OFFLINE": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2].rstrip(".")
        if done.returncode < 0 or not cause:
            cause = f"its process ended with status {done.returncode}, perhaps for lack of memory"
        raise ModelError(
            f"Cannot tune the {role}: {cause}. Run again, or set backend to transformers."
        )
