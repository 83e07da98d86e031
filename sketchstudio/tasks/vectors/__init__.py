"""Sketches as feature vectors: computing and storing them, and finding copies and leakage."""

from sketchstudio.tasks.vectors.copies import (
    DIMENSIONS,
    Copies,
    best_first,
    copy_groups,
    find_copies,
    identical_groups,
)
from sketchstudio.tasks.vectors.dask import on_dask
from sketchstudio.tasks.vectors.describing import (
    STRONGEST_SHIPPED,
    compact_vectors,
    describe,
    features_named,
    has_vector,
    in_memory,
    lazy_vectors,
    transform,
    vector_batches,
    vectors,
    vectors_of,
)
from sketchstudio.tasks.vectors.leakage import (
    FAST,
    LARGE_COLLECTION,
    data_sets_behind,
    default_features,
    is_in_sample,
    learned_features,
    seen_by,
)
from sketchstudio.tasks.vectors.own import is_own
from sketchstudio.tasks.vectors.store import full_recipe
from sketchstudio.tasks.vectors.stored import StoredVectors

__all__ = [
    "DIMENSIONS",
    "FAST",
    "LARGE_COLLECTION",
    "STRONGEST_SHIPPED",
    "Copies",
    "StoredVectors",
    "best_first",
    "compact_vectors",
    "copy_groups",
    "data_sets_behind",
    "default_features",
    "describe",
    "features_named",
    "find_copies",
    "full_recipe",
    "has_vector",
    "identical_groups",
    "in_memory",
    "is_in_sample",
    "is_own",
    "lazy_vectors",
    "learned_features",
    "on_dask",
    "seen_by",
    "transform",
    "vector_batches",
    "vectors",
    "vectors_of",
]
