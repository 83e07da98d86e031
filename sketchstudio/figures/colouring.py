"""The colours of a map's points, from the values of any field."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import cdist

from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection, Field
from sketchstudio.figures.drawing.colours import SERIES_LENGTH, series
from sketchstudio.figures.drawing.elements import Scale
from sketchstudio.figures.drawing.scales import LEVELS
from sketchstudio.tasks.browsing import value_text

_EPOCH = datetime(1970, 1, 1)
_CELLS, _REACH = 32, 2.2  # a group's neighbourhood: the cells across the map, and its blur in cells
_MOST_ARRANGED = 2_000


class Colouring(NamedTuple):
    """Each point's group, or with a `scale` its level on a colour bar. -1 is grey."""

    title: str
    codes: Ints
    names: Sequence[str] = ()
    scale: Scale | None = None
    blank: str = "no value"
    values: Sequence[object] | None = None
    """For tips and the table, where the names do not say it all."""

    def value_of(self, point: int) -> object:
        if self.values is not None:
            return self.values[point]
        return None if self.codes[point] < 0 else self.names[self.codes[point]]


def colouring_by(collection: Collection, name: str, ids: Ints) -> Colouring:
    """Colour sketches by a field, or by label if the field has gone."""
    fields = collection.fields()
    field = fields.find(name) or fields["label"]
    values = collection.values(field.name, ids)
    if field.name == "label":  # in the category list's order, so that its colours match
        return _grouped("label", values, list(collection.overview().categories), "unlabelled")
    if field.type in ("number", "date") and not field.many and any(v is not None for v in values):
        return _graded(field, values)
    words = [value_text(field, value) or None for value in values]
    counts = Counter(word for word in words if word is not None).most_common()
    common = counts[:SERIES_LENGTH]
    if len(counts) <= SERIES_LENGTH:
        return _grouped(field.name, words, sorted(dict(counts)), "no value")
    if 2 * sum(dict(common).values()) >= sum(dict(counts).values()):
        return _grouped(field.name, words, list(dict(common)), "other or none")
    return _grouped(field.name, words, list(dict(counts)), "no value")


def shades_apart(points: Floats, codes: Ints, groups: int) -> Ints:
    """(groups,) A place in the series of colours for each, unlike those of the groups near it."""
    shades = np.arange(groups) % SERIES_LENGTH
    if not (SERIES_LENGTH < groups <= _MOST_ARRANGED and len(points)):
        return shades
    cells = ((points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9) * (_CELLS - 1)).round()
    places = (codes + 1) * _CELLS**2 + cells.astype(np.int64) @ [_CELLS, 1]
    counts = np.bincount(places, minlength=(groups + 1) * _CELLS**2)[_CELLS**2 :]
    spread = gaussian_filter(counts.reshape(-1, _CELLS, _CELLS).astype(float), (0, _REACH, _REACH))
    spread = spread.reshape(groups, -1) ** 2  # a group's cluster counts, and its strays hardly
    spread /= np.linalg.norm(spread, axis=1, keepdims=True) + 1e-12
    peaks = np.column_stack(np.divmod(spread.argmax(axis=1), _CELLS))
    nearness = spread @ spread.T + (1 + cdist(peaks, peaks) / _REACH) ** -3.0  # also across a gap
    np.fill_diagonal(nearness, 0)
    rgb = np.array([(c.red(), c.green(), c.blue()) for c in map(series, range(SERIES_LENGTH))])
    likeness = np.exp(-((cdist(rgb, rgb) / 75) ** 2))
    for group in np.tile(np.argsort(-nearness.sum(axis=1), kind="stable"), 4):
        around = np.bincount(shades, nearness[group], SERIES_LENGTH)
        shades[group] = (likeness @ around).argmin()
    return shades


def _grouped(title: str, words: list[str | None], names: list[str], blank: str) -> Colouring:
    numbers: dict[str | None, int] = {name: number for number, name in enumerate(names)}
    codes = np.array([numbers.get(word, -1) for word in words], np.int32)
    return Colouring(title, codes, names, blank=blank, values=words)


def _graded(field: Field, values: list[Any]) -> Colouring:
    """The bar spans the middle 98%, so that a few extremes do not leave the rest one colour."""
    dated = field.type == "date"
    seconds = (value and (value.replace(tzinfo=None) - _EPOCH).total_seconds() for value in values)
    numbers = np.array(list(seconds) if dated else values, float)
    known = numbers[np.isfinite(numbers)]
    low, high = np.quantile(known, (0.01, 0.99), method="nearest").tolist()
    if low == high:
        low, high = float(known.min()), max(float(known.max()), low + 1)
    levels = np.round((LEVELS - 1) * ((numbers - low) / (high - low)).clip(0, 1))
    title = f"{field.name} ({field.unit})" if field.unit else field.name
    scale = Scale(title, (low, high), whole=bool((known % 1 == 0).all()))
    if dated:
        stops = np.linspace(low, high, 3).tolist()
        days = [(stop, f"{_EPOCH + timedelta(seconds=stop):%Y-%m-%d}") for stop in stops]
        scale = scale._replace(ticks=days)
    codes = np.nan_to_num(levels, nan=-1).astype(np.int32)
    return Colouring(field.name, codes, scale=scale, values=values)
