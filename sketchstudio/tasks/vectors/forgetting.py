"""Taking sketches out of the vector store."""

from pathlib import Path

import numpy as np

from sketchstudio.locations import cache_folder
from sketchstudio.tasks.vectors.store import keys_for


def forget_vectors(digests: list[bytes]) -> None:
    """Overwrite their keys and rows with zeros, for every feature set of any version."""
    wanted = keys_for(digests)
    for path in cache_folder("vectors").glob("*/*.keys"):
        keys = np.fromfile(path, wanted.dtype, path.stat().st_size // wanted.itemsize)
        places = np.flatnonzero(np.isin(keys["digest"][:, 0], wanted["digest"][:, 0]))
        row_size = int(path.stem) * np.dtype(np.float16).itemsize
        _blank(path.with_suffix(".rows"), keys["row"][places].tolist(), row_size)
        _blank(path, places.tolist(), wanted.itemsize)


def _blank(path: Path, records: list[int], size: int) -> None:
    held = path.stat().st_size // size if path.exists() else 0
    if records := [record for record in records if 0 <= record < held]:
        with path.open("rb+") as file:
            for record in records:
                file.seek(record * size)
                file.write(bytes(size))
