"""Sketches to vectors. Each is a scikit-learn transformer, and so can start a `Pipeline`."""

from sketchstudio.features.bag_of_features import BagOfFeatures
from sketchstudio.features.embedding import FastEmbedding, NetworkEmbedding
from sketchstudio.features.fisher import FisherVectors
from sketchstudio.features.semantic import SemanticEmbedding
from sketchstudio.features.spatial import Layout, OrientationPyramid
from sketchstudio.features.temporal import DrawingProcess

__all__ = [
    "BagOfFeatures",
    "DrawingProcess",
    "FastEmbedding",
    "FisherVectors",
    "Layout",
    "NetworkEmbedding",
    "OrientationPyramid",
    "SemanticEmbedding",
]
