"""The `--figure` option that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from sketchstudio.cli.output import to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.figures import figure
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
    """Checks the options before the long work. Call the result as you would `figure`."""
    millimetres = parse_size(size) if size else None
    if path:
        check_figure_path(collection, path)

    def write(result: object, **options: Any) -> None:
        if path:
            with watching() as progress:
                made = figure(result, **options, collection=collection, progress=progress)
            made.save(path, millimetres)
            to_stderr(f"Wrote {path}")

    return write
