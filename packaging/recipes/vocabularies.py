"""Rebuild the label-free vocabularies. Raise their feature sets' versions if the result changes."""

import numpy as np
from public_data import in_test_tenth, tu_berlin

from sketchstudio.features import bag_of_features, fisher
from sketchstudio.sketch.ink import ink


def main() -> None:
    sketches = [entry.sketch for entry in tu_berlin() if not in_test_tenth(entry)][::6]
    inks = list(map(ink, sketches))
    np.save(bag_of_features.VOCABULARY_FILE, bag_of_features.learn_vocabulary(inks))
    vectors = bag_of_features.BagOfFeatures().transform(sketches)
    np.savez(bag_of_features.BALANCE_FILE, **bag_of_features.learn_balance(vectors))
    np.savez(fisher.MIXTURE_FILE, **fisher.learn_mixture(inks)._asdict())


if __name__ == "__main__":
    main()
