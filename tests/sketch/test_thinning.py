import numpy as np
from scipy import ndimage
from skimage.morphology import skeletonize

from sketchstudio.sketch.thinning import thin


def test_thinning_gives_the_skeleton_that_stored_models_learned_from():
    rng = np.random.default_rng(0)
    for _ in range(300):
        noise = ndimage.uniform_filter(rng.random(rng.integers(1, 40, 2)), rng.integers(1, 6))
        inked = np.pad(noise > np.quantile(noise, rng.random()), 1)
        assert np.array_equal(thin(inked), skeletonize(inked))
