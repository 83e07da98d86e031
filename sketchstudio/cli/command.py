"""How a task becomes a command: open the collection, run it, print its result, draw its figure."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from inspect import Parameter
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, get_args, get_origin

from typer import Option

from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import explain, print_rows, to_stderr, watching
from sketchstudio.collection import Collection

Lines = Callable[[Any], Iterable[object]]
_FIGURE_OPTIONS = {
    "figure": Annotated[
        Path | None,
        Option(metavar="OUT", help="Also draw it: .pdf, .svg or .png; .csv for its table."),
    ],
    "figure_size": Annotated[
        str | None, Option(metavar="WxH", help="In millimetres, such as 120x80.")
    ],
}


def command(
    task: Callable[..., Any],
    /,
    *,
    draws: dict[str, Any] | None = None,
    streams: Callable[[Any], bool] | None = None,
    **options: Any,
) -> Callable[[Lines], Callable[..., None]]:
    """Make a command of a task, and of a function that gives the lines that people read.

    The function's docstring is the command's help. Defaults are the task's own, and the command
    takes a collection and `--where` if the task does.

    options: each argument of the task that the command has, as typer annotates it.
    draws: gives it `--figure`, with these options of `figure`.
    streams: which partial results are printed as they come, in place of the whole result.
    """
    takes = inspect.signature(task).parameters
    declared: dict[str, Any] = {"file": CollectionFile} if "collection" in takes else {}
    declared |= options | ({"where": WhereOption} if "where" in takes else {})
    of_figure = {} if draws is None else _FIGURE_OPTIONS | draws
    declared |= of_figure

    def decorate(lines: Lines) -> Callable[..., None]:
        def run(as_json: bool, file: Path | None = None, **typed: Any) -> None:
            def show_partial(partial: Any) -> None:
                if streams and streams(partial):
                    print_rows(partial, as_json, lines)

            given = {name: value for name, value in typed.items() if value is not None}
            drawn = {name: given.pop(name) for name in of_figure if name in given}
            with ExitStack() as stack:
                if file:
                    given["collection"] = stack.enter_context(Collection(file))
                draw = _figure_writer(given["collection"], **drawn) if drawn else None
                with watching() as progress:
                    if "progress" in takes:
                        given["progress"] = replace(progress, on_partial=show_partial)
                    result = task(**given)
                if draw:  # last, even if the result has a problem or nobody reads it to its end
                    stack.callback(draw, result)
                last_line = "" if streams else print_rows(result, as_json, lines)
                explain(result, last_line)

        parameters = [
            Parameter(
                name,
                Parameter.KEYWORD_ONLY,
                default=_default(takes.get(name), kind),
                annotation=kind,
            )
            for name, kind in declared.items()
        ]
        as_json = Parameter("as_json", Parameter.KEYWORD_ONLY, default=False, annotation=AsJson)
        run.__signature__ = inspect.Signature([*parameters, as_json])  # type: ignore[attr-defined]
        run.__annotations__, run.__doc__ = declared | {"as_json": AsJson}, lines.__doc__
        return run

    return decorate


def _default(of_task: Parameter | None, annotation: Any) -> Any:
    """An option that may be None is left to the task. Any other has its default, or is required."""
    kind = get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
    if NoneType in get_args(kind):
        return None
    return Parameter.empty if of_task is None or of_task.default is None else of_task.default


def _figure_writer(
    collection: Collection,
    figure: Path | None = None,
    figure_size: str | None = None,
    **options: Any,
) -> Callable[[Any], None] | None:
    """Checks the options before the long work."""
    from sketchstudio import figures
    from sketchstudio.tasks.exporting import check_figure_path, parse_size

    size = parse_size(figure_size) if figure_size else None
    if "colour" in options:
        collection.fields().named(options["colour"])
    if figure is None:
        return None
    check_figure_path(collection, figure)

    def write(result: Any) -> None:
        with watching() as progress:
            plot = figures.figure(result, **options, collection=collection, progress=progress)
        plot.save(figure, size)
        to_stderr(f"Wrote {figure}")

    return write
