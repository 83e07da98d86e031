"""sketch-rnn's `.npz`: splits of (n, 3) arrays, with columns dx, dy and pen lifted after."""

import io
import pickle
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import Format, Origin, by_file_name, tidy
from sketchstudio.formats.limits import MAX_NPZ_BYTES, check_points, check_size, read_at_most
from sketchstudio.formats.notices import located
from sketchstudio.formats.npy import read_header
from sketchstudio.sketch import Entry, Sketch

_SPLITS = ["train.npy", "valid.npy", "test.npy"]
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


def _drawings(stream: io.BufferedReader) -> Iterator[tuple[NDArray[Any], str]]:
    with ZipFile(io.BytesIO(read_at_most(stream, MAX_NPZ_BYTES))) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), MAX_NPZ_BYTES)
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        for name in sorted(names, key=lambda name: [*_SPLITS, name].index(name)):
            with located(name.removesuffix(".npy")):
                if archive.getinfo(name).flag_bits & 1:
                    raise BadSketchError("protected by a password")
                drawings = _split(io.BytesIO(archive.read(name)))
            yield from ((steps, name.removesuffix(".npy")) for steps in drawings)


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


def _parse(record: tuple[NDArray[Any], str], origin: Origin, row: int) -> Entry:
    steps, split = record
    with located(f"row {row}"):
        if steps.ndim != 2 or steps.shape[1] != 3:
            raise BadSketchError(f"has shape {steps.shape}, not (points, 3)")
        check_points(len(steps))
        with np.errstate(all="ignore"):
            points = np.cumsum(steps[:, :2], axis=0, dtype=np.float64)
        sketch = Sketch.from_strokes(np.split(points, np.flatnonzero(steps[:, 2]) + 1))
    return Entry(origin.row_name(row), sketch, origin.named_category, fields={"split": tidy(split)})


FORMAT = Format(_drawings, _parse, by_file_name, cost=600, max_bytes=MAX_NPZ_BYTES)
