"""The `--figure` option that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

from sketchstudio.cli.output import to_stderr
from sketchstudio.collection import Collection
from sketchstudio.tasks.exporting import check_figure_path, parse_size

FigureFile = Annotated[
    Path | None,
    Option("--figure", metavar="OUT", help="Also draw it: .pdf, .svg or .png; .csv for its table."),
]
FigureSize = Annotated[
    str | None, Option("--figure-size", metavar="WxH", help="In millimetres, such as 120x80.")
]


def figure_writer(
    collection: Collection, path: Path | None, size: str | None
) -> Callable[..., None]:
    """Checks the options before the long work. Call the result with a figure's kind and data."""
    millimetres = parse_size(size) if size else None
    if path:
        check_figure_path(collection, path)

    def write(kind: str, *results: object) -> None:
        if path:
            from sketchstudio.figures.offscreen import write_figure  # Qt is slow to import

            write_figure(kind, results, collection, path, millimetres)
            to_stderr(f"Wrote {path}")

    return write
