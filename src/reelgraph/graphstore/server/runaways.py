"""Finding a query that the built-in server cannot stop.

Neo4j ends a query only between its rows, so one endless expression computes on after its
transaction was terminated. Only a restart frees the processor.
"""

import time
from contextlib import suppress

import psutil

from reelgraph.errors import DatabaseError
from reelgraph.graphstore.server.process import USERNAME, LocalServer

_BUSY_PERCENT = 15
_BUSY_SECONDS = 3
"""The server is asked nothing until it has been busy for this long."""
_STUCK_SECONDS = 4
_PATIENT_SECONDS = 60
"""How long other transactions may put a restart off. Reelgraph's own are then run again."""
_OTHERS = """
SHOW TRANSACTIONS YIELD transactionId, status, currentQuery
WHERE NOT currentQuery CONTAINS 'SHOW TRANSACTIONS YIELD transactionId, status, currentQuery'
   OR status STARTS WITH 'Terminated'
RETURN transactionId AS id, status STARTS WITH 'Terminated' AS terminated
"""


class Runaways:
    def __init__(self, server: LocalServer, process: psutil.Process) -> None:
        self._server, self.process = server, process
        self._calm_at = time.monotonic()
        self._terminated_at: dict[str, float] = {}

    def need_restart(self) -> bool:
        """To be asked about once a second."""
        now = time.monotonic()
        if not self._busy():
            self._calm_at = now
        if now - self._calm_at < _BUSY_SECONDS:
            return False
        transactions = self._transactions()
        self._terminated_at = {
            name: self._terminated_at.get(name, now)
            for name, terminated in transactions.items()
            if terminated
        }
        stuck = now - min(self._terminated_at.values(), default=now)
        return stuck >= (_STUCK_SECONDS if all(transactions.values()) else _PATIENT_SECONDS)

    def _busy(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            return self.process.cpu_percent() > _BUSY_PERCENT
        return False

    def _transactions(self) -> dict[str, bool]:
        """Whether each is terminated. There are none while the server starts or stops."""
        import neo4j
        from neo4j.exceptions import DriverError, Neo4jError

        with suppress(DriverError, Neo4jError, DatabaseError):
            auth = (USERNAME, self._server.password())
            with (
                neo4j.GraphDatabase.driver(self._server.uri, auth=auth) as driver,
                driver.session() as session,
            ):
                return {row["id"]: row["terminated"] for row in session.run(_OTHERS)}
        return {}
