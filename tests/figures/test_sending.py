"""The window pickles a figure for the worker that exports it."""

import pickle

import numpy as np
import pytest

import sketchstudio as ss
from sketchstudio.analysis.explanation import GuessHistory
from sketchstudio.figures.catalogue import figure_of
from sketchstudio.figures.drawing.page import Page
from sketchstudio.figures.styles import SilhouettePlot, category_map, silhouette_against_k
from sketchstudio.figures.timeline import GuessTimeline
from sketchstudio.progress import SILENT
from sketchstudio.sketch.timeline import Timeline


@pytest.mark.usefixtures("qapp")
def test_each_kind_of_figure_is_the_same_after_pickling(collection, entries):
    runs = ss.evaluate(collection, "knn", "layout", folds=2)
    styles = ss.styles(collection, "house", "layout")["house"]
    results = [
        *((runs, {"plot": plot}) for plot in ("models", "matrix", "tree")),
        (styles, {}),
        (ss.effect(collection, "strokes", by="label"), {}),
        (ss.predict(collection, "ink_area", features="layout"), {}),
        (ss.similarity_between(collection, "label", features="layout"), {}),
    ]
    titles = list(map(str, range(styles.k)))
    history = GuessHistory(np.array([0.0, 9.0]), {"fish": np.array([0.1, 0.9])}, 0, [])
    for figure in [
        *(figure_of(result, collection, options, SILENT)[0] for result, options in results),
        SilhouettePlot(styles, titles),
        category_map(styles, titles),
        silhouette_against_k(styles),
        GuessTimeline(history, Timeline(entries[0].sketch)),
    ]:
        page = Page(figure, (90, 90))
        sent = pickle.loads(pickle.dumps(page))
        assert sent.render(".svg", {}.get) == page.render(".svg", {}.get), figure.name
