"""Names for a drawing whose own name another has, such as `cat.svg~3fa9c1`, or is withheld."""

import hashlib
import re
from collections.abc import Mapping

from sketchstudio.collection.database import Connection

IDENTITY = "coalesce(original, digest)"
"""SQL for a sketch's `originals.identity`."""
_VERSION = re.compile(r"(~[0-9a-f]{6})+$")
_VEILED = re.compile(r"veiled-[0-9a-f]{12}")


def versioned_name(name: str, digest: bytes) -> str:
    """A name for one version of a drawing. It follows the content, so an import finds it again."""
    return f"{name}~{digest[:3].hex()}"


def unversioned_name(name: str) -> str:
    return _VERSION.sub("", name)


def veiled_name(name: str, identity: bytes) -> str:
    """A name that tells nothing, but by which a merge finds the sketch again."""
    name = unversioned_name(name)
    hashed = hashlib.blake2b(name.encode(), key=identity, digest_size=6)
    return name if is_veiled(name) else f"veiled-{hashed.hexdigest()}"


def is_veiled(name: str) -> bool:
    return bool(_VEILED.match(name))


def rename_sketches(db: Connection, names: Mapping[int, str]) -> None:
    """Sketches may swap names. A name that another sketch keeps is versioned."""
    db.executemany("UPDATE sketch SET name = CAST(id AS BLOB) WHERE id = ?", zip(names))
    for number, name in names.items():
        [(digest,)] = db.execute(f"SELECT {IDENTITY} FROM sketch WHERE id = ?", [number])
        sql = "UPDATE OR IGNORE sketch SET name = ? WHERE id = ?"
        while not db.execute(sql, [name, number]).rowcount:
            name = versioned_name(name, digest)
