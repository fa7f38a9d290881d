"""The file that tells commands where the resident is. It stays only as long as this names it."""

import hashlib
import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil
from pydantic import SecretStr

import reelgraph
from reelgraph.models.hub import local_files, local_roles
from reelgraph.settings import Settings

HOST = "127.0.0.1"
KEY_VARIABLE = "REELGRAPH_RESIDENT_KEY"
"""Tells a new resident its key, which an argument would show in the process list."""
_KEPT_BY_SHELLS = {"_", "PWD", "OLDPWD", "SHLVL"}


@dataclass(frozen=True)
class Record:
    pid: int
    started: float
    port: int
    key: str
    """A request must hold it, since every user of the machine can reach the port."""
    circumstances: str

    @classmethod
    def read(cls, file: Path) -> "Record | None":
        try:
            return cls(**json.loads(file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, file: Path) -> None:
        """For its owner's eyes only."""
        with NamedTemporaryFile("w", dir=file.parent, delete=False) as partial:
            json.dump(asdict(self), partial)
        os.replace(partial.name, file)

    def is_running(self) -> bool:
        """If not, the port may be another program's by now."""
        try:
            return psutil.Process(self.pid).create_time() == self.started
        except psutil.Error:
            return False


def circumstances(settings: Settings) -> str:
    """A digest of all that a process takes in as it starts: its code, settings and environment."""
    package = Path(reelgraph.__file__).parent
    edited = max(file.stat().st_mtime_ns for file in package.rglob("*.py"))
    values = [v.get_secret_value() if isinstance(v, SecretStr) else v for _, v in settings]
    folders = [local_files(role, settings) for role in local_roles(settings)]
    variables = sorted(each for each in os.environ.items() if each[0] not in _KEPT_BY_SHELLS)
    whole = (sys.executable, package, edited, values, folders, variables)
    return hashlib.sha256(ascii(whole).encode()).hexdigest()
