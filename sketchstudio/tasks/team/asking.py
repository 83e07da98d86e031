"""Adding a question for raters, about all the sketches or a random sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sketchstudio.arrays import Ints, numbered_within
from sketchstudio.collection import Collection, Filter, conditions
from sketchstudio.collection.rows import split_tags
from sketchstudio.errors import StudioError
from sketchstudio.result import Note, Record, Result
from sketchstudio.sketch.ratings import Question, worded_points
from sketchstudio.tasks.task import Natural, Positive, task
from sketchstudio.wording import count, numbered_names


@dataclass(frozen=True, eq=False)
class Asked(Result):
    """A new question. If it is about a sample, those sketches have the tag `tag`."""

    question: str
    tag: str | None = None
    sampled: int | None = None
    notes: Sequence[Note] = ()

    def __str__(self) -> str:
        about = f" for a sample of {count(self.sampled or 0, 'sketch')} tagged “{self.tag}”"
        return f"Added the question “{self.question}”{about if self.tag else ''}"

    def records(self) -> list[Record]:
        return [{"question": self.question, "tag": self.tag, "sampled": self.sampled}]


@task()
def ask(
    collection: Collection,
    name: str,
    prompt: str = "",
    *,
    scale: Sequence[int] | None = None,
    words: Sequence[str] = (),
    choices: Sequence[str] = (),
    sample: Positive | None = None,
    balance: str | None = None,
    seed: Natural = 0,
    where: Filter = None,
) -> Asked:
    """Add a question for raters: a scale, a choice, or else a guess at what is drawn.

    name: that of its field.
    prompt: as raters read it. It may name a field, as in "How good a {label} is this?".
    scale: the lowest and the highest answer.
    words: for points of the scale, such as "1=not at all".
    choices: the answers to choose from.
    sample: how many sketches to draw at random. They are tagged, and raters get only those.
    balance: a field of whose groups the sample has equally many, as far as they go.
    seed: another gives another sample.
    where: which sketches the sample is drawn from.
    """
    if scale is not None and (choices or len(scale) != 2):
        raise StudioError("a scale is its lowest and highest answer, and has no choices")
    if (balance or conditions(where)) and not sample:
        raise StudioError("only a sample can be balanced or narrowed; give its size")
    question = Question("choice" if choices else "guess", prompt, tuple(choices))
    if scale is not None:
        question = Question("scale", prompt, (), int(scale[0]), int(scale[1]))
    question = replace(question, words=worded_points(words))
    return add_question(collection, name, question, sample, balance, where, seed)


def add_question(
    collection: Collection,
    name: str,
    question: Question,
    sample: int | None = None,
    balance: str | None = None,
    where: Filter = None,
    seed: int = 0,
) -> Asked:
    for each in question.named:
        collection.fields().named(each)
    if not sample:
        collection.edit.add_question(name, question)
        return Asked(name)
    from sketchstudio.tasks.comparing import Design, compare_groups  # loads scikit-learn

    found = compare_groups(collection, Design("excluded", balance), where)
    ids = np.unique(found.ids[_evenly(found.group_of, np.random.default_rng(seed))[:sample]])
    used, stem = collection.counts("tags"), " ".join([*split_tags([name]), "sample"])
    tag = next(each for each in numbered_names(stem, "{} {}") if each not in used)
    collection.edit.add_question(name, replace(question, sample=tag), ids)
    return Asked(name, tag, len(ids), [n for n in found.sample.notes if n.kind == "left_out"])


def _evenly(group_of: Ints, random: np.random.Generator) -> Ints:
    """The rows in a random order, in which every group's first comes before any group's second."""
    shuffled = random.permutation(len(group_of))
    by_group = shuffled[np.argsort(group_of[shuffled], kind="stable")]
    turns = numbered_within(np.bincount(group_of))
    return by_group[np.argsort(turns + random.random(len(turns)))]
