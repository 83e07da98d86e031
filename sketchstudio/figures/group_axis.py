"""Where a comparison's groups stand along the x axis: by their number, or else in a row."""

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.figures.drawing.elements import Range, Scale, limits_of
from sketchstudio.tasks.comparing import Comparison

_FAR_TAIL = 0.01


class GroupAxis:
    """An axis under which each group has an equal column for its size and its pictures."""

    def __init__(self, found: Comparison) -> None:
        groups, by = found.groups, found.by
        title = "" if by is None else f"{by.name} ({by.unit})" if by.unit else by.name
        count = len(groups.values)
        self.numbers = None if found.is_shares or count < 2 else groups.numbers
        """Each sketch's, if the axis is one of numbers."""
        self.places: Floats = np.arange(count, dtype=float)
        self.gap = 1.0
        """The usual distance between two groups."""
        self.scale = Scale(title, names=groups.names)
        if (numbers := self.numbers) is not None:
            self.places = groups.members.T @ numbers / groups.members.sum(axis=0)
            self.gap = float(np.median(np.diff(self.places)))
            limits = self.places[0] - self.gap / 2, self.places[-1] + self.gap / 2
            if groups.is_binned:
                limits = near_range(numbers, self.places)
            self.scale = Scale(title, limits, format="{:.10g}", whole=not (numbers % 1).any())
        self.pitch = float(np.ptp(self.scale.range)) / count
        self.columns: Floats = self.scale.range[0] + (np.arange(count) + 0.5) * self.pitch
        self.is_aligned = bool(np.allclose(self.columns - self.places, 0, atol=self.pitch / 100))
        """Whether each column is under its group. If not, it needs the group's name."""


def near_range(values: Floats, means: Floats, bounds: Floats | None = None) -> Range:
    """A few far sketches, or the interval of two participants, must not flatten the rest."""
    bottom, top = np.quantile(values, [_FAR_TAIL, 1 - _FAR_TAIL], method="nearest")
    reach = (top - bottom) / 2 or np.ptp(values)
    near = values[(values >= bottom - reach) & (values <= top + reach)]
    within = means if bounds is None else np.clip(bounds, bottom - reach, top + reach)
    return limits_of(near.min(), near.max(), means, within, padding=0.04)
