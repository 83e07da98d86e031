"""Rebuild the fingerprints of every sketch that a shipped model learned from."""

import numpy as np
from public_data import doodle_role, doodles, in_test_tenth, teaches_embedding, tu_berlin

from sketchstudio.features.fingerprints import fingerprint, fingerprint_file
from sketchstudio.sketch.ink import ink


def main() -> None:
    training = [entry for entry in doodles() if doodle_role(entry) == "training"]
    seen = {
        "tu-berlin": [entry for entry in tu_berlin() if not in_test_tenth(entry)],
        "quickdraw": [entry for entry in training if teaches_embedding(entry)],
        "quickdraw-more": [entry for entry in training if not teaches_embedding(entry)],
    }
    for name, entries in seen.items():
        np.save(fingerprint_file(name), [fingerprint(ink(entry.sketch)) for entry in entries])


if __name__ == "__main__":
    main()
