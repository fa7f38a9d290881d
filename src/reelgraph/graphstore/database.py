"""A library's Neo4j database: on the server in `NEO4J_URI`, or else on Reelgraph's own.

Other tools export `NEO4J_URI` too. So a database there that holds no library reads as an empty
one, and is left as it is until there is something to store.
"""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError

from reelgraph.errors import DatabaseError
from reelgraph.graphstore import migrations, schema
from reelgraph.graphstore.connection import Connection, Result, Row
from reelgraph.graphstore.server.process import USERNAME, LocalServer
from reelgraph.results import DatabaseStatus, Progress
from reelgraph.settings import Settings, without_secrets

log = logging.getLogger(__name__)


class Database:
    """Connects on first use, and again after the server was lost. Threads may share it."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.home = settings.home
        self._settings = settings
        self._progress = progress
        self._server = None if settings.neo4j_uri else LocalServer(settings.home)
        self._lock = threading.RLock()
        self._connection: Connection | None = None
        self._users: Counter[Connection] = Counter()
        self._library_id: str | None = None

    def open(self) -> str | None:
        """Start the server if need be, connect and migrate. Returns the library's id, if any."""
        with self._lock, self._connected() as connection:
            if self._library_id is None and (self._server or migrations.state(connection)):
                self._library_id = migrations.migrate(connection)
            return self._library_id

    def create(self) -> str:
        """Open the library, and make one if the database has none. Returns its id."""
        with self._lock:
            if found := self.open():
                return found
            with self._connected() as connection:
                self._check_vacant(connection)
                self._library_id = migrations.migrate(connection)
                return self._library_id

    def close(self) -> None:
        """What other threads have begun, they finish on the old connection."""
        with self._lock:
            old, self._connection, self._library_id = self._connection, None, None
            if old and not self._users[old]:
                del self._users[old]
                old.close()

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
                Connection(self._settings, None).close()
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

    def stored_format(self) -> int | None:
        """The library's format, if there is a library. Migrates nothing."""
        with self._connected() as connection:
            state = migrations.state(connection)
        return state.format if state else None

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        """No rows where there is no library, whatever else the database holds."""
        return self._run(lambda on: on.read(query, **parameters)) if self.open() else []

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda tx: tx.run(query, parameters).data())

    def transact(self, work: Callable[[neo4j.ManagedTransaction], Result]) -> Result:
        """All of `work` or none of it. It may be tried again, so it must be safe to run twice."""
        self.create()
        return self._run(lambda on: on.transact(work))

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        self.open()
        with self._connected() as connection, connection.session(**options) as session:
            yield session

    @property
    def _uri(self) -> str:
        return self._server.uri if self._server else without_secrets(self._settings.neo4j_uri or "")

    def _run(self, work: Callable[[Connection], Result]) -> Result:
        """Once more if the built-in server was restarted under it, to end a runaway query."""
        began = self._server.last_restart() if self._server else None
        try:
            with self._connected() as connection:
                return work(connection)
        except DatabaseError as error:
            restarted = self._server and self._server.last_restart() != began
            if not (restarted and isinstance(error.__cause__, DriverError)):
                raise
        self.close()
        with self._connected() as connection:
            return work(connection)

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        with self._lock:
            if self._server and not self._server.still_running():
                self.close()
            self._connection = connection = self._connection or self._connect()
            self._users[connection] += 1
        try:
            yield connection
        except DatabaseError:
            # The database may have been replaced, and would never reach our bookmarks.
            if self._server is None:
                self.close()
            raise
        finally:
            with self._lock:
                self._users[connection] -= 1
                if connection is not self._connection and not self._users[connection]:
                    del self._users[connection]
                    connection.close()

    def _connect(self) -> Connection:
        if self._server:
            self._server.claim(self._settings, self._progress)
        connection = Connection(self._settings, self._server)
        try:
            connection.check_version()
        except DatabaseError:
            with closing(connection):
                raise
        return connection

    def _check_vacant(self, connection: Connection) -> None:
        (info,) = connection.read("CALL db.info() YIELD name")
        place = f"the database {info['name']!r} at {self._uri} (from NEO4J_URI)"
        taken = [
            label
            for label in schema.LABELS
            if connection.read(f"MATCH (:{label}) RETURN true LIMIT 1")
        ]
        if migrations.state(connection):  # another command has just made it
            return
        if taken and not self._settings.share_database:
            raise DatabaseError(
                f"Other data in {place} has labels that Reelgraph uses: {', '.join(taken)}. "
                "Nothing was changed. Unset NEO4J_URI, choose another NEO4J_DATABASE, or allow "
                "Reelgraph's constraints on those nodes with the setting share_database."
            )
        log.warning("Starting a new library in %s.", place)
