"""Suggested labels, on doodles that no shipped network saw: from few labels, and for a user."""

import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
from harness import public_data, scratch_collection

from sketchstudio.collection import Collection
from sketchstudio.formats.ndjson import from_line
from sketchstudio.models.catalogue import make_model
from sketchstudio.sketch import Entry
from sketchstudio.tasks.reviewing import Backlog, clusters_to_name, suggest_for, unlabelled
from sketchstudio.tasks.vectors import default_features, vectors_of

_EACH, _DRAWS = 100, 12
_PAGE = 45  # what a window of 1366 by 768 holds
_TYPING = 3  # two letters of a category, and Enter


def unseen_doodles() -> list[Entry]:
    doodles = []
    with zipfile.ZipFile(public_data.data_folder() / "quickdraw-simplified.zip") as archive:
        for name in archive.namelist():
            if PurePosixPath(name).stem in public_data.LABELLING_CATEGORIES:
                entries = [from_line(line, name) for line in archive.read(name).splitlines()]
                doodles += [e for e in entries if public_data.doodle_role(e) == "labelling"][:_EACH]
    return [doodles[i] for i in np.random.default_rng(0).permutation(len(doodles))]


def from_few_labels(collection: Collection, truth: dict[int, str], most: int) -> None:
    """With `most` labels of one category and 3 of each other, beside a one-vs-all SVM."""
    ids, labels = np.array(list(truth)), np.array(list(truth.values()))
    vectors, names = (
        vectors_of(collection, ids, default_features(collection, worth_a_wait=True)),
        np.unique(labels),
    )
    results: dict[str, list[tuple[float, float]]] = {"spreading": [], "ova-svm": []}
    for draw in range(_DRAWS):
        dice, favoured = np.random.default_rng(draw), names[draw % len(names)]
        known = np.zeros(len(ids), bool)
        for name in names:
            members = np.flatnonzero(labels == name)
            known[dice.choice(members, most if name == favoured else 3, replace=False)] = True
        collection.edit.annotate("Label", {"label": {i: truth[i] for i in ids[known].tolist()}})
        guesses = suggest_for(collection, ids[~known]).guesses.values()
        collection.history.undo()
        svm = make_model("ova-svm").fit(vectors[known], labels[known])
        found = np.array([each[0].label for each in guesses]), svm.predict(vectors[~known])
        for some, guessed in zip(results.values(), found, strict=True):
            excess = (guessed == favoured).sum() / (labels[~known] == favoured).sum()
            some.append(((guessed == labels[~known]).mean(), excess))
    for method, some in results.items():
        right, excess = np.mean(some, axis=0)
        print(f"{most} and 3, {method}: {right:.1%}; that one is {excess:.1f} times too common")


def with_categories_missing(collection: Collection, truth: dict[int, str]) -> None:
    """With 3 labels of each of half the categories, and none of the rest."""
    ids, labels = np.array(list(truth)), np.array(list(truth.values()))
    sure = []
    for dice in map(np.random.default_rng, range(_DRAWS)):
        names = dice.permutation(np.unique(labels))[::2]
        known = np.concatenate([dice.choice(ids[labels == n], 3, replace=False) for n in names])
        collection.edit.annotate("Label", {"label": {i: truth[i] for i in known.tolist()}})
        guesses = suggest_for(collection, np.setdiff1d(ids, known)).guesses
        collection.history.undo()
        sure += [(truth[i] in names, best.probability) for i, (best, *_) in guesses.items()]
    for has_labels in (True, False):
        mean = np.mean([probability for each, probability in sure if each == has_labels])
        print(f"Categories {'with' if has_labels else 'without'} labels: {mean:.0%} sure")


class User:
    """Names the clusters, goes through the pages, then takes what is left one by one."""

    def __init__(self, collection: Collection, truth: dict[int, str], notices: float) -> None:
        self.collection, self.truth, self.notices = collection, truth, notices
        self.dice = np.random.default_rng(0)
        self.backlog, self.actions = Backlog(), Counter[str]()

    def run(self) -> None:
        for cluster in clusters_to_name(self.collection, unlabelled(self.collection)):
            page = cluster[:_PAGE]
            [(name, size)] = Counter(self.truth[i] for i in page).most_common(1)
            is_new = name not in self.collection.overview().categories
            if 3 * size < 2 * len(page):
                self.actions["skips"] += 1
            else:
                self.actions["typing"] += len(name) + 1 if is_new else _TYPING
                self.judge(page, name, "user")
        self.learn()
        while waiting := unlabelled(self.collection):
            groups = self.backlog.groups(waiting)
            self.learn()  # too late for the turn that has just been dealt
            if groups:
                label = self.backlog.next_label(groups)
                self.actions["pages"] += 1
                self.judge(groups[label][:_PAGE], label, "model")
                self.backlog.end_page(label)
            else:
                self.answer(self.backlog.least_certain_first(waiting)[0])

    def learn(self) -> None:
        waiting = unlabelled(self.collection)
        if self.backlog.is_due(waiting, self.collection.overview()):
            self.backlog.add_suggestions(suggest_for(self.collection, waiting))

    def judge(self, page: list[int], label: str, source: str) -> None:
        crossed = [i for i in page if self.truth[i] != label and self.dice.random() < self.notices]
        self.actions["crosses"] += len(crossed)
        self.backlog.reject(label, crossed)
        self.collection.edit.label([i for i in page if i not in crossed], label, source=source)

    def answer(self, sketch_id: int) -> None:
        label = self.truth[sketch_id]
        is_offered = label in dict(self.backlog.guesses_for(sketch_id))
        is_new = label not in self.collection.overview().categories
        self.actions["one by one"] += 1 if is_offered else len(label) + 1 if is_new else _TYPING
        self.collection.edit.label([sketch_id], label, source="model" if is_offered else "user")


def main() -> None:
    doodles = unseen_doodles()
    truth = {number: str(entry.label) for number, entry in enumerate(doodles, 1)}
    with scratch_collection() as collection:
        collection.add(replace(entry, label=None) for entry in doodles)
        features = default_features(collection, worth_a_wait=True)
        print(f"{len(doodles):,} doodles, by {features} features")
        for most in (3, 30):
            from_few_labels(collection, truth, most)
        with_categories_missing(collection, truth)
        for share in (1, 0.9, 0):
            user = User(collection, truth, share)
            user.run()
            right = np.mean(np.array(collection.values("label", list(truth))) == [*truth.values()])
            print(
                f"A user who notices {share:.0%} of the mistakes: {right:.1%} right"
                f" in {user.actions.total()} actions {dict(user.actions)}"
            )
            while collection.history.undo():
                pass


if __name__ == "__main__":
    main()
