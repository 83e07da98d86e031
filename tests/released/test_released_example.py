"""The program that the first release's manual shows keeps working."""

EXAMPLE = """
from sketchstudio.collection import Collection
from sketchstudio.starter import draw, starter_entries
from sketchstudio.tasks.evaluating import evaluate
from sketchstudio.tasks.training import train

with Collection("example.sketches", create=True) as collection:
    collection.add(starter_entries(per_style=2))
    for run in evaluate(collection, ["knn", "ova-svm"], "hog-bof", folds=2):
        print(run.model, f"{run.evaluation.test_accuracy:.0%}")
    recogniser = train(collection, "ova-svm", "hog-bof")

[guesses] = recogniser.guess([draw("house", "front", seed=99)])
print(guesses[0].label)
"""


def test_the_first_manuals_example_still_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(EXAMPLE, {})
    assert capsys.readouterr().out.split()[::2] == ["knn", "ova-svm", "house"]
