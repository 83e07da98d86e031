"""Taking ratings from a table: long, with a row for each rater and sketch, or wide."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sketchstudio import cells
from sketchstudio.cells import AmbiguousError, cell_text
from sketchstudio.collection import Collection, clean_name
from sketchstudio.collection.ratings import Rating, find_question
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import Row
from sketchstudio.headings import OWN_LABEL
from sketchstudio.result import Note
from sketchstudio.sketch.ratings import Answer, Question, Raters, as_number
from sketchstudio.tasks.annotating.joining import Joined
from sketchstudio.tasks.annotating.loading import LoadedTable
from sketchstudio.tasks.annotating.matching import Matcher
from sketchstudio.wording import count, some_of

_KINDS = {"scale": "a scale", "choice": "a choice", "guess": "a guess"}
_ROW_NUMBERS = ("index", "row", "id", "x", "unnamed: 0", "...1")
_OF_SKETCH = "the same whoever rates the sketch"
_OF_RATER = "the same whatever the rater rates"
_OF_ROW = "only a row's number, id or time"
_MOST_CHOICES = 10
_ENOUGH = 30  # with fewer rows, any pattern could be chance
_ANCHORED = re.compile(
    r"([+-]?\d+)(?: ?[-–—:=(]|[.)] ) ?([^\W\d].*?)\)?|([^\W\d].*?) ?\(([+-]?\d+)\)"
)
_CODE = re.compile(r"-?((\d)\2+|9+[78])|-[789]")
_FAR = 5  # times as far from zero as the scale goes
# As survey tools head a grid's columns: How neat? [d1.svg], or How neat? - d1.svg
_SKETCH_IN_HEADING = re.compile(r".*(?:\[(.+)\]| - (.+))", re.DOTALL)


class _Cell(NamedTuple):
    row: Row
    id: int
    rater: str
    text: str


def lengthened(
    collection: Collection,
    table: LoadedTable,
    question: str,
    rater: str | None,
    raters: str | Sequence[str] | None,
    notes: list[Note],
) -> tuple[LoadedTable, str]:
    """A table with a column per rater, or per sketch, as a long one. Also its column of raters."""
    # Qualtrics heads a column with a code, then its wording, then an `ImportId`.
    header, body = table.header, [r for r in table.body if "ImportId" not in str(r.cells[0])]
    if rater is None:
        listed = raters.split(",") if isinstance(raters, str) else raters or ()
        wide = {c: header[c] for c in map(table.column_called, listed)}
        taken = ("rater", question.casefold())
        kept = [c for c, h in enumerate(header) if c not in wide and h.casefold() not in taken]
    else:
        if question.casefold() in map(str.casefold, header):
            return table, rater
        kept, matcher, titles = [table.column_called(rater)], Matcher(collection), header
        if not (wide := _sketches_in(titles, kept, matcher)) and body:
            titles, body = list(map(cell_text, body[0].cells)), body[1:]
            wide = _sketches_in([t * (not _is_number(t)) for t in titles], kept, matcher)
        # A form with several grids has the question in its headings too.
        about = {c: titles[c].replace(name, "").casefold() for c, name in wide.items()}
        wide = {c: name for c, name in wide.items() if question.casefold() in about[c]} or wide
        if not wide:
            raise StudioError(f"no column is headed by a sketch's name: {some_of(header, 8)}")
        if others := [h for c, h in enumerate(header) if c not in wide and c not in kept]:
            notes.append(
                Note("left_out", f"Passed over {some_of(others, 30)}: not {question} of a sketch")
            )
    rows = [
        Row(row.line, [*(row.cells[c] for c in kept), name, row.cells[column]])
        for row in body
        for column, name in wide.items()
    ]
    headings = [header[c] for c in kept] + ["name" if rater else "rater", question]
    return LoadedTable(headings, rows, table), rater or "rater"


def _sketches_in(titles: list[str], kept: list[int], matcher: Matcher) -> dict[int, str]:
    names = [m[1] or m[2] if (m := _SKETCH_IN_HEADING.fullmatch(t)) else t for t in titles]
    found = matcher.match(matcher.key([each]) for each in (*titles, *names))
    return {
        column: name
        for column, title in enumerate(titles)
        for name in (names[column], title)
        if column not in kept and found[matcher.key([name])].ids
    }


def ratings_in(
    collection: Collection, joined: Joined, rater: str, only: str | None
) -> dict[str, tuple[Question, Sequence[Rating]]]:
    """A table's ratings by heading.

    A column that describes the sketch, the rater or the row is passed over.
    """
    table, fields = joined.table, collection.fields()
    rater_column, rows = table.column_called(rater), []
    spellings = Raters(collection.ratings.raters())
    for row, ids in joined.rows:
        if name := _text(table, row, rater_column):
            rows += [(row, sketch_id, spellings.spelled(name)) for sketch_id in ids]
        else:
            joined.problem(row, f"the {rater} is empty")
    given: dict[str, list[_Cell]] = {}
    formats, others = {}, []
    for place, heading in enumerate(map(clean_name, table.header)):
        if not heading or place in (rater_column, *joined.keys):
            continue
        if only and place != table.column_called(only):
            others.append(heading)
            continue
        if heading.casefold() in map(str.casefold, given):
            raise StudioError(f"there are two columns called {heading}")
        texts = (_Cell(*each, _text(table, each[0], place)) for each in rows)
        given[heading], formats[heading] = [c for c in texts if c.text], table.formats[place]
    given = {heading: column for heading, column in given.items() if column}

    asked = {heading: field for heading in given if (field := find_question(fields, heading))}
    known = {each.casefold() for each in (*fields, *OWN_LABEL)}
    reasons = {
        heading: _why_no_rating(heading, column, is_known=heading.casefold() in known)
        for heading, column in given.items()
        if heading not in asked and not only
    }
    for spared in (known, set()):
        if not asked and all(reasons.values()):  # then the raters simply agree
            reasons = {
                heading: why if why == _OF_ROW or heading.casefold() in spared else None
                for heading, why in reasons.items()
            }
    categories, taken = list(collection.overview().categories), []
    found: dict[str, tuple[Question, Sequence[Rating]]] = {}
    for heading, column in given.items():
        if reasons.get(heading):
            continue
        if doubt := formats[heading].doubt:
            raise AmbiguousError(formats[heading].note, doubt)
        question = asked[heading].question if heading in asked else None
        if question is None or question.is_scale:
            column, question = _as_scale(heading, column, question, joined.notes)
        question = question or _question_for(column, categories)
        stored = collection.ratings.to(heading) if heading in asked else []
        new = _answers(joined, heading, column, question, categories, stored)
        found[heading] = question, list(new)
        name = asked[heading].name if heading in asked else fields.free_name(heading)
        taken.append(
            f"{heading} as {_KINDS[question.kind]}" + f" called {name}" * (name != heading)
        )
    if rows and not found:
        raise StudioError("no column holds ratings: each describes the sketch or the row")
    if taken:
        raters = count(len({name for *_, name in rows}), "rater")
        joined.notes.append(Note("assumed", f"Took {', '.join(taken)}, by {raters}"))
    reasons |= dict.fromkeys(others, f"not {only}")
    for why in filter(None, dict.fromkeys(reasons.values())):
        passed = [heading for heading, reason in reasons.items() if reason == why]
        joined.notes.append(Note("left_out", f"Passed over {some_of(passed, 8)}: {why}"))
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
    are_distinct = len(set(texts)) == len(texts)
    if all(map(cells.WRITTEN_DATE.fullmatch, texts)) or (
        are_distinct and heading.casefold() in _ROW_NUMBERS
    ):
        return _OF_ROW
    if len(texts) < _ENOUGH:
        return None
    if are_distinct and (not any(map(_is_number, texts)) or _counts_up(texts)):
        return _OF_ROW
    is_constant = all(len(set(texts)) == 1 for texts in by_rater.values())
    return _OF_RATER if is_constant and len(column) - len(by_rater) >= _ENOUGH else None


def _counts_up(texts: list[str]) -> bool:
    return all(map(str.isdecimal, texts)) and texts == sorted(texts, key=lambda t: (len(t), t))


def _as_scale(
    heading: str, column: list[_Cell], scale: Question | None, notes: list[Note]
) -> tuple[list[_Cell], Question | None]:
    """The answers without anchors' words and missing codes, and their scale, if they make one."""
    counts, anchors = Counter(cell.text for cell in column), {}
    plain = {text: text for text in counts}
    for text in counts:
        if anchor := _ANCHORED.fullmatch(text):
            plain[text] = anchor[1] or anchor[4]
            anchors[int(plain[text])] = anchor[2] or anchor[3]
    numbers = {text: as_number(plain[text]) for text in counts if _is_number(plain[text])}
    # A slip such as “3,5” or “four” is listed, and leaves the rest a scale.
    slips = {text: plain[text].replace(",", ".") for text in counts if not cells.is_blank(text)}
    balance = sum(counts[text] * (1 if _is_number(slip) else -1) for text, slip in slips.items())
    if not scale and (not numbers or balance <= 0):
        return column, None
    sure = [n for n in numbers.values() if not _CODE.fullmatch(str(n))] or list(numbers.values())
    low, high = (scale.low, scale.high) if scale else (min(sure), max(sure))
    floor = min(low, 0) * (2 if low == -high else _FAR)  # -3 to 3 shows both its ends
    codes = [
        text
        for text, number in numbers.items()
        if _CODE.fullmatch(str(number)) and not floor <= number <= _FAR * max(high, 0)
    ]
    if codes:
        cells_left_out = count(sum(counts[code] for code in codes), "cell")
        said = f"took {', '.join(codes)} as no answer in {cells_left_out}, being far off the scale"
        notes.append(Note("left_out", f"{heading}: {said}"))
    if not scale:
        kept = [number for text, number in numbers.items() if text not in codes]
        ends = ", ".join(f"{n} = {words}" for n, words in sorted(anchors.items()) if n in kept)
        scale = Question("scale", ends and f"{heading} ({ends})", (), min(kept), max(kept))
    return [c._replace(text=plain[c.text]) for c in column if c.text not in codes], scale


def _question_for(column: list[_Cell], categories: list[str]) -> Question:
    counts = Counter(cell.text for cell in column)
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
) -> Iterator[Rating]:
    """Words take one spelling. Where a rater saw a sketch twice, the first answer stands."""
    words = [cell.text for cell in reversed(column)]
    words += [*(categories if question.kind == "guess" else ()), *question.choices]
    spelling = {word.casefold(): word for word in words}  # the last has the say
    given: dict[tuple[int, str], Answer] = {(r.id, r.rater): r.answer for r in stored}
    # A choice that only tables have defined has no wording, and grows to fit them.
    is_closed = question.is_scale or bool(question.prompt)
    for row, sketch_id, rater, text in column:
        if question.is_scale and cells.is_blank(text):
            continue  # a blank, such as “-”
        is_number = question.is_scale and _is_number(text)
        answer = as_number(text) if is_number else spelling[text.casefold()]
        if is_number != question.is_scale or (is_closed and not question.takes(answer)):
            joined.problem(row, f"{heading} takes {question.expected}, not “{text}”")
        elif (first := given.get((sketch_id, rater))) is None:
            given[sketch_id, rater] = answer
            yield Rating(sketch_id, rater, answer)
        elif first != answer and str(first).casefold() != text.casefold():
            joined.problem(row, f"{rater} has already given it the {heading} “{first}”")


def _text(table: LoadedTable, row: Row, column: int) -> str:
    return clean_name(cell_text(table.formats[column].read(row.cells[column]))) or ""


def _is_number(text: str) -> bool:
    return cells.is_value(text, "number")
