"""Transactions on one Neo4j server, with its failures as Reelgraph's errors."""

import logging
import re
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from reelgraph.errors import DatabaseError, one_line
from reelgraph.graphstore.server.process import USERNAME, LocalServer
from reelgraph.settings import Settings, without_secrets

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Row = dict[str, Any]

_OLDEST_SERVER = (5, 23)
"""The first with `CALL (variable)`, and with vector indexes of no fixed width."""
_RETRY_SECONDS, _LOCAL_RETRY_SECONDS = 10, 2
"""The built-in server does not come back by itself, so only a deadlock is worth waiting out."""
_WRITE_SECONDS = 600
_SILENT_SECONDS = 3
_CRIPPLED = {
    "Neo.DatabaseError.Transaction.TransactionCommitFailed",
    "Neo.DatabaseError.Transaction.TransactionLogError",
    "Neo.DatabaseError.Transaction.TransactionStartFailed",
    "Neo.TransientError.General.DatabaseUnavailable",
}
"""Once a write to its disk has failed, Neo4j refuses all work until it is restarted."""
_BLOCKED = """
SHOW TRANSACTIONS YIELD status, metaData
WHERE metaData.reelgraph = $tag AND status STARTS WITH 'Blocked' RETURN status
"""


class Connection:
    """To the built-in `server`, which must be running, or else to the one in `NEO4J_URI`."""

    def __init__(self, settings: Settings, server: LocalServer | None) -> None:
        self._server, self._database = server, settings.neo4j_database
        self.uri = server.uri if server else without_secrets(settings.neo4j_uri or "")
        # On a cluster, bookmarks make each read wait for the writes before it. The built-in
        # server has no replica to wait for, and its threads would spin during another's commit.
        self._bookmarks = None if server else neo4j.GraphDatabase.bookmark_manager()
        auth = None
        if server:
            auth = (USERNAME, server.password())
        elif password := settings.neo4j_password:
            auth = (settings.neo4j_username, password.get_secret_value())
        # The driver raises ValueError for some faulty addresses.
        with self._translated((DriverError, ValueError)):
            self._driver = neo4j.GraphDatabase.driver(
                settings.neo4j_uri or self.uri,
                auth=auth,
                connection_timeout=10,
                max_transaction_retry_time=_LOCAL_RETRY_SECONDS if server else _RETRY_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                self.agent = self._driver.get_server_info().agent
                """The server's name and version, such as "Neo4j/5.26.30"."""
            except BaseException:
                self._driver.close()
                raise

    def check_version(self) -> None:
        found = re.match(r"Neo4j/(\d+)\.(\d+)", self.agent)
        if not found or (int(found[1]), int(found[2])) < _OLDEST_SERVER:
            raise DatabaseError(
                f"The server at {self.uri} is {self.agent}, and Reelgraph needs Neo4j "
                f"{'.'.join(map(str, _OLDEST_SERVER))} or later. Upgrade it, or unset NEO4J_URI."
            )

    def close(self) -> None:
        self._driver.close()

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        with self.session() as session:
            return session.execute_read(lambda tx: tx.run(query, parameters).data())

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda tx: tx.run(query, parameters).data())

    def transact(self, work: Callable[[neo4j.ManagedTransaction], Result]) -> Result:
        """All of `work` or none of it. The driver retries, so it must be safe to run twice."""
        tag = secrets.token_hex(8)
        slow = threading.Timer(_SILENT_SECONDS, self._tell_if_blocked, [tag])
        slow.daemon = True
        slow.start()
        try:
            with self.session() as session:
                tagged = neo4j.unit_of_work(metadata={"reelgraph": tag}, timeout=_WRITE_SECONDS)
                return session.execute_write(tagged(work))
        finally:
            slow.cancel()
            slow.join()

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        with (
            self._translated(),
            self._driver.session(
                database=self._database, bookmark_manager=self._bookmarks, **options
            ) as session,
        ):
            yield session

    def _tell_if_blocked(self, tag: str) -> None:
        with (
            suppress(DriverError, Neo4jError),  # the transaction itself reports any failure
            self._driver.session(database=self._database) as session,
        ):
            for row in session.run(_BLOCKED, tag=tag):
                log.warning(
                    "Waiting for another command or client that is changing the same data in "
                    "Neo4j. %s.",
                    row["status"],
                )

    @contextmanager
    def _translated(
        self, unreachable: tuple[type[Exception], ...] = (DriverError,)
    ) -> Iterator[None]:
        try:
            yield
        except AuthError as error:
            source = (
                self._server.password_file if self._server else "NEO4J_USERNAME and NEO4J_PASSWORD"
            )
            raise DatabaseError(
                f"Neo4j at {self.uri} refused the login. Check {source}."
            ) from error
        except Neo4jError as error:
            message = " ".join((error.message or "").split())[:400]
            told = f"Neo4j at {self.uri} failed: {message} ({error.code})."
            if self._server and error.code in _CRIPPLED:
                self._server.stop(gently=False)  # it would wait for a write that cannot succeed
                told += (
                    f" It has been stopped. Check the free space in {self._server.folder}, "
                    "and run again."
                )
            raise DatabaseError(told) from error
        except unreachable as error:
            remedy = (
                "Run again to restart it" if self._server else "Check NEO4J_URI, and that it runs"
            )
            raise DatabaseError(
                f"Cannot reach Neo4j at {self.uri}: {one_line(error)}. {remedy}."
            ) from error
