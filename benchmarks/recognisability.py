"""Recognisability of children's drawings: by age, and against the adults who guessed them."""

import pandas as pd
from harness import empty_profile, public_data, scratch_collection, seconds
from scipy.stats import spearmanr

from sketchstudio import compare, import_sources, table


def main() -> None:
    folder = public_data.data_folder() / "studies" / "children"
    with empty_profile(), scratch_collection() as study:
        import_sources(study, [folder / "drawings.csv"])

        def by_age() -> pd.DataFrame:
            return compare(study, "recognisability", by="age", unit="session_id")

        print(f"Measured in {seconds(by_age):.1f} s, and once kept in {seconds(by_age):.2f} s")
        found = by_age()
        drawings = table(study, "recognisability>=0")
    print(found.round(2).to_string(index=False), *found.attrs["notes"], sep="\n")

    guessed = pd.read_csv(folder / "guesses.csv").groupby("imNameShort").correct.mean()
    drawings["guessed"] = drawings.filename.str.rsplit("/", n=1).str[-1].map(guessed)
    for column, title in (("age", "age"), ("guessed", "the share of adults who guessed right")):
        pairs = drawings[["recognisability", column]].dropna()
        correlation = spearmanr(pairs).statistic
        print(f"Rank correlation with {title}: {correlation:.3f} over {len(pairs)} drawings")


if __name__ == "__main__":
    main()
