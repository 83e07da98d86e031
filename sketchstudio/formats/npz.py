"""sketch-rnn's `.npz`: splits of (n, 3) arrays, with columns dx, dy and pen lifted after."""

import io
import pickle
from collections.abc import Iterable, Iterator
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import Format, Origin, by_file_name, tidy
from sketchstudio.formats.limits import MAX_NPZ_BYTES, check_points, check_size, read_at_most
from sketchstudio.formats.notices import located
from sketchstudio.formats.npy import read_header
from sketchstudio.sketch import Entry, Sketch

SPLITS = ("train", "valid", "test")
_LABELS, _NAMES = "_labels", "_names"
"""After a split's name, our own arrays of text about its drawings."""
_NUMPY_MODULES = ("numpy", "numpy.core.multiarray", "numpy._core.multiarray")


class _Described:
    """What a pickle says of an array or a type. Not even numpy is run on its word."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments
        self.state: Any = None

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _ArrayUnpickler(pickle._Unpickler):
    """The Python unpickler, as one damaged byte can make the C one allocate gigabytes."""

    def find_class(self, module: str, name: str) -> Any:
        if module in _NUMPY_MODULES and name in ("_reconstruct", "ndarray", "dtype"):
            return lambda *arguments: _Described(*arguments)
        if (module, name) == ("_codecs", "encode"):  # how protocol 2 spells bytes
            return lambda text, encoding: text
        raise BadSketchError(f"holds something other than arrays: {module}.{name}")


def write(file: IO[bytes], entries: Iterable[tuple[str, Entry]]) -> None:
    """Write each entry in its split. The first step of a drawing is from the origin."""
    rows: dict[str, list[tuple[NDArray[Any], str, str]]] = {split: [] for split in SPLITS}
    for split, entry in entries:
        rows[split].append((_steps(entry.sketch), entry.label or "", entry.name))
    arrays: dict[str, Any] = {}
    for split, found in rows.items():
        arrays[split] = np.fromiter((steps for steps, _, _ in found), object)
        arrays[split + _LABELS] = np.array([label for _, label, _ in found], str)
        arrays[split + _NAMES] = np.array([name for _, _, name in found], str)
    np.savez_compressed(file, **arrays)


def _steps(sketch: Sketch) -> NDArray[Any]:
    """Whole numbers where that loses nothing, as in sketch-rnn's own files."""
    steps = np.zeros((len(sketch.points), 3), np.float32)
    steps[:, :2] = np.diff(sketch.points, axis=0, prepend=0)
    steps[sketch.ends - 1, 2] = 1
    whole = steps.clip(-32_000, 32_000).astype(np.int16)
    return whole if np.array_equal(whole, steps) else steps


def _drawings(stream: io.BufferedReader) -> Iterator[tuple[NDArray[Any], str, str | None]]:
    with ZipFile(io.BytesIO(read_at_most(stream, MAX_NPZ_BYTES))) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), MAX_NPZ_BYTES)
        names = [name[:-4] for name in archive.namelist() if name.endswith(".npy")]
        splits = [name for name in names if not name.endswith((_LABELS, _NAMES))]

        def member(name: str) -> io.BytesIO:
            if archive.getinfo(f"{name}.npy").flag_bits & 1:
                raise BadSketchError("protected by a password")
            return io.BytesIO(archive.read(f"{name}.npy"))

        for split in sorted(splits, key=lambda name: [*SPLITS, name].index(name)):
            with located(split):
                drawings = _split(member(split))
                labels = _texts(member(split + _LABELS)) if split + _LABELS in names else []
            fitting = labels if len(labels) == len(drawings) else [None] * len(drawings)
            yield from zip(drawings, [split] * len(drawings), fitting, strict=True)


def _texts(stream: io.BytesIO) -> list[Any]:
    dtype = read_header(stream)[2]
    return np.frombuffer(stream.read(), dtype).tolist() if dtype.kind == "U" else []


def _split(stream: io.BytesIO) -> list[NDArray[Any]]:
    shape, fortran_order, dtype = read_header(stream)
    if dtype.kind == "O":
        return _unpickled(stream)
    if 0 in shape:
        return []
    if dtype.kind not in "uif" or len(shape) != 3 or shape[2] != 3:
        raise BadSketchError(f"holds {dtype} of shape {shape}, not sketch-rnn's strokes")
    order: Any = "F" if fortran_order else "C"
    return list(np.frombuffer(stream.read(), dtype).reshape(shape, order=order))


def _unpickled(stream: io.BytesIO) -> list[NDArray[Any]]:
    try:
        _, shape, _, _, items = _ArrayUnpickler(stream, encoding="latin1").load().state
        if len(shape) == 3:  # drawings of one length, which numpy stacks
            return list(np.array(items, np.float64).reshape(shape))
        return [_array(item) for item in items]
    except BadSketchError:
        raise
    except Exception as error:  # a damaged pickle can raise anything
        raise BadSketchError("damaged, or not sketch-rnn's arrays of strokes") from error


def _array(item: _Described | list[list[float]]) -> NDArray[Any]:
    if isinstance(item, list):
        return np.array([(float(dx), float(dy), float(lifted)) for dx, dy, lifted in item])
    _, shape, described_type, fortran_order, data = item.state
    dtype = np.dtype(described_type.state[1] + described_type.arguments[0])
    if dtype.kind not in "uif":
        raise BadSketchError(f"holds arrays of {dtype}, not of numbers")
    values = np.frombuffer(data.encode("latin1") if isinstance(data, str) else data, dtype)
    return np.atleast_1d(values.reshape(shape, order="F" if fortran_order else "C"))


def _parse(record: tuple[NDArray[Any], str, str | None], origin: Origin, row: int) -> Entry:
    steps, split, label = record
    with located(f"row {row}"):
        if steps.ndim != 2 or steps.shape[1] != 3:
            raise BadSketchError(f"has shape {steps.shape}, not (points, 3)")
        check_points(len(steps))
        with np.errstate(all="ignore"):
            points = np.cumsum(steps[:, :2], axis=0, dtype=np.float64)
        sketch = Sketch.from_strokes(np.split(points, np.flatnonzero(steps[:, 2]) + 1))
    label = origin.named_category if label is None else tidy(label) or None
    return Entry(origin.row_name(row), sketch, label, fields={"split": tidy(split)})


def _category(record: tuple[NDArray[Any], str, str | None], origin: Origin) -> str | None:
    return by_file_name(record, origin) if record[2] is None else tidy(record[2]) or None


FORMAT = Format(_drawings, _parse, _category, cost=600, max_bytes=MAX_NPZ_BYTES)
