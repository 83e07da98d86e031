"""Telling whether the journal that a kill left behind still belongs to the file beside it."""

import struct
from contextlib import suppress
from pathlib import Path

_MAGIC = bytes.fromhex("d9d505f920a163d7")
_HEADER = struct.Struct(">8sIIIII")  # magic, pages, nonce, file size, sector size, page size
_COUNTER = slice(24, 28)  # of the file's first page; every transaction adds one


def discard_foreign_journal(path: Path) -> None:
    """Delete a journal that is another file's.

    If a backup was restored after a kill, SQLite would roll the journal into it and ruin it.

    Call it only while this process does not have the file open: closing a file drops its locks.
    """
    journal = Path(f"{path}-journal")
    with suppress(OSError, struct.error):
        counter, before = _counter_of(path), _counter_before(journal)
        no_other_writer = counter == _counter_of(path)
        if before is not None and counter not in (before, before + 1) and no_other_writer:
            journal.unlink()


def _counter_of(path: Path) -> int:
    with path.open("rb") as file:
        return int.from_bytes(file.read(_COUNTER.stop)[_COUNTER])


def _counter_before(journal: Path) -> int | None:
    """None for a journal that SQLite would not play back."""
    with journal.open("rb") as file:
        magic, pages, _, _, sector, page_size = _HEADER.unpack(file.read(_HEADER.size))
        if magic != _MAGIC:
            return None
        file.seek(sector)
        for _ in range(pages):
            record = file.read(4 + page_size + 4)
            if int.from_bytes(record[:4]) == 1:
                return int.from_bytes(record[4:][_COUNTER])
    return None
