"""The SQLite file: opening it safely, connections, transactions, and errors in plain words.

It uses a rollback journal, not a write-ahead log, so that between transactions the one file holds
everything and can be copied, moved or synced.
"""

import os
import secrets
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar, cast
from weakref import WeakSet

from sketchstudio.collection.journal import discard_foreign_journal
from sketchstudio.collection.schema import APPLICATION_ID, FORMAT
from sketchstudio.errors import FileLostError, StudioError

T = TypeVar("T")
Connection = sqlite3.Connection
Upgrade = Callable[[Connection, int], None]
"""Takes a file from the given format, 0 for an empty file, to today's."""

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
_LATEST = "SELECT id, token FROM revision ORDER BY id DESC LIMIT 1"
_opened: "WeakSet[Database]" = WeakSet()


class _DiskError(StudioError):
    pass


class Database:
    """Safe to use from any thread: each use has a connection to itself."""

    def __init__(
        self, path: Path, upgrade: Upgrade, *, create: bool = False, read_only: bool = False
    ) -> None:
        self.path = self._file = path.absolute()
        if not create and not path.is_file():
            raise StudioError(f"{path}: no such collection")
        if not path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch()
        may_write = all(os.access(each, os.W_OK) for each in (self.path, self.path.parent))
        self.read_only = read_only or not may_write
        self._stat = self.path.stat()
        is_open = any(os.path.samestat(self._stat, other._stat) for other in list(_opened))
        if not (is_open or read_only):
            discard_foreign_journal(self.path.resolve())
        self._idle: list[Connection] = []
        self._writing, self._holding = threading.Lock(), threading.RLock()
        self._revision: tuple[int, int] | None = None
        self._remembered: tuple[object, dict[str, object]] = None, {}
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.is_closed = False
        try:
            self._open(upgrade, create)
        except _DiskError:
            if self.read_only or not self._stat.st_size:
                raise
            self.read_only = True  # there is no room to update its format, but it can be read
            self._open(upgrade, create)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained():
            if not self.is_closed and not self._is_in_place():
                with self._holding:
                    yield self._held
                return
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)
                if self.is_closed:
                    self._close_idle()

    @contextmanager
    def writing(self, *, derived: bool = False) -> Iterator[Connection]:
        """One transaction. When the block ends without an error, the file holds it.

        What is `derived` can be computed again, so a read-only collection keeps it until closed.
        """
        if self.read_only and not derived:
            raise StudioError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_READONLY]}")
        with self._writing, self._explained():
            if self.read_only:
                self._work_on_a_copy()
            self._check_place()
            # A new connection: an old one may have cached pages of a file since copied over.
            with closing(self._connect()) as db:
                with db:
                    db.execute("PRAGMA cache_spill = OFF")  # the file changes only while committing
                    db.execute("BEGIN IMMEDIATE")
                    revision = self._checked_revision(db)
                    yield db
                    if db.total_changes:
                        revision = (revision[0] + 1, secrets.randbits(63))
                        db.execute("INSERT INTO revision VALUES (?, ?)", revision)
                self._revision = revision
            self._check_place()

    def revision(self) -> int:
        """Grows with every transaction, whoever made it. Raises `FileLostError`."""
        self._check_place()
        with self._explained(), closing(self._connect()) as db:
            self._revision = self._checked_revision(db)
            return self._revision[0]

    def remembered(self, key: str, read: Callable[[Connection], T]) -> T:
        """What `read` gives, which is kept under this key until anyone writes to the file."""
        with self.reading() as db:
            revision, known = self._remembered
            if (latest := db.execute(_LATEST).fetchone()) != revision:
                known = {}
                self._remembered = latest, known
            if key not in known:
                known[key] = read(db)
            return cast(T, known[key])

    def mark(self) -> str:
        """Names the file's present state, so that `has_passed` knows it later."""
        with self.reading() as db:
            latest = self._opened_at if self._scratch else db.execute(_LATEST).fetchone()
        return _mark(*latest or (0, 0))

    def has_passed(self, mark: str) -> bool:
        """Whether this file was once in that state. A copy that has gone its own way was not."""
        with self.reading() as db:
            sql = "SELECT id, token FROM revision WHERE id = ?"
            rows = db.execute(sql, [mark.partition(".")[0]]).fetchall()
        return any(_mark(*row) == mark for row in rows)

    def copy_to(self, path: Path) -> None:
        with self.reading() as db, closing(sqlite3.connect(path)) as copy:
            db.backup(copy)
            if self._revision:
                self._checked_revision(copy)  # another file may have been copied over this one

    def is_file(self, path: Path) -> bool:
        return path.exists() and os.path.samestat(self._stat, path.stat())

    def close(self) -> None:
        """Work that is under way on other threads can still finish."""
        self.is_closed = True
        _opened.discard(self)
        with self._holding:
            self._held.close()
        self._close_idle()

    def _open(self, upgrade: Upgrade, create: bool) -> None:
        with self._explained():
            self._held = self._connect()  # reaches the file even after it is moved or deleted
        try:
            if self._checked_format(create) < FORMAT:
                self._upgrade(upgrade)
            if not self._stat.st_size:  # on FAT under macOS an empty file's inode is a placeholder
                self._stat = self.path.stat()
            self.revision()
        except BaseException:
            self._held.close()
            self._close_idle()
            raise
        self._opened_at = self._revision
        _opened.add(self)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self._check_place()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code not in _CAUSES:
                raise
            is_disk = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
            kind = _DiskError if is_disk else StudioError
            raise kind(f"{self.path}: {_CAUSES[code]}") from error

    def _connect(self) -> Connection:
        mode = "rw"
        if self.read_only and not self._scratch:
            # Format 1 used a write-ahead log, and reading it so makes side files.
            in_use = any(Path(f"{self.path}-{side}").exists() for side in ("wal", "journal"))
            mode = "ro" if in_use or self._revision else "ro&immutable=1"
        connection = sqlite3.connect(
            uri_of(self._file, mode),
            uri=True,
            timeout=_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA threads = 2")  # for sorting
        return connection

    def _close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _is_in_place(self) -> bool:
        return bool(self._scratch) or self.is_file(self.path)

    def _check_place(self) -> None:
        if not self._is_in_place():
            raise FileLostError(self.path, replaced=self.path.exists())

    def _checked_revision(self, db: Connection) -> tuple[int, int]:
        """Other writers only add revisions, so a file without the last one seen is another file."""
        if self._revision:
            sql = "SELECT 1 FROM revision WHERE id = ? AND token = ?"
            ours = db.execute("PRAGMA user_version").fetchone()[0] == FORMAT
            if not ours or not db.execute(sql, self._revision).fetchall():
                raise FileLostError(self.path, replaced=True)
        number, token = db.execute(_LATEST).fetchone()
        return number, token

    def _checked_format(self, create: bool) -> int:
        with self._explained():
            application, version, tables = self._held.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if create and not (application or tables):
                return 0
            if application != APPLICATION_ID:
                raise StudioError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_NOTADB]}")
            if version > FORMAT:
                raise StudioError(f"{self.path}: made by a newer version of Sketch Studio")
            small = self._stat.st_size < _CHECK_WHOLE_BELOW
            if small and self._held.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise StudioError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}")
            return int(version)

    def _upgrade(self, upgrade: Upgrade) -> None:
        """In one transaction, so that a kill leaves the old format whole."""
        with self._explained():
            if self.read_only:
                self._work_on_a_copy()
            db = self._held
            db.execute("PRAGMA journal_mode = DELETE")
            with db:
                db.execute("BEGIN IMMEDIATE")
                # Read again under the lock: another process may have got here first.
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version < FORMAT:
                    upgrade(db, version)
                    db.execute("INSERT INTO revision VALUES (NULL, random())")
                    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    db.execute(f"PRAGMA user_version = {FORMAT}")
            if version:
                with suppress(sqlite3.OperationalError):  # it only frees the old tables' space
                    db.execute("VACUUM")

    def _work_on_a_copy(self) -> None:
        if self._scratch:
            return
        scratch = tempfile.TemporaryDirectory(prefix="sketchstudio-", ignore_cleanup_errors=True)
        self.copy_to(Path(scratch.name) / self.path.name)
        self._file, self._scratch = Path(scratch.name) / self.path.name, scratch
        self._close_idle()
        with self._holding:
            self._held.close()
            self._held = self._connect()


def uri_of(path: Path, mode: str) -> str:
    """A file's URI with no host, which is how SQLite takes a path such as \\\\server\\share."""
    address = path.absolute().as_uri().removeprefix("file:").replace("///", "/", 1)
    return f"file://{address}?mode={mode}"


def _mark(number: int, token: int) -> str:
    return f"{number}.{token % 2**32:x}"
