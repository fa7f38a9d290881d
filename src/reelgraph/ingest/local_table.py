"""A SQLite file in the library's folder, for what is known of this machine's files."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from reelgraph.errors import DatabaseError

_BUSY_SECONDS = 60


class LocalTable:
    """Processes may share the file, and each statement is committed. Threads open one each."""

    def __init__(self, file: Path, schema: str) -> None:
        self._file = file
        file.parent.mkdir(parents=True, exist_ok=True)
        with self._translated():
            # A generator that holds one may be resumed or closed by any thread.
            self._connection = sqlite3.connect(
                file, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connection.executescript(schema)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._translated():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise DatabaseError(
                f"Cannot use {self._file}: {error}. If it is damaged, delete it: it holds no graph."
            ) from error
