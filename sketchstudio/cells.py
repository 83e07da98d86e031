"""What a table's cell means: the one set of rules for imports, applied tables and conditions.

A cell alone is blank, or a value of a type. How a column writes its numbers and dates shows only
in all its cells together, so `column_formats` finds that, and `ColumnFormat.read` respells each
cell in the plain form that the other functions take.
"""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

import orjson

from sketchstudio.advice import Advice
from sketchstudio.errors import StudioError

FieldType = Literal["text", "number", "yes/no", "date"]
DateOrder = Literal["day-first", "month-first"]
DecimalMark = Literal["point", "comma"]
TYPES: tuple[FieldType, ...] = ("text", "number", "yes/no", "date")
EXPECTED = {"number": "a number", "yes/no": "yes or no", "date": "a date such as 2024-03-31"}
YES, NO = ("true", "yes", "1", "1.0"), ("false", "no", "0", "0.0")
MS_PER_DAY = 86_400_000

_MISSING_MARKS = {
    *("NA", "NaN", "nan", "NaT", "<NA>", "NULL"),
    *("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!"),
    *("#ERROR!", "#NV", "#N/D", "#WERT!", "#BEZUG!", "#VALEUR!", "#¡VALOR!", "Err:502"),
}
_BLANKS = {"", "n/a", "none", "undefined", "-", ".", *map(str.lower, _MISSING_MARKS)}
_SHORT = 60  # no longer text is a blank, a number or a date
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_IDENTIFIER = re.compile(r"[+-]?(0\d+|\d{16,})|\+\d{7,}", re.ASCII)
_ISO_DATE = re.compile(
    r"\d{4}-\d\d-\d\d([ t]\d\d:\d\d(:\d\d(\.\d+)?)?( utc| ?z| ?[+-]\d\d:\d\d)?)?", re.ASCII
)
_EPOCH, _MILLISECOND = datetime(1970, 1, 1), timedelta(milliseconds=1)

_MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
"""The decimal mark, and the one between thousands."""
_GAPS = " '’\xa0\u202f"
_WRITTEN_NUMBER = {
    name: re.compile(
        rf"[-+−]?([1-9]\d{{0,2}}(([{group}]\d\d)*[{group}{_GAPS}]\d{{3}})+|\d+)"
        rf"([{mark}]\d+)?([eE][-+]?\d+)?"
    )
    for name, (mark, group) in _MARKS.items()
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME_OF_DAY = r"\d\d?:\d\d(:\d\d(\.\d+)?)?(\s?[ap]m)?( ?(z|utc|gmt))?( ?[+-]\d\d?(:?\d\d)?)?"
WRITTEN_DATE = re.compile(
    r"(\d\d?([./-]) ?\d\d?\2 ?\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d|\d{4}([./-])\d\d?\3\d\d?"
    r"|([a-z]+day,? |[a-z]{3},? )?"
    rf"(\d\d?[ -]?{_MONTH},?[ -]?(\d\d)?\d\d|{_MONTH} \d\d?,? \d{{4}}))"
    rf"((,? +|t){TIME_OF_DAY})?",
    re.IGNORECASE,
)
_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-] ?(\d\d?)\D")


def plain(cell: Any) -> Any:
    """A typed file's value with dates as ISO text, and "" for a missing one."""
    if type(cell) in (str, int, bool):  # most cells, quickly
        return cell
    if cell is None or isinstance(cell, float):
        return "" if cell is None or math.isnan(cell) else cell
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return str(cell) if isinstance(cell, Decimal) else cell


def cell_text(cell: Any) -> str:
    """Any cell as text: the number 7.0 is "7"."""
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list | dict):
        return orjson.dumps(cell, default=str).decode()
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(plain(cell))


def is_missing_mark(cell: Any) -> bool:
    """Whether a program wrote the cell to say that it has no value: `NA`, `NaN`, `#DIV/0!`."""
    return isinstance(cell, str) and len(cell) < _SHORT and cell.strip() in _MISSING_MARKS


def is_blank(cell: Any) -> bool:
    """Whether a cell that should not hold words is empty. `none` and `-` count too."""
    if isinstance(cell, str):
        return len(cell) < _SHORT and cell.strip().lower() in _BLANKS
    return cell is None


def value_of(cell: Any, kind: FieldType) -> Any:
    """The cell as text, a float, a bool or a date's milliseconds. None if it is no such value."""
    text = cell_text(cell).strip()
    if kind == "text":
        return text or None
    text = text.lower()
    if kind == "number":
        return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None
    if kind == "yes/no":
        return text in YES if text in YES + NO else None
    return milliseconds(text)


def is_value(cell: Any, kind: FieldType) -> bool:
    return value_of(cell, kind) is not None


def fits(cell: Any, kind: FieldType) -> bool:
    """Whether the cell is a value of this type, or blank."""
    return is_blank(cell) or is_value(cell, kind)


def is_yes(text: str) -> bool:
    return text.strip().lower() in YES


def widened_type(kind: FieldType | None, cells: Iterable[Any]) -> FieldType | None:
    """The type that a field of this `kind` needs once it also has these cells."""
    if kind == "text":
        return kind
    spelled = (str(c) if isinstance(c, float) else cell_text(c) for c in set(cells))
    texts = {text.strip().lower() for text in spelled} - _BLANKS
    if not texts:
        return kind
    candidates: list[FieldType] = [kind] if kind else ["number", "yes/no", "date"]
    is_a_code = not kind and texts == {"no"}  # as likely as an answer, until there is a yes
    if is_a_code or (kind != "date" and any(map(_IDENTIFIER.fullmatch, texts))):
        return "text"
    return next((each for each in candidates if all(is_value(t, each) for t in texts)), "text")


def milliseconds(text: str) -> int | None:
    """An ISO date's time since 1970, in UTC where it names a zone. None for other text."""
    if not _ISO_DATE.fullmatch(text := text.strip().lower()):
        return None
    try:
        moment = datetime.fromisoformat(text.removesuffix(" utc").upper())
    except ValueError:
        return None
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)


def moment_at(milliseconds: int) -> datetime:
    return _EPOCH + milliseconds * _MILLISECOND


def parse_date(text: str, order: DateOrder, year: int = 2000) -> datetime | None:
    """A date or a time as people write it. What it leaves out is 1 January of `year`."""
    from dateutil import parser

    day_first = order == "day-first" and not text[:4].isdigit()
    text = re.sub(r"(?i)(gmt|utc) ?(?=[+-])", "", text)  # the library would turn that sign round
    try:
        words, start = " ".join(text.split()), datetime(year, 1, 1)
        return parser.parse(words, default=start, dayfirst=day_first, tzinfos=_zone)
    except (ValueError, ArithmeticError):
        return None


def _zone(name: str | None, offset: int | None) -> int | None:
    """A zone's name alone is passed over, where the library would look at this computer's."""
    return offset


class AmbiguousError(StudioError):
    """A table can be read in two ways. `option` is the one that says which, by its `answers`."""

    def __init__(self, message: str, option: str, answers: Sequence[Any] = ()) -> None:
        answers = answers or get_args(DateOrder if option == "dates" else DecimalMark)
        super().__init__(message, advice=Advice(*({option: each} for each in answers)))
        self.option = option


class ColumnFormat(NamedTuple):
    """How one column writes its blanks, numbers and dates."""

    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    keeps_na: bool = False
    """The column holds two-letter codes, among which `NA` is Namibia."""
    note: str = ""
    """What the user should know about how it is read."""
    doubt: Literal["dates", "decimal"] | None = None
    """The option that would settle it. Until then cells stay as written."""
    is_provisional: bool = False
    """Further cells may well change it, as when the only date so far is 05/05/2024."""

    def read(self, cell: Any) -> Any:
        """The cell with "" for a missing value, and a number or a date in its plain form."""
        if not isinstance(cell, str) or len(cell) > _SHORT:
            return cell
        if self.decimal == "point" and cell.replace(".", "", 1).isdigit():  # most cells, quickly
            return cell
        text = cell.strip()
        if text in _MISSING_MARKS and not (self.keeps_na and text == "NA"):
            return ""
        if self.decimal and _WRITTEN_NUMBER[self.decimal].fullmatch(text):
            return text.translate(_TO_PLAIN[self.decimal])
        return (self.dates and _iso_date(text, self.dates)) or cell

    def misses(self, cell: Any) -> bool:
        """Whether the cell is a number or a date that is written in another format."""
        if not isinstance(cell, str) or len(cell) > _SHORT or cell.removeprefix("-").isdigit():
            return False
        text = cell.strip()
        if marks := [mark for mark in _MARKS if _WRITTEN_NUMBER[mark].fullmatch(text)]:
            return self.decimal not in marks
        return bool(WRITTEN_DATE.fullmatch(text)) and not is_value(self.read(text), "date")


_TO_PLAIN = {
    name: str.maketrans(f"{mark}−", ".-", group + _GAPS) for name, (mark, group) in _MARKS.items()
}


def column_formats(
    header: Sequence[str],
    columns: Iterable[Iterable[Any]],
    *,
    separator: str = ",",
    dates: DateOrder | None = None,
    decimal: DecimalMark | None = None,
) -> list[ColumnFormat]:
    """Each column's format, by its cells. `dates` and `decimal` settle what they leave open."""
    texts = [
        sorted({c[:_SHORT].strip() for c in column if isinstance(c, str) and not is_blank(c)})
        for column in columns
    ]
    fitting = [[m for m in _MARKS if all(map(_WRITTEN_NUMBER[m].fullmatch, t))] for t in texts]
    shown = {marks[0] for marks in fitting if len(marks) == 1}
    if not decimal and len(shown) == 1 and (separator != "," or shown == {"point"}):
        [decimal] = shown
    elif not decimal and separator == "," and not shown:
        decimal = "point"

    def format_of(heading: str, texts: list[str], marks: list[DecimalMark]) -> ColumnFormat:
        if all(len(t) == 2 and t.isalpha() and t.isupper() for t in texts) and (
            texts or "country" in heading.casefold()
        ):
            return ColumnFormat(keeps_na=True)
        if marks:
            return _number_format(heading, texts, marks, decimal, separator)
        if all(map(WRITTEN_DATE.fullmatch, texts)):
            return _date_format(heading, [t for t in texts if not is_value(t, "date")], dates)
        return ColumnFormat()

    return list(map(format_of, header, texts, fitting))


def _number_format(
    heading: str,
    texts: list[str],
    marks: list[DecimalMark],
    decimal: DecimalMark | None,
    separator: str,
) -> ColumnFormat:
    if marks == ["comma"] and separator == "," and decimal != "comma":  # as may be a list: 1,3
        listed = next(text for text in texts if not _WRITTEN_NUMBER["point"].fullmatch(text))
        unless = "unless the decimal mark is said to be a comma"
        return ColumnFormat(note=f"{heading}: values such as {listed} stay text, {unless}")
    # A point is a thousands separator only where commas could be decimal marks.
    unclear = [text for text in texts if "," in text or ("." in text and separator == ";")]
    if len(marks) > 1 and unclear and not decimal:
        question = f"{unclear[0]} could be a decimal or thousands"
        return ColumnFormat(note=f"{heading}: {question}", doubt="decimal")
    if not decimal and all(map(str.isdigit, texts)):  # nothing shows the mark yet
        return ColumnFormat()
    found = ColumnFormat(marks[0] if len(marks) == 1 else decimal or "point")
    example = next((text for text in texts if found.read(text) != text), None)
    note = f"{heading}: numbers such as {example} were read as {found.read(example)}"
    return found._replace(note=note) if example else found


def _date_format(heading: str, texts: list[str], dates: DateOrder | None) -> ColumnFormat:
    pairs = {t: (int(m[1]), int(m[2])) for t in texts if (m := _DAY_AND_MONTH.match(t))}
    month_at: dict[DateOrder, int] = {"day-first": 1, "month-first": 0}
    orders = [o for o, at in month_at.items() if all(pair[at] <= 12 for pair in pairs.values())]
    if not orders:
        return ColumnFormat(note=f"{heading}: dates stay text, as day and month change places")
    if not (texts and all(_iso_date(text, orders[0]) for text in texts[:100])):
        return ColumnFormat()
    unclear = [text for text, (first, second) in pairs.items() if first != second]
    if len(orders) > 1 and unclear and not dates:
        question = f"{unclear[0]} could be two dates, with the day or the month first"
        return ColumnFormat(note=f"{heading}: {question}", doubt="dates")
    found = ColumnFormat(dates=dates if dates and dates in orders else orders[0])
    note = f"{heading}: dates such as {texts[-1]} were read as {found.read(texts[-1])}"
    return found._replace(note=note, is_provisional=bool(pairs) and len(orders) > 1)


@lru_cache(maxsize=10_000)
def _iso_date(text: str, order: DateOrder) -> str | None:
    if is_value(text, "date") or not WRITTEN_DATE.fullmatch(text):
        return None
    numbers, moment = _DAY_AND_MONTH.match(text), parse_date(text, order)
    # The library swaps a day and a month that do not fit, but a column has one order.
    if moment is None or (numbers and int(numbers[1 + (order == "day-first")]) != moment.month):
        return None
    if str(moment.year) not in text and moment.year > date.today().year + 1:
        moment = moment.replace(year=moment.year - 100)  # 14/03/55 is a birthday
    return moment.isoformat(" ") if ":" in text else moment.date().isoformat()
