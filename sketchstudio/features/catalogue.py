"""The feature sets on offer. A new one is a module and a line here."""

from collections.abc import Callable
from dataclasses import dataclass

from sketchstudio.arrays import Floats
from sketchstudio.errors import StudioError
from sketchstudio.features.bag_of_features import BagOfFeatures, balanced
from sketchstudio.features.base import Features
from sketchstudio.features.embedding import FastEmbedding, NetworkEmbedding
from sketchstudio.features.fisher import FisherVectors
from sketchstudio.features.semantic import SemanticEmbedding
from sketchstudio.features.spatial import Layout, OrientationPyramid
from sketchstudio.features.temporal import DrawingProcess
from sketchstudio.sketch.ink import INK_VERSION


@dataclass(frozen=True)
class FeatureSet:
    title: str
    transformer: Features
    version: int = 1
    """Raise it when the same ink would get other numbers."""
    needs_strokes: bool = False
    trained_on: tuple[str, ...] = ()
    """Data sets whose labels shaped it. Scores on their training sketches are inflated."""
    too_large_for_workers: bool = False
    batch: int = 32
    """How many sketches to describe at a time."""
    for_styles: Callable[[Floats], Floats] | None = None
    """Maps vectors to a space where styles differ by their angle."""
    definition: str = ""
    """A sentence for the readers of a methods paragraph, to whom its name means nothing."""

    @property
    def recipe(self) -> str:
        return f"v{self.version}-ink{INK_VERSION}"


PAPER_FEATURES = "hog-bof"
FAST = "fast"
PUBLIC_DATA = ("tu-berlin", "quickdraw", "quickdraw-more")
FEATURES = {
    "hog-bof": FeatureSet(
        "The paper's (hog-bof)",
        BagOfFeatures(),
        for_styles=balanced,
        definition="The hog-bof features are a bag of 500 words of local line orientations.",
    ),
    "layout": FeatureSet("Layout", Layout()),
    "temporal": FeatureSet("How it was drawn", DrawingProcess(), needs_strokes=True),
    "pyramid": FeatureSet("Orientation pyramid", OrientationPyramid()),
    "fisher": FeatureSet("Fisher vectors", FisherVectors()),
    "network": FeatureSet(
        "Large network",
        NetworkEmbedding("network"),
        trained_on=PUBLIC_DATA,
        definition="The network features are the 512 units of the last hidden layer of"
        " ConvNeXt-Pico, fine-tuned on TU-Berlin and Quick, Draw! sketches.",
    ),
    "fast": FeatureSet(
        "Fast network",
        FastEmbedding(),
        trained_on=PUBLIC_DATA,
        batch=512,
        definition="The fast features are the 256 units of the last hidden layer of a small"
        " convolutional network, trained on TU-Berlin and Quick, Draw! sketches.",
    ),
    # Stored models depend on these very weights, so they are never trained again.
    "embedding": FeatureSet(
        "Earlier network", NetworkEmbedding("embedding"), trained_on=("tu-berlin", "quickdraw")
    ),
    "siglip": FeatureSet("SigLIP 2", SemanticEmbedding(), too_large_for_workers=True),
}


def feature_set(name: str) -> FeatureSet:
    if name not in FEATURES:
        raise StudioError(f"no features are called {name}: choose from {', '.join(FEATURES)}")
    return FEATURES[name]


def usable_features(*, has_strokes: bool) -> dict[str, str]:
    """Names and titles."""
    return {
        name: kind.title for name, kind in FEATURES.items() if has_strokes or not kind.needs_strokes
    }
