"""What inflates a score on real studies: participants in several folds, relabels, majorities."""

from harness import public_data, scratch_collection

import sketchstudio as ss
from sketchstudio.tasks.reviewing import accept

STUDIES = public_data.data_folder() / "studies"
SOURCES = {
    "chairs/svg.zip": "{game}_{label}_{repetition}",
    "machines/strokes.csv": None,
    "objects.json": None,
    "children/drawings.csv": None,
}


def report_relabels(study: ss.Collection) -> None:
    doubts = [each for each in ss.audit(study, "fast").findings if each.kind == "label"]
    accept(study, doubts)
    print(f"  after accepting {len(doubts)} relabels:", ss.evaluate(study, "ova-svm", "hog-bof"))
    study.history.undo()


def report_guesses(study: ss.Collection) -> None:
    guesses = STUDIES / "children/guesses.csv"
    ss.annotate(study, guesses, key="imNameShort=filename", rater="workerid")
    run = ss.evaluate_predictions(study, "rating")
    print(f"  {run}. {run.method}")


def main() -> None:
    for source, pattern in SOURCES.items():
        with scratch_collection() as study:
            ss.import_sources(study, STUDIES / source, pattern=pattern)
            print(f"{source}: {ss.participant(study)}")
            print("  by default:", ss.evaluate(study, "ova-svm", "hog-bof"))
            print("  not grouped:", ss.evaluate(study, "ova-svm", "hog-bof", group=""), flush=True)
            if source.startswith("children"):
                report_relabels(study)
                report_guesses(study)


if __name__ == "__main__":
    main()
