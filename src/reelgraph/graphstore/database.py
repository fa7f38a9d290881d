"""The connection to a library's Neo4j: the server in `NEO4J_URI`, or else Reelgraph's own."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from reelgraph.errors import DatabaseError, one_line
from reelgraph.graphstore import migrations
from reelgraph.graphstore.server.process import USERNAME, LocalServer
from reelgraph.results import DatabaseStatus, Progress
from reelgraph.settings import Settings, without_secrets

Result = TypeVar("Result")
Row = dict[str, Any]

_RETRY_SECONDS, _LOCAL_RETRY_SECONDS = 10, 2
"""The built-in server does not come back by itself, so only a deadlock is worth waiting out."""
_WRITE_SECONDS = 600
_CRIPPLED = {
    "Neo.DatabaseError.Transaction.TransactionCommitFailed",
    "Neo.DatabaseError.Transaction.TransactionLogError",
    "Neo.DatabaseError.Transaction.TransactionStartFailed",
    "Neo.TransientError.General.DatabaseUnavailable",
}
"""Once a write to its disk has failed, Neo4j refuses all work until it is restarted."""


class Database:
    """Connects on first use, and again after the server was lost. Threads may share it."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings = settings
        self._progress = progress
        self._server = None if settings.neo4j_uri else LocalServer(settings.home)
        self._driver: neo4j.Driver | None = None
        self._library_id = ""
        self._opening = threading.RLock()

    def open(self) -> str:
        """Start the server if need be, connect and migrate. Returns the library's id."""
        with self._opening:
            if self._driver and self._server and not self._server.still_running():
                self.close()
            if self._driver is None:
                self._driver = self._connect()
                try:
                    self._library_id = migrations.migrate(self)
                except BaseException:
                    self.close()
                    raise
            return self._library_id

    def close(self) -> None:
        if self._driver:
            self._driver.close()
            self._driver = None

    def stop(self) -> None:
        if self._server is None:
            raise DatabaseError(
                f"Reelgraph does not run the server at {self._uri}, so it cannot stop it. "
                "Unset NEO4J_URI to manage the built-in one."
            )
        self.close()
        self._server.stop()

    def status(self) -> DatabaseStatus:
        """Starts nothing."""
        if self._server is None:
            try:
                self._connect().close()
                running = True
            except DatabaseError as error:
                if isinstance(error.__cause__, AuthError | ConfigurationError):
                    raise
                running = False
        else:
            running = self._server.process() is not None
        return DatabaseStatus(
            running=running,
            uri=self._uri if running or not self._server else None,
            username=USERNAME if self._server else self._settings.neo4j_username,
            password_file=str(self._server.password_file) if self._server else None,
            managed=self._server is not None,
        )

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        with self.session() as session:
            return session.execute_read(lambda tx: tx.run(query, parameters).data())

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda tx: tx.run(query, parameters).data())

    def transact(self, work: Callable[[neo4j.ManagedTransaction], Result]) -> Result:
        """All of `work` or none of it. The driver retries, so it must be safe to run twice."""
        with self.session() as session:
            return session.execute_write(neo4j.unit_of_work(timeout=_WRITE_SECONDS)(work))

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        self.open()
        assert self._driver
        with (
            self._translated(),
            self._driver.session(database=self._settings.neo4j_database, **options) as session,
        ):
            yield session

    @property
    def _uri(self) -> str:
        return self._server.uri if self._server else without_secrets(self._settings.neo4j_uri or "")

    def _connect(self) -> neo4j.Driver:
        auth = None
        if self._server:
            auth = (USERNAME, self._server.claim(self._settings, self._progress))
        elif password := self._settings.neo4j_password:
            auth = (self._settings.neo4j_username, password.get_secret_value())
        # The driver raises ValueError for some faulty addresses.
        with self._translated((DriverError, ValueError)):
            driver = neo4j.GraphDatabase.driver(
                self._settings.neo4j_uri or self._uri,
                auth=auth,
                connection_timeout=10,
                max_transaction_retry_time=_LOCAL_RETRY_SECONDS if self._server else _RETRY_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                driver.verify_connectivity()
            except BaseException:
                driver.close()
                raise
        return driver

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
                f"Neo4j at {self._uri} refused the login. Check {source}."
            ) from error
        except Neo4jError as error:
            message = " ".join((error.message or "").split())[:400]
            told = f"Neo4j at {self._uri} failed: {message} ({error.code})."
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
                f"Cannot reach Neo4j at {self._uri}: {one_line(error)}. {remedy}."
            ) from error
