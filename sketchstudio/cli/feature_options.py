"""The forms of `--features`. Apart from the other options, as naming them loads scikit-learn."""

from typing import Annotated

from typer import Option

from sketchstudio.features.catalogue import FEATURES
from sketchstudio.tasks.vectors import SMALL_COLLECTION

_NAMES = f"One of {', '.join(FEATURES)}"
_ANY = f"{_NAMES}, an .npz file of names and vectors, or the name of such vectors."
_BEST = f"Default: network, or fast past {SMALL_COLLECTION:,} sketches"
StyleFeatures = Annotated[str | None, Option(help=f"{_ANY} In place of --by.")]
StrongFeatures = Annotated[str | None, Option(help=f"{_ANY} {_BEST}.")]
QuickFeatures = Annotated[str | None, Option(help=f"{_ANY} Default: fast.")]
BestFeatures = Annotated[
    str | None,
    Option(help=f"{_ANY} {_BEST}; hog-bof, the paper's, on sketches that the networks learned."),
]
