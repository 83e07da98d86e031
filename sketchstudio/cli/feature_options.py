"""The forms of `--features`. Apart from the other options, as naming them loads scikit-learn."""

from typing import Annotated

from typer import Option

from sketchstudio.features.catalogue import FEATURES
from sketchstudio.tasks.vectors import LARGE_COLLECTION

_NAMES = f"One of {', '.join(FEATURES)}"
_ANY = f"{_NAMES}, or an .npz file of names and vectors."
_LEARNED = f"Default: network, or fast past {LARGE_COLLECTION:,} sketches"
Features = Annotated[str, Option(help=_ANY)]
ComputedFeatures = Annotated[str | None, Option(help=f"{_NAMES}. {_LEARNED}.")]
LearnedFeatures = Annotated[str | None, Option(help=f"{_ANY} {_LEARNED}.")]
BestFeatures = Annotated[
    str | None, Option(help=f"{_ANY} {_LEARNED}; hog-bof on sketches the network saw.")
]
