"""Rebuild the label-free vocabularies. Raise their feature sets' versions if the result changes."""

import numpy as np
from public_data import in_test_tenth, tu_berlin

from sketchstudio.features import bag_of_features, fisher
from sketchstudio.sketch.ink import ink


def main() -> None:
    inks = [ink(entry.sketch) for entry in [e for e in tu_berlin() if not in_test_tenth(e)][::6]]
    np.save(bag_of_features.VOCABULARY_FILE, bag_of_features.learn_vocabulary(inks))
    np.savez(fisher.MIXTURE_FILE, **fisher.learn_mixture(inks)._asdict())


if __name__ == "__main__":
    main()
