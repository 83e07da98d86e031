"""Recognisability on real studies: by age, against adults' guesses, and after a few exclusions."""

import numpy as np
import pandas as pd
from harness import empty_profile, public_data, scratch_collection, seconds
from scipy.stats import spearmanr

from sketchstudio import Collection, compare, import_sources, table

STUDIES = public_data.data_folder() / "studies"
OTHERS = {"machines/strokes.csv": None, "chairs/svg.zip": "{game}_{label}_{repetition}"}
EXCLUDED, TRIALS = 4, 10


def measured(study: Collection) -> pd.DataFrame:
    compare(study, "recognisability")
    return table(study, "recognisability>=0")


def report_children(study: Collection) -> None:
    print(f"Measured in {seconds(lambda: measured(study)):.1f} s")
    found = compare(study, "recognisability", by="age")
    print(found.round(2).to_string(index=False), found.methods, sep="\n")
    drawings = measured(study)
    guessed = pd.read_csv(STUDIES / "children/guesses.csv").groupby("imNameShort").correct.mean()
    others = {
        "the share of adults who guessed right": drawings.filename.str.split("/")
        .str[-1]
        .map(guessed),
        "age": drawings.age,
        "the category's size": drawings.groupby("label").label.transform("size"),
    }
    for title, values in others.items():
        correlation = spearmanr(drawings.recognisability, values, nan_policy="omit").statistic
        print(f"Rank correlation with {title}: {correlation:.3f} over {values.count()} drawings")


def report_steadiness(name: str, study: Collection) -> None:
    before, rng, moved = measured(study).recognisability, np.random.default_rng(0), []
    for _ in range(TRIALS):
        study.edit.exclude(rng.choice(before.index, EXCLUDED, replace=False))
        moved.append(int(((measured(study).recognisability - before).abs() > 0.1).sum()))
        study.history.undo()
    print(f"{name}: excluding {EXCLUDED} of {len(before)} moves by over 0.1: {moved}")


def main() -> None:
    with empty_profile(), scratch_collection() as study:
        import_sources(study, STUDIES / "children/drawings.csv")
        report_children(study)
        report_steadiness("children", study)
    for source, pattern in OTHERS.items():
        with scratch_collection() as study:
            import_sources(study, STUDIES / source, pattern=pattern)
            report_steadiness(source, study)


if __name__ == "__main__":
    main()
