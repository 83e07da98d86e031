import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

from sketchstudio.analysis.styles import find_styles
from sketchstudio.analysis.traits import portraits
from sketchstudio.sketch import Sketch
from sketchstudio.starter import draw


def mixture(sizes, dimensions=60, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return rng.normal(size=(len(sizes), dimensions))[truth] + rng.normal(
        size=(len(truth), dimensions)
    ), truth


@pytest.mark.parametrize("sizes", [(40, 40), (50, 20, 10), (1500, 900)])
def test_planted_styles_come_apart(sizes):
    vectors, truth = mixture(sizes)
    styles = find_styles(vectors)
    assert styles.best_k == len(sizes)
    assert adjusted_rand_score(truth, styles.style_of[styles.best_k - 1]) > 0.95


def test_the_silhouette_is_rousseeuws():
    vectors, truth = mixture((30, 30))
    assert find_styles(vectors).silhouette(2) == pytest.approx(
        silhouette_score(vectors, truth), abs=1e-3
    )


@pytest.mark.parametrize("decay", [0, 0.5, 1.5])
def test_data_with_no_structure_has_one_style(decay):
    spread = np.arange(1, 501) ** -float(decay)
    clouds = (np.random.default_rng(seed).normal(size=(80, 500)) * spread for seed in range(5))
    assert [find_styles(cloud).best_k for cloud in clouds] == [1] * 5


def test_by_angle_lengths_make_no_style_and_a_cloud_is_still_one():
    vectors, truth = mixture((40, 40))
    stretched = vectors * np.random.default_rng(0).uniform(0.5, 2, (80, 1))
    styles = find_styles(stretched, np.asarray)
    assert [set(truth[members]) for members in styles.clusters(styles.best_k)] in (
        [{0}, {1}],
        [{1}, {0}],
    )
    clouds = (np.random.default_rng(s).normal(size=(80, 200)) / np.arange(1, 201) for s in range(5))
    assert [find_styles(cloud + 0.02, np.asarray).best_k for cloud in clouds] == [1] * 5


def test_two_strays_are_outliers_not_a_style():
    vectors, _ = mixture((40, 40))
    styles = find_styles(np.vstack([vectors, np.full((2, 60), 5)]))
    assert (styles.best_k, styles.outliers.tolist()) == (2, [80, 81])


@pytest.mark.parametrize("vectors", [np.ones((1, 9)), np.eye(2), np.eye(5), np.ones((50, 9))])
@pytest.mark.parametrize("space", [None, np.asarray])
def test_tiny_and_identical_categories_have_one_style(vectors, space):
    styles = find_styles(vectors, space)
    assert (styles.best_k, styles.silhouette(1)) == (1, None)
    assert len(styles.clusters(1)[0]) == len(styles.positions) == len(vectors)


def test_members_run_from_typical_to_odd():
    vectors, _ = mixture((40, 40))
    members = find_styles(vectors).clusters(2)[0]
    distances = np.linalg.norm(vectors[members] - vectors[members].mean(axis=0), axis=1)
    assert (np.diff(distances) > -1e-3).all()


def test_the_words_say_what_differs():
    houses = [draw("house", "front", seed) for seed in range(6)]
    tall = [Sketch.from_strokes([stroke * (0.4, 1) for stroke in h.strokes[:3]]) for h in houses]
    wide_words, tall_words = (portrait.words.lower() for portrait in portraits([houses, tall]))
    assert "busier" in wide_words
    assert "taller" in tall_words
    assert "fewer strokes (3 against" in tall_words


def test_the_words_say_how_the_same_shape_was_drawn():
    turn = np.linspace(0, 6, 40)
    circles = [np.column_stack([np.cos(turn), np.sin(turn)]) * size for size in (50, 80, 90)]
    styles = [[Sketch.from_strokes([circle[::way]]) for circle in circles] for way in (1, -1)]
    clockwise, backwards = (each.words for each in portraits(styles, by_process=True))
    assert "often clockwise" in clockwise
    assert "often anticlockwise" in backwards


def test_mirror_images_face_different_ways():
    wedge = np.array([(0, 0), (0, 60), (100, 30), (0, 0)])
    shaky = wedge + np.random.default_rng(0).normal(0, 2, (2, 6, 4, 2))
    right, left = (
        [Sketch.from_strokes([s]) for s in each] for each in (shaky[0], shaky[1] * (-1, 1))
    )
    first, second = (portrait.words for portrait in portraits([right, left]))
    assert first.startswith("Faces the other way from style 2")
    assert second.startswith("Faces the other way from style 1")
    assert "narrower on the right" in first
    assert "narrower on the left" in second


def test_styles_that_do_not_differ_get_no_sentence():
    houses = [draw("house", "front", seed) for seed in range(6)]
    assert [portrait.words for portrait in portraits([houses, houses])] == ["", ""]


@pytest.mark.parametrize("shape", ["exponential", "lognormal", "uniform"])
def test_data_with_one_peak_is_not_separate_styles(shape):
    for seed in range(3):
        vectors = getattr(np.random.default_rng(seed), shape)(size=(80, 30)) / np.arange(1, 31)
        styles = find_styles(vectors)
        assert not styles.are_separate(styles.best_k)


def test_a_planted_split_is_separate_and_stable_and_a_forced_one_is_neither():
    planted, cloud = (find_styles(mixture(sizes)[0]) for sizes in ((40, 40), (80,)))
    assert planted.are_separate(2)
    assert planted.stability(2) > 0.95
    assert not cloud.are_separate(2)
    assert cloud.stability(2) < 0.5


def test_a_large_category_is_sampled_by_content():
    vectors, _ = mixture((700, 600), dimensions=8)
    forwards, backwards = (find_styles(each, max_k=2) for each in (vectors, vectors[::-1]))
    assert (
        np.isnan(forwards.silhouettes[1]) == np.isnan(backwards.silhouettes[1])[::-1]
    ).mean() > 0.99
