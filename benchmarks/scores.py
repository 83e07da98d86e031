"""Predicted ratings, similarity and the interval of alpha: on real studies and under chance."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from harness import public_data, scratch_collection

import sketchstudio as ss
from sketchstudio.analysis.agreement import alpha_interval

STUDIES = public_data.data_folder() / "studies"
TRIES, RATED = 100, 50


def predicted_from(study: ss.Collection, values: pd.Series) -> dict[str, float]:
    """What `predict` reports when the sketches have just these values."""
    study.edit.set_value(study.ids(), "given", None)
    ss.annotate(study, ss.table(study)[["name"]].assign(given=values))
    return dict(ss.predict(study, "given").to_frame().iloc[0])


def report_people(study: ss.Collection) -> None:
    print(ss.predict(study, "quality"))
    table, random = ss.table(study), np.random.default_rng(1)
    ss.annotate(study, table[["name"]].assign(given=table.quality))
    reported, on_others = [], []
    for _ in range(TRIES):
        rated = table.sample(RATED, random_state=random)
        reported.append(predicted_from(study, rated.quality)["r"])
        others = ss.table(study)[~table.participant.isin(rated.participant)]
        on_others.append(others.quality.corr(others["given.predicted"]))
    for title, found in (("as reported", reported), ("on unrated participants", on_others)):
        print(
            f"From {RATED}, r {title}: mean {np.mean(found):.3f}, least {min(found):.3f},", end=""
        )
        print(f" at least 0.85 in {(np.array(found) >= 0.85).sum()} of {TRIES}")

    def shuffled(values: pd.Series) -> pd.Series:
        return pd.Series(random.permutation(values), values.index)

    means = table.groupby("participant").quality.mean()
    for title, make in {
        "all ratings": lambda: shuffled(table.quality),
        f"{RATED} ratings": lambda: shuffled(table.quality.sample(RATED, random_state=random)),
        "participants' means": lambda: table.participant.map(shuffled(means)),
    }.items():
        found = pd.DataFrame(predicted_from(study, make()) for _ in range(TRIES))
        print(f"Shuffled {title}: not learned in {(~found.learned).sum()} of {TRIES},", end="")
        print(f" and the interval alone is above 0 in {(found.low > 0).sum()}")


def report_chairs(study: ss.Collection) -> None:
    where = "condition=repeated"
    for options in (
        {"previous": "repetition", "within": ["gameID", "target"]},
        {"within": ["target", "repetition"]},
    ):
        print(ss.similarity(study, where=where, **options).method)
        print(ss.effect(study, "similarity", "repetition", where=where))
        print(ss.compare(study, "similarity", "repetition", where=where)["mean"].round(2).tolist())
    study.edit.remove(study.ids()[1_000:])
    ss.describe(study, "network")
    print("predict:", timed(partial(ss.predict, study, "numStrokes")))
    print("similarity:", timed(partial(ss.similarity, study, within="target")))
    print("previous:", timed(partial(ss.similarity, study, previous="repetition", within="target")))


def timed(work: Callable[[], object]) -> str:
    wall, processor = time.perf_counter(), time.process_time()
    work()
    return f"{time.perf_counter() - wall:.2f} s, {time.process_time() - processor:.2f} s of CPU"


def report_coverage(sketches: int, raters: int, true: float) -> None:
    random, units, covered = np.random.default_rng(0), np.arange(sketches).repeat(raters), 0
    for _ in range(500):
        noise = random.normal(0, np.sqrt(1 - true), len(units))
        answers = random.normal(0, np.sqrt(true), sketches)[units] + noise
        low, high = alpha_interval(units, answers, "interval", units)
        covered += low <= true <= high
    print(f"Alpha {true}, {sketches} sketches, {raters} raters: covered in {covered / 500:.1%}")


def main() -> None:
    with scratch_collection() as study:
        ss.import_sources(study, STUDIES / "people/drawings")
        ss.annotate(study, STUDIES / "people/quality.csv")
        report_people(study)
    with scratch_collection() as study:
        pattern = "{gameID}_{target}_{repetition}"
        ss.import_sources(study, STUDIES / "chairs/svg.zip", pattern=pattern)
        ss.annotate(study, STUDIES / "chairs/trials.csv", key="gameID,target,repetition")
        report_chairs(study)
    for design in ((20, 2, 0.8), (50, 3, 0.4), (50, 3, 0.8)):
        report_coverage(*design)


if __name__ == "__main__":
    main()
