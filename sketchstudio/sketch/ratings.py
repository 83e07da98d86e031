"""A question that raters are asked about sketches, and their answers."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from sketchstudio.errors import BadSketchError, StudioError
from sketchstudio.wording import some_of

QuestionKind = Literal["scale", "choice", "guess"]
Answer = str | int | float
RATINGS_KEY = "ratings_by_question"
"""What exports call a sketch's `ratings_record`."""
_NAMED = re.compile(r"\{([^{}]+)\}")
_WORDED_POINT = re.compile(r"(-?\d{1,9})(?:\s*[=:]\s*|\s+)(\S.*)", re.ASCII)


@dataclass(frozen=True)
class Question:
    """A `scale` takes a number, a `choice` one of `choices`, and a `guess` any words."""

    kind: QuestionKind
    prompt: str = ""
    choices: tuple[str, ...] = ()
    """For a guess, they are only offered while the rater types."""
    low: float = 1
    high: float = 5
    words: tuple[tuple[int, str], ...] = ()
    """Points of a scale, each with its words."""
    sample: str = ""
    """The tag of the sketches that it is put about, if not all."""

    @property
    def is_scale(self) -> bool:
        return self.kind == "scale"

    @property
    def expected(self) -> str:
        if self.is_scale:
            return f"a number from {self.low:g} to {self.high:g}"
        return f"one of {some_of(self.choices, 10)}" if self.kind == "choice" else "any words"

    @property
    def named(self) -> list[str]:
        """The fields that the prompt names, as in "How good a {label} is this?"."""
        return _NAMED.findall(self.prompt)

    def worded(self, name: str, values: Mapping[str, str] | None = None) -> str:
        """`values` are one sketch's, of the fields that are `named`."""
        prompt = _NAMED.sub(lambda found: (values or {}).get(found[1], found[0]), self.prompt)
        return prompt or ("What is this?" if self.kind == "guess" else name)

    def takes(self, answer: Answer) -> bool:
        if isinstance(answer, str):
            return self.kind == "guess" or answer in self.choices
        return self.is_scale and self.low <= answer <= self.high

    def pools_with(self, other: "Question", *, exact: bool = True) -> bool:
        """Whether an answer means the same to both questions, so that answers can be pooled.

        Unless `exact`, a list of choices may be just the answers that a table had. So may a range,
        but nothing tells that from another scale, and a word means the same in any list.
        """
        return self._answers == other._answers or not (exact or self.is_scale or other.is_scale)

    @property
    def _answers(self) -> object:
        if self.is_scale:
            return self.low, self.high
        return self.kind == "choice" and set(self.choices)

    def widened(self, answers: Iterable[Any]) -> "Question":
        """The question with the range or the choices that these answers need."""
        if self.is_scale:
            numbers = [self.low, self.high, *answers]
            return replace(self, low=min(numbers), high=max(numbers))
        if self.kind == "choice":
            return replace(self, choices=tuple(dict.fromkeys([*self.choices, *answers])))
        return self

    def to_record(self) -> dict[str, Any]:
        extras = {"words": list(map(list, self.words)), "sample": self.sample}
        record = {"kind": self.kind, "prompt": self.prompt} | {k: v for k, v in extras.items() if v}
        if self.is_scale:
            return record | {"low": self.low, "high": self.high}
        return record | {"choices": list(self.choices)}

    @classmethod
    def from_record(cls, record: Any) -> "Question":
        plain = cls._from_kind(record)
        words, sample = record.get("words", []), record.get("sample", "")
        is_listed = isinstance(words, list) and all(isinstance(each, list) for each in words)
        if not is_listed or any(list(map(type, each)) != [int, str] for each in words):
            raise BadSketchError("a scale's words are not each a point and a text")
        return replace(plain, words=tuple(map(tuple, words)), sample=str(sample))

    @classmethod
    def _from_kind(cls, record: Any) -> "Question":
        match record:
            case {"kind": "scale", "prompt": str(prompt), "low": low, "high": high}:
                if _is_number(low) and _is_number(high):
                    return cls("scale", prompt, (), low, high)
            case {"kind": "choice" | "guess", "prompt": str(prompt), "choices": list(choices)}:
                if all(isinstance(choice, str) for choice in choices):
                    return cls(record["kind"], prompt, tuple(choices))
        raise BadSketchError("a question is not a scale, a choice or a guess")


def worded_points(lines: Iterable[str]) -> tuple[tuple[int, str], ...]:
    """A scale's words, from lines such as "1 = not at all"."""
    words = {}
    for line in filter(None, map(str.strip, lines)):
        if not (found := _WORDED_POINT.fullmatch(line)):
            raise StudioError(f"“{line}” is not a point and its words, such as “1 = not at all”")
        words[int(found[1])] = found[2]
    return tuple(sorted(words.items()))


class Raters:
    """Names that differ only in case are one rater's, and the first spelling stays."""

    def __init__(self, known: Iterable[str]) -> None:
        self._spellings: dict[str, str] = {}
        for name in known:
            self.spelled(name)

    def spelled(self, name: str) -> str:
        return self._spellings.setdefault(name.casefold(), name)


class Rated(NamedTuple):
    """One sketch's answers to one question, by rater."""

    question: Question
    answers: Mapping[str, Answer]


def ratings_record(ratings: Mapping[str, Rated]) -> dict[str, Any]:
    """A sketch's ratings as exports hold them."""
    return {
        name: rated.question.to_record() | {"answers": dict(rated.answers)}
        for name, rated in ratings.items()
    }


def ratings_from(record: Any) -> dict[str, Rated]:
    if not isinstance(record, dict):
        raise BadSketchError("the ratings are not listed by question")
    ratings = {}
    for name, each in record.items():
        question, answers = Question.from_record(each), each.get("answers")
        if not isinstance(answers, dict) or not all(
            _is_number(answer) if question.is_scale else isinstance(answer, str)
            for answer in answers.values()
        ):
            raise BadSketchError(f"the answers to {name} are not each rater's {question.kind}")
        ratings[name] = Rated(question, answers)
    return ratings


def as_number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value) and abs(value) < 2**63
