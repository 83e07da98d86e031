"""Taking ratings from a table with one row for each rater and sketch."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sketchstudio.collection import Collection, cells, clean_name
from sketchstudio.collection.ratings import Rating, find_question
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import Row, cell_text
from sketchstudio.sketch.ratings import Answer, Question, Raters, as_number
from sketchstudio.tasks.annotating.joining import Joined, column_called
from sketchstudio.tasks.exporting import LABEL_HEADINGS
from sketchstudio.wording import count, some_of

_KINDS = {"scale": "a scale", "choice": "a choice", "guess": "a guess"}
_NO_ANSWER = ("NA", "#N/A", "NaN")
_ROW_NUMBERS = ("index", "row", "id", "x", "unnamed: 0", "...1")
_OF_SKETCH = "the same whoever rates the sketch"
_OF_RATER = "the same whatever the rater rates"
_OF_ROW = "only a row's number, id or time"
_MOST_CHOICES = 10
_ENOUGH = 30  # with fewer rows, any pattern could be chance


class _Cell(NamedTuple):
    row: Row
    id: int
    rater: str
    text: str


class TableRatings(NamedTuple):
    columns: dict[str, tuple[Question, Sequence[Rating]]]
    """By heading."""
    notes: list[str]
    problems: list[str]


def ratings_in(collection: Collection, joined: Joined, rater: str) -> TableRatings:
    """A column that describes the sketch, the rater or the row is passed over, and named."""
    header, fields = joined.table.header, collection.fields()
    rater_column, found = column_called(header, rater), TableRatings({}, [], [])
    rows, spellings = [], Raters(collection.ratings.raters())
    for row, ids in joined.rows:
        if name := clean_name(cell_text(row.cells[rater_column])):
            rows += [(row, sketch_id, spellings.spelled(name)) for sketch_id in ids]
        else:
            found.problems.append(f"{joined.table.place(row.line)}: the {rater} is empty")
    given: dict[str, list[_Cell]] = {}
    for place, heading in enumerate(map(clean_name, header)):
        if heading and place not in (rater_column, *joined.keys):
            if heading.casefold() in map(str.casefold, given):
                raise StudioError(f"there are two columns called {heading}")
            texts = (_Cell(*each, _text(each[0], place)) for each in rows)
            given[heading] = [cell for cell in texts if cell.text]
    given = {heading: column for heading, column in given.items() if column}

    asked = {
        heading: field.question for heading in given if (field := find_question(fields, heading))
    }
    known = {each.casefold() for each in (*fields, *LABEL_HEADINGS)}
    reasons = {
        heading: _why_no_rating(heading, column, is_known=heading.casefold() in known)
        for heading, column in given.items()
        if heading not in asked
    }
    for spared in (known, set()):
        if not asked and all(reasons.values()):  # then the raters simply agree
            reasons = {
                heading: why if why == _OF_ROW or heading.casefold() in spared else None
                for heading, why in reasons.items()
            }
    categories = list(collection.overview().categories)
    for heading, column in given.items():
        if not reasons.get(heading):
            question = asked.get(heading) or _question_for(column, categories)
            stored = collection.ratings.to(heading) if heading in asked else []
            new = _answers(joined, heading, column, question, categories, stored, found.problems)
            found.columns[heading] = question, list(new)
    if rows and not found.columns:
        raise StudioError("no column holds ratings: each describes the sketch or the row")
    raters = count(len({name for *_, name in rows}), "rater")
    taken = [f"{h} as {_KINDS[question.kind]}" for h, (question, _) in found.columns.items()]
    if taken:
        found.notes.append(f"Took {', '.join(taken)}, by {raters}")
    for why in (_OF_SKETCH, _OF_RATER, _OF_ROW):
        if passed := [heading for heading, reason in reasons.items() if reason == why]:
            found.notes.append(f"Passed over {some_of(passed, 8)}: {why}")
    return found


def _why_no_rating(heading: str, column: list[_Cell], *, is_known: bool) -> str | None:
    by_sketch, by_rater = defaultdict(list), defaultdict(list)
    for cell in column:
        by_sketch[cell.id].append(cell.text)
        by_rater[cell.rater].append(cell.text)
    is_unanimous = all(len(set(texts)) == 1 for texts in by_sketch.values())
    if is_unanimous and (is_known or len(column) - len(by_sketch) >= _ENOUGH):
        return _OF_SKETCH
    texts = list({cell.row.line: cell.text for cell in column}.values())
    kind, are_distinct = cells.widened_type(None, texts), len(set(texts)) == len(texts)
    if kind == "date" or (are_distinct and heading.casefold() in _ROW_NUMBERS):
        return _OF_ROW
    if len(texts) < _ENOUGH:
        return None
    if are_distinct and (not any(map(_is_number, texts)) or _counts_up(texts)):
        return _OF_ROW
    is_constant = all(len(set(texts)) == 1 for texts in by_rater.values())
    return _OF_RATER if is_constant and len(column) - len(by_rater) >= _ENOUGH else None


def _counts_up(texts: list[str]) -> bool:
    return all(map(str.isdecimal, texts)) and texts == sorted(texts, key=lambda t: (len(t), t))


def _question_for(column: list[_Cell], categories: list[str]) -> Question:
    counts = Counter(cell.text for cell in column)
    numbers = [as_number(text) for text in counts if _is_number(text)]
    # A slip such as “3,5” or “four” is listed, and leaves the rest a scale.
    numeric = sum(n for text, n in counts.items() if _is_number(text.replace(",", ".")))
    words = sum(n for text, n in counts.items() if not cells.fits(text.replace(",", "."), "number"))
    if numbers and numeric > words:
        return Question("scale", low=min(numbers), high=max(numbers))
    labels = {name.casefold() for name in categories}
    guesses = sum(number for text, number in counts.items() if text.casefold() in labels)
    is_open = len({text.casefold() for text in counts}) > _MOST_CHOICES
    return Question("guess" if is_open or 2 * guesses > len(column) else "choice")


def _answers(
    joined: Joined,
    heading: str,
    column: list[_Cell],
    question: Question,
    categories: list[str],
    stored: list[Rating],
    problems: list[str],
) -> Iterator[Rating]:
    """Words take one spelling. Where a rater saw a sketch twice, the first answer stands."""
    words = [cell.text for cell in reversed(column)]
    words += [*(categories if question.kind == "guess" else ()), *question.choices]
    spelling = {word.casefold(): word for word in words}  # the last has the say
    given: dict[tuple[int, str], Answer] = {(r.id, r.rater): r.answer for r in stored}
    # A choice that only tables have defined has no wording, and grows to fit them.
    is_closed = question.is_scale or bool(question.prompt)
    for row, sketch_id, rater, text in column:
        if question.is_scale and cells.fits(text, "number") and not _is_number(text):
            continue  # a blank, such as “-”
        is_number = question.is_scale and _is_number(text)
        answer = as_number(text) if is_number else spelling[text.casefold()]
        place = joined.table.place(row.line)
        if is_number != question.is_scale or (is_closed and not question.takes(answer)):
            problems.append(f"{place}: {heading} takes {question.expected}, not “{text}”")
        elif (first := given.get((sketch_id, rater))) is None:
            given[sketch_id, rater] = answer
            yield Rating(sketch_id, rater, answer)
        elif first != answer and str(first).casefold() != text.casefold():
            problems.append(f"{place}: {rater} has already given it the {heading} “{first}”")


def _text(row: Row, column: int) -> str:
    text = clean_name(cell_text(row.cells[column])) or ""
    return "" if text in _NO_ANSWER else text


def _is_number(text: str) -> bool:
    return cells.is_value(text, "number")
