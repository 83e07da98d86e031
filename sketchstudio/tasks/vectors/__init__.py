"""Sketches as feature vectors: computing and storing them, and finding copies and leakage."""

from sketchstudio.features.catalogue import FAST
from sketchstudio.tasks.vectors.copies import (
    DIMENSIONS,
    Copies,
    best_first,
    copy_groups,
    find_copies,
    identical_groups,
)
from sketchstudio.tasks.vectors.dask import on_dask
from sketchstudio.tasks.vectors.defaults import (
    SMALL_COLLECTION,
    default_features,
    why_default,
)
from sketchstudio.tasks.vectors.describing import (
    Described,
    FeaturesOption,
    best_features,
    compact_vectors,
    describe,
    features_named,
    features_option,
    has_vector,
    in_memory,
    lazy_vectors,
    recipe_of,
    transform,
    vector_batches,
    vectors,
    vectors_of,
    why_no_vector,
)
from sketchstudio.tasks.vectors.forgetting import forget_vectors
from sketchstudio.tasks.vectors.given import read_given
from sketchstudio.tasks.vectors.leakage import is_in_sample, seen_by, training_fingerprints
from sketchstudio.tasks.vectors.own import is_own, own_names, own_scale
from sketchstudio.tasks.vectors.stored import StoredVectors

__all__ = [
    "DIMENSIONS",
    "FAST",
    "SMALL_COLLECTION",
    "Copies",
    "Described",
    "FeaturesOption",
    "StoredVectors",
    "best_features",
    "best_first",
    "compact_vectors",
    "copy_groups",
    "default_features",
    "describe",
    "features_named",
    "features_option",
    "find_copies",
    "forget_vectors",
    "has_vector",
    "identical_groups",
    "in_memory",
    "is_in_sample",
    "is_own",
    "lazy_vectors",
    "on_dask",
    "own_names",
    "own_scale",
    "read_given",
    "recipe_of",
    "seen_by",
    "training_fingerprints",
    "transform",
    "vector_batches",
    "vectors",
    "vectors_of",
    "why_default",
    "why_no_vector",
]
