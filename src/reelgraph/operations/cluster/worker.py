"""What runs in each Ray actor."""

import logging
import socket
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reelgraph.errors import ReelgraphError
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.models.roles import Models
from reelgraph.operations.ingest.outcomes import attempt
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.ingest.quick import for_quick_pass
from reelgraph.results import Ingested, silent
from reelgraph.settings import Settings


class Worker:
    def __init__(self, chosen: dict[str, Any]) -> None:
        """Settings that were not `chosen`, such as the cache's folder, are this machine's own."""
        settings = Settings(**{name: value for name, value in chosen.items() if value != ()})
        settings = for_quick_pass(settings) if chosen.get("extract") == () else settings
        database = Database(settings, silent)
        thumbnails = Thumbnails(settings.home, database)
        self._ingestion = Ingestion(settings, database, thumbnails, Models(settings), silent)
        self._jobs: deque[Callable[[], Ingested]] = deque()
        self._warnings = _Warnings()
        logging.getLogger("reelgraph").addHandler(self._warnings)

    def obstacle(self, token: Path) -> str | None:
        """Why this worker can do nothing. The command has put `token` in the library's folder."""
        if not token.exists():
            return (
                f"{socket.gethostname()} does not see the library's folder {token.parent}. "
                "Mount it at that path on every machine."
            )
        try:
            self._ingestion.database.open()
        except ReelgraphError as error:
            return f"{socket.gethostname()}: {error}"
        return None

    def ingest_first(self, files: list[Path]) -> tuple[Ingested, list[str]]:
        """The rest of the files fill up its batches, and must be asked for next."""
        self._jobs = self._jobs or deque(self._ingestion.from_files(files))
        outcome = attempt(files[0].name, self._jobs.popleft())
        warnings, self._warnings.messages = self._warnings.messages, []
        return outcome, warnings


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())
