"""How far the raters of a question agree, who stands apart, and on which sketches."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np

from sketchstudio.analysis.agreement import Level, alpha_interval, disagreement, intraclass
from sketchstudio.analysis.grouping import codes_of
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import INCLUDED, Collection, Condition, Filter, conditions, scope_words
from sketchstudio.collection.ratings import question_named
from sketchstudio.errors import StudioError
from sketchstudio.result import Record, Result
from sketchstudio.sketch.ratings import Answer
from sketchstudio.tasks.task import Natural, task
from sketchstudio.wording import count, some_of

LEVELS: tuple[Level, ...] = get_args(Level)
_FEWEST_PARTICIPANTS = 5
_ICC_FORMS = {1: "one-way, as not every rater rated every sketch", 2: "two-way, absolute agreement"}


class Rater(NamedTuple):
    name: str
    sketches: int
    alpha: float | None
    """Of the pairs of answers that this rater is in."""
    same: float
    """The share of those pairs that are equal."""


class Disputed(NamedTuple):
    id: int
    name: str
    disagreement: float
    """0 if the raters agree, and 1 if they differ as much as answers picked at random."""
    answers: dict[str, Answer]

    @property
    def tally(self) -> str:
        return ", ".join(self._counts())

    @property
    def who_said_what(self) -> str:
        """The answers with their raters, as in "2: Ann, Bo; 5: Cy"."""
        raters: dict[Answer, list[str]] = {}
        for rater, answer in sorted(self.answers.items(), key=lambda each: each[::-1]):
            raters.setdefault(answer, []).append(rater)
        return "; ".join(f"{answer}: {some_of(names, 8)}" for answer, names in raters.items())

    @property
    def brief_tally(self) -> str:
        """A caption: the commonest two words, or the range of many numbers."""
        counts, answers = self._counts(), sorted(self.answers.values())
        if isinstance(answers[0], str):
            return "\n".join(counts[:2]) + (f", +{len(counts) - 2}" if len(counts) > 2 else "")
        return self.tally if len(counts) <= 3 else f"{answers[0]} to {answers[-1]}"

    def _counts(self) -> list[str]:
        counts = Counter(self.answers.values()).most_common()
        if not isinstance(counts[0][0], str):
            counts.sort()
        return [str(answer) if n == 1 else f"{answer} ×{n}" for answer, n in counts]


@dataclass(frozen=True, eq=False)
class Agreement(Result):
    """How far raters agree. A sketch with one answer tells nothing of that, and is not counted."""

    field: str
    level: Level
    alpha: float | None
    """Krippendorff's. None if every answer is the same."""
    same: float
    raters: int
    sketches: int
    by_rater: list[Rater]
    """The furthest from the rest first."""
    disputed: list[Disputed]
    low: float | None
    high: float | None
    """Alpha's 95% interval."""
    icc: float | None
    icc_mean: float | None
    """Of a scale, for one rater and for the raters' mean."""
    icc_form: int | None
    """2 for ICC(2,1) and ICC(2,k), or 1 for the one-way ICC(1,1) and ICC(1,k)."""
    unit: str
    """What the interval takes as independent."""
    scope: tuple[Condition, ...]

    @property
    def interval(self) -> str:
        return "" if self.low is None else f"95% interval {self.low:.3f} to {self.high:.3f}"

    @property
    def intraclass(self) -> str:
        """The ICCs in a sentence, where there are any."""
        if self.icc is None or (form := self.icc_form) is None:
            return ""
        mean = "undefined" if self.icc_mean is None else f"{self.icc_mean:.3f}"
        return (
            f"ICC({form},1) is {self.icc:.3f} for one rater, and ICC({form},k) {mean} for their"
            f" mean ({_ICC_FORMS[form]})."
        )

    @property
    def _among(self) -> str:
        return f"{count(self.raters, 'rater')} and {count(self.sketches, 'sketch')}"

    def __str__(self) -> str:
        alpha = "undefined (no answer differs)" if self.alpha is None else f"{self.alpha:.3f}"
        line = f"{self.field}: Krippendorff's alpha {alpha} ({self.level}), from {self._among}"
        return "; ".join(filter(None, [line, self.interval]))

    @property
    def method(self) -> str:
        iccs = f" The ICCs are Shrout and Fleiss's: {_ICC_FORMS.get(self.icc_form or 0)}."
        return (
            f"Agreement on {self.field} is Krippendorff's alpha at the {self.level} level, from"
            f" {self._among} with at least two answers{scope_words(self.scope)}. Its interval is a"
            f" jackknife over each {self.unit}.{iccs if self.icc_form else ''}"
        )

    def records(self) -> list[Record]:
        keys = ("field", "level", "alpha", "same", "raters", "sketches")
        more = ("low", "high", "icc", "icc_mean", "icc_form")
        disputed = [
            {"name": each.name, "disagreement": each.disagreement, "answers": each.answers}
            for each in self.disputed
        ]
        lists = {"by_rater": [rater._asdict() for rater in self.by_rater], "disputed": disputed}
        return [{key: getattr(self, key) for key in keys + more} | lists]


@task(most="top")
def agreement(
    collection: Collection,
    field: str,
    *,
    where: Filter = None,
    level: Level | None = None,
    top: Natural = 10,
) -> Agreement:
    """Measure how far raters agree, and find the sketches that they disagree on most.

    field: the question.
    where: which sketches.
    level: how a scale's answers differ: `interval` (the default), `ordinal` or `nominal`.
    top: how many disputed sketches to list.
    """
    target = question_named(collection.fields(), field)
    allowed = LEVELS if target.type == "number" else LEVELS[:1]
    if (level := level or allowed[-1]) not in allowed:
        raise StudioError(f"the level of {target.name} can be {' or '.join(allowed)}, not {level}")
    ratings = collection.ratings.to(target.name, conditions(where, INCLUDED))
    answered = Counter(each.id for each in ratings)
    ratings = [each for each in ratings if answered[each.id] > 1]
    if not ratings:
        raise StudioError(f"no sketch here has two raters' answers to {target.name} yet")
    ids, raters, answers = (np.array(column) for column in zip(*ratings, strict=True))
    relative, same = disagreement(ids, answers, level)

    names, rater_of, sizes = np.unique(raters, return_inverse=True, return_counts=True)
    alphas = map(_alpha, _means(rater_of, relative))
    by_rater = list(map(Rater, names.tolist(), sizes.tolist(), alphas, _means(rater_of, same)))
    sketches, starts, sketch_of = np.unique(ids, return_index=True, return_inverse=True)
    scores = np.array(_means(sketch_of, relative))
    worst = [i for i in np.argsort(-scores, kind="stable")[:top] if scores[i] > 1e-12]
    disputed = []
    for place, name in zip(worst, collection.values("name", sketches[worst]), strict=True):
        sketch_id = int(sketches[place])
        given = ratings[starts[place] : starts[place] + answered[sketch_id]]
        answers_of = {each.rater: each.answer for each in given}
        disputed.append(Disputed(sketch_id, name, float(scores[place]), answers_of))
    unit, unit_of = _units(collection, sketches)
    ends = alpha_interval(sketch_of, answers, level, unit_of[sketch_of])
    icc = (
        intraclass(sketch_of, rater_of, answers.astype(float)) if target.type == "number" else None
    )
    numbers = (*ends, *(icc[:2] if icc else [np.nan] * 2))
    low, high, single, mean = (None if np.isnan(each) else each for each in numbers)
    return Agreement(
        target.name,
        level,
        _alpha(relative.mean()),
        float(same.mean()),
        len(names),
        len(sketches),
        sorted(by_rater, key=lambda rater: rater.alpha or 0),
        disputed,
        low,
        high,
        single,
        mean,
        icc.form if icc else None,
        unit,
        conditions(where),
    )


def _units(collection: Collection, ids: Ints) -> tuple[str, Ints]:
    """Participants, if there are enough for an interval, and else the sketches."""
    if field := collection.participant:
        people, unit_of = codes_of(collection.values(field, ids))
        if len(people) >= _FEWEST_PARTICIPANTS:
            return field, unit_of
    return "sketch", np.arange(len(ids))


def _means(groups: Ints, values: Floats) -> list[float]:
    return list((np.bincount(groups, values) / np.bincount(groups)).tolist())


def _alpha(relative: float) -> float | None:
    return None if np.isnan(relative) else 1 - float(relative)
