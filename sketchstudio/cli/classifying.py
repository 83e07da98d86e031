"""The command that guesses what sketches show."""

from typing import Annotated

from typer import Exit, Option

from sketchstudio.cli.options import AsJson, Dask, Sources, WhereOption
from sketchstudio.cli.output import emit, to_stderr, watching
from sketchstudio.errors import StudioError
from sketchstudio.formats import Unreadable
from sketchstudio.tasks import classifying
from sketchstudio.tasks.training import DEFAULT_MODEL, SHIPPED, recogniser_of_words
from sketchstudio.wording import percent


def classify(
    sources: Sources,
    model: Annotated[str, Option(help=f"{', '.join(SHIPPED)}, or a file.")] = DEFAULT_MODEL,
    top: Annotated[int, Option(min=1, help="How many guesses.")] = 5,
    among: Annotated[
        str | None, Option(metavar="A,B,C", help="Only these of the model's categories.")
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="A,B,C", help="Choose among any words, with SigLIP 2.")
    ] = None,
    where: WhereOption = None,
    dask: Dask = None,
    as_json: AsJson = False,
) -> None:
    """Guess what each sketch shows, in files, folders, zips or collections."""
    if labels and model != DEFAULT_MODEL:
        raise StudioError("give --labels or --model, not both: SigLIP 2 chooses among --labels")
    recogniser = recogniser_of_words(labels.split(",")) if labels else model
    chosen = None if among is None else [name for n in among.split(",") if (name := n.strip())]
    failed = False
    with watching() as progress:
        for item in classifying.classify(
            sources,
            recogniser,
            top=top,
            among=chosen,
            where=where,
            dask=dask,
            notify=to_stderr,
            progress=progress,
        ):
            if isinstance(item, Unreadable):
                failed = True
                to_stderr(item)
            else:
                emit(as_json, _record(item), _line(item))
    raise Exit(int(failed))


def _record(item: classifying.Classified) -> dict[str, object]:
    guesses, unknown = item.recognition
    return {
        "name": item.name,
        "predictions": [{"label": label, "probability": round(p, 6)} for label, p in guesses],
        "sure": item.recognition.is_sure,
        "unknown": round(unknown, 6),
        "in_sample": item.in_sample,
    }


def _line(item: classifying.Classified) -> str:
    line = f"{item.name}: " + ", ".join(
        f"{label} {percent(p)}" for label, p in item.recognition.guesses
    )
    if item.recognition.is_unknown:
        line += " (nothing I know)"
    elif not item.recognition.is_sure:
        line += " (not sure)"
    if item.in_sample:
        line += " (in-sample)"
    return line
