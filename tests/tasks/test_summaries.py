from datetime import datetime

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sketchstudio.collection import Where
from sketchstudio.tasks.browsing import histogram, summaries, summarise, value_counts


def fill(collection, name, values):
    collection.edit.annotate("Fill", {name: dict(enumerate(values, 1))})


def test_whole_numbers_get_a_bar_each(collection):
    fill(collection, "age", [3, 3, 4, 6])
    found = histogram(collection, "age")
    assert (found.counts, found.starts, found.ends) == ([2, 1, 0, 1], [3, 4, 5, 6], [3, 4, 5, 6])
    assert found.blanks == 44
    assert histogram(collection, "age", "age>3").counts == [1, 0, 1]
    assert histogram(collection, "age", "age=").counts == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.lists(st.floats(-1e14, 1e14).map(lambda x: round(x, 6)), min_size=48, max_size=48))
def test_every_number_is_in_one_of_a_few_bars(collection, numbers):
    fill(collection, "x", numbers)
    found = histogram(collection, "x")
    assert sum(found.counts) == 48
    assert len(found.counts) <= 42


def test_a_bar_of_dates_holds_what_its_range_selects(collection):
    fill(collection, "day", [f"2024-03-{n % 28 + 1:02} {n % 24:02}:30" for n in range(48)])
    found = histogram(collection, "day")
    assert found.starts[:2] == [datetime(2024, 3, 1), datetime(2024, 3, 2)]
    ranges = zip(found.starts, found.ends, strict=True)
    assert [collection.count(Where("day", "between", *ends)) for ends in ranges] == found.counts


def test_values_are_searched_or_pasted_and_their_number_is_capped(collection, monkeypatch):
    assert value_counts(collection, "label", search="US").counts == {"house": 12}
    assert value_counts(collection, "label", search="mug,\nfish").counts == {"fish": 12, "mug": 12}
    collection.edit.tag([1], ["blue"])
    assert value_counts(collection, "tags", search="bl").counts == {"blue": 1}
    monkeypatch.setattr(summaries, "MOST_LISTED", 10)
    found = value_counts(collection, "name")
    assert (len(found.counts), found.is_complete) == (10, False)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["007"] * 4, "007"),
        ([3, 4, 8, None], "3 to 8, mean 5, 1 blank"),
        (["NA", "NA", "FR", "US"], "NA (2), FR (1), 1 more"),
        (["a", "b", "c", "d"], "4 different"),
        ([True, True, False, True], "yes (3), no (1)"),
        (["2024-03-01 10:00", "2024-04-02"] * 2, "2024-03-01 to 2024-04-02"),
    ],
)
def test_a_summary_says_what_is_shared_or_how_it_differs(collection, values, expected):
    fill(collection, "x", values)
    assert summarise(collection, np.arange(1, 5))["x"].text == expected
