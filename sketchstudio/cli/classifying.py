"""The command that guesses what sketches show."""

import json
from typing import Annotated

from typer import Option

from sketchstudio.cli.options import AsJson, Dask, Sources, WhereOption
from sketchstudio.cli.output import print_notes, watching
from sketchstudio.tasks import classifying
from sketchstudio.tasks.training import DEFAULT_MODEL, SHIPPED


def classify(
    sources: Sources,
    model: Annotated[str, Option(help=f"{', '.join(SHIPPED)}, or a file.")] = DEFAULT_MODEL,
    top: Annotated[int, Option(help="How many guesses.")] = 5,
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
    with watching() as progress:
        found = classifying.classify(
            sources,
            model,
            top=top,
            among=among,
            labels=labels,
            where=where,
            dask=dask,
            progress=progress,
        )
        for item in found:  # not through `records`, which would keep them all
            if isinstance(item, classifying.Classified):
                print(json.dumps(item.record()) if as_json else item, flush=True)
    print_notes(found)
