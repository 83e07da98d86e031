"""A sketch with what is known about it."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from sketchstudio.sketch.parts import Parts
from sketchstudio.sketch.ratings import Rated
from sketchstudio.sketch.sketch import Sketch

LABEL_SOURCES = ("import", "user", "model")
PARTS_SOURCES = (*LABEL_SOURCES, "synthetic")


@dataclass(frozen=True)
class Entry:
    """A sketch on its way into or out of a collection."""

    name: str
    sketch: Sketch
    label: str | None = None
    tags: tuple[str, ...] = ()
    note: str = ""
    parts: Parts = field(default_factory=dict)
    excluded: bool = False
    """Left out of training."""
    label_source: str = "import"
    """Who gave the label: `import`, `user`, or `model` for an accepted suggestion."""
    imported_label: str | None = None
    """The label it first came with. Read only when `label_source` is not `import`."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Whatever else the source says, as JSON values. The collection works out their types."""
    parts_source: str = "import"
    """Who named the parts, as `label_source` says of the label."""
    ratings: Mapping[str, Rated] = field(default_factory=dict)
    """By the name of their question."""
    source: str | None = field(default=None, compare=False)
    """The file, folder or zip that it is being read from."""
    measures: Sequence[float] | None = field(default=None, compare=False)
    """Its row of `measure`, where a worker has saved the collection that work."""

    def __repr__(self) -> str:
        return f"Entry({self.name!r}, {self.sketch!r}, {self.label!r})"

    def _repr_html_(self) -> str:
        picture = b64encode(self.sketch._repr_png_()).decode()
        return (
            f'<img src="data:image/png;base64,{picture}" alt="A sketch">'
            f"<div><b>{escape(self.label or '')}</b> {escape(self.name)}</div>"
        )
