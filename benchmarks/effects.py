"""How often an effect's interval covers the truth, and its p is below 0.05 with no effect.

python benchmarks/effects.py [DESIGNS]
"""

import sys
import time

import numpy as np
import statsmodels.api as sm

from sketchstudio.analysis import regression
from sketchstudio.arrays import Floats

STUDIES = 200
"""For each design, which settles how many sketches each participant drew, and of what."""
QUESTIONS = (
    "slope between",
    "slope within",
    "slope over turns",
    "two between",
    "two within",
    "four within",
)
OUTCOMES = ("normal", "skewed", "yes/no")


def simulate(question: str, participants: int, random: np.random.Generator) -> Floats:
    """Each outcome's coverage and false positives, in studies of one design with no effect.

    Participants draw 8 sketches on average, and many only one or two. They differ from each other
    as much as one participant's sketches do, and where they can, in their own effect too.
    """
    is_within = not question.endswith("between")
    sizes = random.geometric(1 / 8, participants) + is_within
    person = np.repeat(np.arange(participants), sizes)
    turn = np.arange(len(person)) - np.repeat(sizes.cumsum() - sizes, sizes)
    x = turn if is_within else person
    if question.startswith("slope"):
        if question != "slope over turns":
            x = random.uniform(3, 10, len(person))[slice(None) if is_within else person]
        asked = regression.number_column(x.astype(float))
        own = (
            (x - x.mean())[:, None] / x.std() * random.normal(size=(participants, STUDIES))[person]
        )
    else:
        x = x % (2 if question.startswith("two") else 4)
        asked = regression.group_columns(x)
        own = random.normal(size=(participants, 4, STUDIES))[person, x]
    level, noise = (random.normal(size=(rows, STUDIES)) for rows in (participants, len(person)))
    normal = level[person] + noise + is_within * own / 2
    # A spread that grows along a slope would give skewed values a real one.
    even = level[person] + noise if is_within and question.startswith("slope") else normal
    outcomes = np.hstack([normal, np.exp(even / 2), normal > 0])
    label = regression.group_columns(random.permutation(len(person)) % 4)
    found = regression.fit(outcomes, asked, [label], person)
    low, high = found.interval
    covered = np.where(np.isnan(low), np.nan, (low <= 0) & (high >= 0))
    false = (regression.holm(found.p) < 0.05).any(axis=0)
    by_outcome = -1, len(OUTCOMES), STUDIES
    coverage = np.nanmean(covered.reshape(by_outcome), axis=(0, 2))
    return np.column_stack([coverage, false.reshape(by_outcome).mean(axis=(0, 2))])


def report_coverage(designs: int) -> None:
    random = np.random.default_rng(2)
    print(f"Coverage and false positives, in % of {designs * STUDIES:,} studies")
    for question in QUESTIONS:
        for participants in (10, 20, 60):
            rates = np.mean([simulate(question, participants, random) for _ in range(designs)], 0)
            cells = (
                f"{o} {c:.1f}, {f:.1f}" for o, (c, f) in zip(OUTCOMES, 100 * rates, strict=True)
            )
            print(f"{question}, {participants} participants:", "; ".join(cells), flush=True)


def report_speed(sketches: int = 1_000_000) -> None:
    """A slope over ten sketches each, adjusted for category."""
    random, person = np.random.default_rng(0), np.arange(sketches) // 10
    age, values = random.uniform(3, 10, sketches)[person], random.normal(size=(sketches, 1))
    for categories in (20, 345):
        label = regression.group_columns(random.integers(categories, size=sketches))
        start = time.process_time()
        regression.fit(values, regression.number_column(age), [label], person)
        print(
            f"{sketches:,} sketches, {categories} categories: {time.process_time() - start:.1f} s"
        )
        if categories == 20:  # with more, its dense matrices take several gigabytes
            start, design = time.process_time(), np.c_[age, np.ones(sketches), label.toarray()]
            sm.OLS(values, design).fit(cov_type="cluster", cov_kwds={"groups": person})
            print(f"statsmodels: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    report_speed()
    report_coverage(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
