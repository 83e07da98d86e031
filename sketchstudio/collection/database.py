"""The SQLite file: opening it safely, connections, transactions, and errors in plain words."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sketchstudio.collection.schema import APPLICATION_ID, FORMAT, MIGRATIONS
from sketchstudio.errors import StudioError

Connection = sqlite3.Connection

_WAIT_SECONDS = 30
_CHECK_WHOLE_BELOW = 200_000_000  # bytes; in a larger file damage is found when it is read
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "not a Sketch Studio collection",
    sqlite3.SQLITE_CORRUPT: "the collection is damaged, and has been left as it is",
    sqlite3.SQLITE_FULL: "the disk is full, so the change was not saved",
    sqlite3.SQLITE_IOERR: "the disk failed or is full, so nothing was saved",
    sqlite3.SQLITE_READONLY: "the file is read-only, so the change was not saved",
    sqlite3.SQLITE_BUSY: "another program holds the file, so the change was not saved",
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened",
}


class Database:
    """Safe to use from any thread: each use has a connection to itself."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path.absolute()
        self._idle: list[Connection] = []
        self._writing = threading.Lock()
        self._closed = False
        if not create and not path.is_file():
            raise StudioError(f"{path}: no such collection")
        if create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        self.read_only = path.exists() and not all(
            os.access(each, os.W_OK) for each in (self.path, self.path.parent)
        )
        try:
            if self._checked_format(create) < FORMAT:
                self._migrate()
        except StudioError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        connection = None
        try:
            with suppress(IndexError):
                connection = self._idle.pop()
            if connection is None:
                connection = self._connect()
                _configure(connection)
            yield connection
        except sqlite3.Error as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if cause is None:
                raise
            raise StudioError(f"{self.path}: {cause}") from error
        finally:
            if connection:
                self._idle.append(connection)
            if self._closed:
                self.close()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. When the block ends without an error, it is on the disk."""
        with self._writing, self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _connect(self) -> Connection:
        options = ""
        if self.read_only:
            # Reading in WAL mode makes side files, unless SQLite is told that nothing can change.
            in_use = Path(f"{self.path}-wal").exists()
            options = "?mode=ro" if in_use else "?mode=ro&immutable=1"
        return sqlite3.connect(
            self.path.as_uri() + options,
            uri=True,
            timeout=_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )

    def _checked_format(self, create: bool) -> int:
        with self.reading() as db:
            application, version, tables = db.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if create and not (application or tables):
                return 0
            if application != APPLICATION_ID:
                raise StudioError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_NOTADB]}")
            if version > FORMAT:
                raise StudioError(f"{self.path}: made by a newer version of Sketch Studio")
            small = self.path.stat().st_size < _CHECK_WHOLE_BELOW
            if small and db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise StudioError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}")
            return int(version)

    def _migrate(self) -> None:
        with self.reading() as db:
            db.execute("PRAGMA journal_mode = WAL")
        with self.writing() as db:
            # Read again under the lock: another process may have got here first.
            for script in MIGRATIONS[db.execute("PRAGMA user_version").fetchone()[0] :]:
                for statement in script.split(";"):
                    db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {FORMAT}")


def _configure(connection: Connection) -> None:
    connection.create_function("casefold", 1, str.casefold, deterministic=True)
    connection.execute("PRAGMA trusted_schema = OFF")
    connection.execute("PRAGMA synchronous = FULL")
