"""How often Compare's 95% intervals cover the true mean, and how quickly they come.

python benchmarks/compare_intervals.py [SKETCHES]
"""

import sys
from collections.abc import Callable

import numpy as np
from harness import scratch_collection, seconds
from scipy import sparse

from sketchstudio import Entry, Sketch, compare, table
from sketchstudio.analysis import intervals
from sketchstudio.arrays import Floats

STUDIES = 4_000
RESAMPLES = 1_000
Outcome = Callable[[Floats, Floats], Floats]
OUTCOMES: dict[str, tuple[Outcome, float]] = {
    "normal": (lambda ability, noise: ability + noise, 0),
    "skewed": (lambda ability, noise: np.exp((ability + noise) / 2), np.exp(0.25)),
    "yes/no": (lambda ability, noise: (ability + noise > 0).astype(float), 0.5),
}
"""From a participant's ability and a sketch's own noise, with the true mean."""


def coverage(outcome: str, participants: int, *, equal: bool, by_unit: bool = True) -> float:
    """Each study is one group. Unequal participants draw 8 sketches on average, many only one."""
    random, people = np.random.default_rng(1), STUDIES * participants
    sizes = np.full(people, 10) if equal else random.geometric(1 / 8, people)
    person = np.repeat(np.arange(people), sizes)
    make, truth = OUTCOMES[outcome]
    values = make(random.normal(size=people)[person], random.normal(size=len(person)))
    design = person // participants, person if by_unit else np.arange(len(person)), STUDIES
    if outcome == "yes/no":
        found = intervals.shares(sparse.csr_array(values[:, None]), *design)
    else:
        found = intervals.means(values, *design)
    return 100 * float(np.mean((found.low <= truth) & (truth <= found.high)))


def report_coverage() -> None:
    print(f"Coverage in % of {STUDIES:,} studies, with 10 sketches each / unequal numbers")
    for participants, by_unit in ((30, True), (10, True), (5, True), (3, True), (30, False)):
        cells = (
            f"{outcome} {coverage(outcome, participants, equal=True, by_unit=by_unit):.1f}"
            f" / {coverage(outcome, participants, equal=False, by_unit=by_unit):.1f}"
            for outcome in OUTCOMES
        )
        print(f"{participants:3} participants{'' if by_unit else ', no unit'}:", ", ".join(cells))


def report_speed(sketches: int) -> None:
    random, line = np.random.default_rng(0), Sketch.from_strokes([[(0, 0), (1, 1)]])
    scores = random.normal(size=sketches).round(3).tolist()
    with scratch_collection() as study:
        for rows in np.array_split(np.arange(sketches), sketches // 20_000 + 1):
            study.add(
                Entry(
                    str(i), line, fields={"score": scores[i], "age": i // 10 % 8, "child": i // 10}
                )
                for i in rows.tolist()
            )

        def bootstrap() -> None:
            """What a notebook would do, already vectorised."""
            for _, group in table(study, fields=["score", "age", "child"]).groupby("age"):
                sums, sizes = group.groupby("child").score.agg(["sum", "size"]).to_numpy().T
                draws = (random.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
                np.quantile([sums[d].sum() / sizes[d].sum() for d in draws], [0.025, 0.975])

        table(study, "score>9")  # loads pandas
        ours = seconds(lambda: compare(study, "score", by="age", unit="child"))
        theirs = seconds(bootstrap)
        reading = seconds(lambda: study.columns(["score", "age", "child"], study.ids()))
    print(f"{sketches:,} sketches: {ours:.1f} s; pandas with a bootstrap by child: {theirs:.1f} s")
    print(f"Of each, {reading:.1f} s is reading the fields")


if __name__ == "__main__":
    report_coverage()
    report_speed(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
