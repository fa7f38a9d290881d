"""Starting a process that outlives the command."""

import subprocess
import threading
from pathlib import Path
from typing import Any


def detach(command: list[str], output: Path, **options: Any) -> int:
    """It shares no terminal or pipe with this process. `options` are `Popen`'s. Gives its id."""
    with output.open("wb") as file:
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **options,
        )
    # Reaped here, or it would linger as a zombie for as long as this program runs.
    threading.Thread(target=child.wait, daemon=True).start()
    return child.pid
