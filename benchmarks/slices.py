"""Weak slices on real studies' own fields: planted ones, and none where mistakes are noise."""

from dataclasses import replace

import numpy as np
from harness import public_data, scratch_collection
from scipy import special

import sketchstudio as ss
from sketchstudio.tasks.evaluating import Run

STUDIES = public_data.data_folder() / "studies"
PLANTED = {
    "children/drawings.csv": ["age<=4", "strokes>8", "trial_num>=8"],
    "chairs/svg.zip": ["repetition<=0", "strokes<=2", "strokes>12"],
}
PATTERNS = {"chairs/svg.zip": "{game}_{label}_{repetition}"}
TRIALS, NOISE_TRIALS = 20, 100
USUAL, WEAK = 0.8, 0.45


def found_when(run: Run, odds: np.ndarray, random: np.random.Generator) -> list:
    """The slices of a run that is right by chance, with these log odds."""
    truth = run.evaluation.truth
    right = random.random(len(truth)) < special.expit(odds)
    made = replace(run.evaluation, guesses=np.where(right, truth, truth - 1)[:, None])
    return ss.slices(run.collection, replace(run, evaluation=made)).slices


def overlap(first: np.ndarray, second: np.ndarray) -> float:
    return len(np.intersect1d(first, second)) / len(np.union1d(first, second))


def main() -> None:
    random = np.random.default_rng(0)
    for source, plants in PLANTED.items():
        with scratch_collection() as study:
            ss.import_sources(study, STUDIES / source, pattern=PATTERNS.get(source))
            run = ss.evaluate_predictions(study, "label")
            people = np.unique(run.evaluation.groups, return_inverse=True)[1]
            print(f"{source}: {ss.slices(study, run).method}")
            for spread in (0, 1):
                skills = random.normal(special.logit(USUAL), spread, (NOISE_TRIALS, len(people)))
                alarms = sum(bool(found_when(run, each[people], random)) for each in skills)
                print(f"  noise, people's sd {spread}: {alarms} of {NOISE_TRIALS} list any")
            for where in plants:
                planted = study.ids(where)
                odds = special.logit(np.where(np.isin(run.ids, planted), WEAK, USUAL))
                lists = [found for _ in range(TRIALS) if (found := found_when(run, odds, random))]
                firsts = sum(overlap(found[0].ids, planted) > 0.5 for found in lists)
                print(
                    f"  {where} ({len(planted)}): first in {firsts} of {TRIALS},"
                    f" nothing listed in {TRIALS - len(lists)},"
                    f" more than one in {sum(len(found) > 1 for found in lists)}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
