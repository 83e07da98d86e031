"""Figures for programs and notebooks: they display themselves, and save with no display."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from sketchstudio.collection import Collection, Filter, Ids
from sketchstudio.errors import StudioError
from sketchstudio.locations import write_file
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.exporting import check_figure_path, parse_size
from sketchstudio.tasks.task import Positive, task

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.base import Figure, Millimetres


class Plot:
    """A figure, which a notebook displays and `save` writes to a file."""

    def __init__(
        self,
        figure: "Figure",
        read: Callable[[Ids], list[Sketch]],
        collection: Collection | None = None,
    ) -> None:
        self._figure, self._read, self._collection = figure, read, collection

    def save(self, path: Path | str, size: str | Sequence[float] | None = None) -> Path:
        """Write the figure on white, and return its path. A collection's sources are refused.

        path: ends in .pdf, .svg or .png (300 dpi), or in .csv for the table behind the figure.
        size: in millimetres, as (120, 80) or "120x80". By default, one that suits the figure.
        """
        from sketchstudio.figures.drawing.page import write_figure_table

        if not isinstance(path, str | Path):
            raise StudioError(f"a figure is saved to a file's path, not to {path!r}")
        path, size = Path(path), self._figure.size if size is None else parse_size(size)
        check_figure_path(self._collection, path)
        if path.suffix.lower() == ".csv":
            write_figure_table(path, self._figure, self._collection)
        else:
            write_file(path, self._rendered(path.suffix, size))
        return path

    def __repr__(self) -> str:
        width, height = self._figure.size
        return f"<Plot: {self._figure.name}, {width:.0f} x {height:.0f} mm>"

    def _repr_png_(self) -> bytes:
        return self._rendered(".png", self._figure.size)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        """The PNG with its width on paper, or a notebook would show it three times as large."""
        from sketchstudio.figures.drawing.base import PIXELS_PER_MM

        width = round(self._figure.size[0] * PIXELS_PER_MM)
        return {"image/png": self._repr_png_()}, {"image/png": {"width": width}}

    def _rendered(self, suffix: str, size: "Millimetres") -> bytes:
        from sketchstudio.figures.drawing.page import Page

        return Page(self._figure, size).render(suffix, lambda wanted: wanted.image(self._read))


@task(color="colour")
def figure(
    result: Any,
    *,
    plot: Literal["models", "matrix", "tree"] | None = None,
    colour: str | None = None,
    title: str | None = None,
    x_label: str | None = None,
    y_label: str | None = None,
    collection: Collection | None = None,
    progress: Progress = SILENT,
) -> Plot:
    """Draw a task's result, as a figure that displays in a notebook and has `save`.

    result: what `compare`, `effect`, `evaluate`, `styles` or `make_map` returned, or some of its
        runs or categories.
    plot: for runs, a chart of the `models`, or the best one's confusion `matrix` or `tree`.
        By default, the chart of several and the matrix of one.
    colour: for a map, the field that colours its points. By default, the label.
    title, x_label, y_label: in place of the figure's own; "" leaves one out.
    collection: where the result's sketches are, if not in the collection that made it.
    """
    from sketchstudio.figures.catalogue import figure_of
    from sketchstudio.figures.drawing.elements import Labels

    options = {k: v for k, v in {"plot": plot, "colour": colour}.items() if v is not None}
    made, collection = figure_of(result, collection, options, progress)
    made.labels = Labels(title, x_label, y_label)
    return Plot(made, collection.sketches, collection)


@task()
def gallery(
    collection: Collection | Sketch | Entry | Iterable[Sketch | Entry],
    where: Filter = None,
    *,
    caption: str | Sequence[Any] | None = None,
    order: str | None = None,
    descending: bool = False,
    most: Positive = 48,
    columns: Positive = 8,
) -> Plot:
    """Lay sketches out as a contact sheet, which displays in a notebook and has `save`.

    collection: a collection, or a list of sketches or entries.
    where: which of a collection's sketches.
    caption: a field, or several, to write under each; by default the label.
        For a list of sketches, one text for each.
    order, descending: the field that a collection's sketches are sorted by, and which way.
    most: how many are shown. The title says so if there are more.
    columns: how many go in a row.
    """
    from sketchstudio.figures.sheets import gallery_of_list, gallery_of_scope

    captions = [caption] if isinstance(caption, str) else None if caption is None else list(caption)
    if isinstance(collection, Collection):
        ids = collection.ids(where, order=order, descending=descending)
        sheet = gallery_of_scope(collection, where, ids, captions, most, columns)
        return Plot(sheet, collection.sketches, collection)
    if where or order or descending:
        raise StudioError("where, order and descending apply to a collection, not to a list")
    items = [collection] if isinstance(collection, Sketch | Entry) else list(collection)
    sheet, sketches = gallery_of_list(items, captions, most, columns)
    return Plot(sheet, lambda places: [sketches[place] for place in places])
