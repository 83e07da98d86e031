"""The one policy for the features of a task that was given none."""

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection
from sketchstudio.features.catalogue import FAST, PAPER_FEATURES, feature_set
from sketchstudio.result import Note
from sketchstudio.tasks.vectors.leakage import is_in_sample

SMALL_COLLECTION = 1_000
"""The large network describes this many in about half a minute of one core."""


def default_features(
    collection: Collection, *, worth_a_wait: bool = False, tested: Ints | None = None
) -> str:
    """The best features that are quick enough, and never any that learned the labels under test.

    worth_a_wait: the task gains from the large network, as a model that learns from it does.
    tested: the sketches whose labels will be scored or checked.
    """
    features = "network" if worth_a_wait and collection.count() <= SMALL_COLLECTION else FAST
    if tested is not None and is_in_sample(collection, tested, feature_set(features).trained_on):
        return PAPER_FEATURES
    return features


def why_default(asked: object, features: str) -> tuple[Note, ...]:
    """A note, if the policy had to pass over the networks."""
    text = f"The networks learned from these sketches, so the weaker {features} features were used."
    return (Note("assumed", text),) if not asked and features == PAPER_FEATURES else ()
