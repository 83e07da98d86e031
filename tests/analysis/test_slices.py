import numpy as np
import pytest
from scipy import special

from sketchstudio.analysis.slices import Candidate, ranges, weak_slices
from sketchstudio.progress import SILENT


def study(seed, people=60, each=12, spread=0.0):
    """Fields of sketches and of people, and the odds of being right, which depend on neither."""
    random, size = np.random.default_rng(seed), people * each
    groups = np.repeat(np.arange(people), each)
    fields = {"ink": random.lognormal(size=size), "age": random.integers(3, 11, people)[groups]}
    fields["echo"] = fields["ink"] * random.lognormal(0, 0.2, size)
    fields["height"] = random.normal(size=people)[groups]
    candidates = [
        Candidate((name, *key), rows)
        for name, values in fields.items()
        for key, rows in ranges(values.astype(float))
    ]
    fields |= {"label": random.integers(12, size=size), "person": groups}
    for name in ("label", "person"):
        candidates += [
            Candidate((name, v), np.flatnonzero(fields[name] == v)) for v in set(fields[name])
        ]
    odds = 1.2 + random.normal(0, spread, people)[groups]
    return fields, groups, candidates, odds, random


def found(groups, candidates, odds, random):
    right = (random.random(len(odds)) < special.expit(odds)).astype(float)
    return [each.key for each, _ in weak_slices(right, groups, candidates, SILENT)[0]]


@pytest.mark.parametrize("spread", [0, 1.2])
def test_noise_has_no_weak_slice_even_if_people_differ(spread):
    studies = (study(seed, spread=spread)[1:] for seed in range(30))
    assert sum(bool(found(*each)) for each in studies) <= 1


def test_planted_slices_come_first_and_their_echoes_not_at_all():
    fields, groups, candidates, odds, random = study(0)
    odds -= 3 * (fields["ink"] > np.quantile(fields["ink"], 0.8)) + 3 * (fields["label"] == 4)
    (name, above, most), second = found(groups, candidates, odds, random)
    assert (name, most, second) == ("ink", None, ("label", 4))
    assert np.mean(fields["ink"] > above) == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("right", [np.ones(720), np.zeros(720)])
def test_all_right_or_all_wrong_has_none(right):
    _, groups, candidates, *_ = study(0)
    assert weak_slices(right, groups, candidates, SILENT)[0] == []


@pytest.mark.parametrize("values", [[np.nan] * 3, [1, 1, 1], [0] * 500 + [*np.arange(20) / 7]])
def test_a_range_holds_just_the_values_within_its_bounds(values):
    values = np.array(values, float)
    for (above, most), rows in ranges(values):
        low, high = (-np.inf if above is None else above), (np.inf if most is None else most)
        assert sorted(rows) == np.flatnonzero((values > low) & (values <= high)).tolist()
    assert bool(list(ranges(values))) == (len(values) > 3)
