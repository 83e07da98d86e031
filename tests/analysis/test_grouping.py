import re
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.analysis.grouping import by_date, by_each, by_number, by_value


def named(grouping):
    return [grouping.names[group] for group in grouping.members.nonzero()[1]]


def test_few_numbers_stay_as_they_are_and_text_sorts_naturally():
    assert by_number([10, 4, 4.5, 4], 20).values == [4, 4.5, 10]
    assert by_value(["P10", "p2", "P1", "p2"]).values == ["P1", "p2", "P10"]
    assert by_value([True, False]).names == ["no", "yes"]


def test_many_numbers_fall_in_round_ranges():
    assert by_number(range(18, 66), 20).names[:2] == ["15 to 19", "20 to 24"]
    tenths = by_number([n / 100 for n in range(80)], 20)
    assert named(tenths)[29:31] == ["0.2 to <0.3", "0.3 to <0.4"]


def test_one_far_value_does_not_squeeze_the_rest_into_one_range():
    grouping = by_number([*np.linspace(0, 39, 200).tolist(), 90_000], 20)
    assert len(grouping.names) == 8
    assert grouping.names[-1] == "≥ 35"


@given(st.lists(st.integers(-(10**6), 10**6), min_size=21, unique=True), st.sampled_from([1, 8]))
def test_a_range_says_truly_what_is_in_it(wholes, parts):
    numbers = [whole / parts for whole in wholes]
    grouping = by_number(numbers, 20)
    assert len(grouping.names) <= 11
    for number, name in zip(numbers, named(grouping), strict=True):
        ends = [float(end) for end in re.findall(r"-?[\d.]+", name)]
        if name[0] in "<≥":
            assert (number < ends[0]) == (name[0] == "<")
        else:
            assert ends[0] <= number <= ends[-1]
            assert number < ends[-1] or "<" not in name


@pytest.mark.parametrize(
    ("hours", "first"),
    [(0.1, "2024-03-06 09:00"), (3, "2024-03-06"), (24, "2024-W10"), (99, "2024-03")],
)
def test_dates_fall_in_the_shortest_period_that_makes_few_groups(hours, first):
    moments = [datetime(2024, 3, 6, 9, 5) + timedelta(hours=hours * n) for n in range(100)]
    assert by_date(moments, 20).names[0] == first


def test_a_sketch_is_in_the_group_of_each_of_its_tags():
    grouping = by_each([("b", "a"), None, ("b",)])
    assert grouping.members.toarray().tolist() == [[1, 1], [0, 0], [0, 1]]
