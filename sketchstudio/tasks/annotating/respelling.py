"""Telling what a spreadsheet does to a cell by itself from what its user typed."""

import re
from datetime import datetime, timedelta
from decimal import Decimal

from sketchstudio.cells import (
    TIME_OF_DAY,
    WRITTEN_DATE,
    ColumnFormat,
    DateOrder,
    is_blank,
    is_value,
    parse_date,
)

_DIGITS_SHOWN, _DIGITS_KEPT = 9, 15
_DAY_WITHOUT_YEAR = re.compile(r"\d\d?(-|\. )[^\W\d]{3}|[^\W\d]{3}-\d\d")
_MINUTES_ONLY = re.compile(r"\d\d:\d\d[.,]\d")  # how Excel shows a moment with milliseconds
_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")


def is_respelled(old: str, new: str) -> bool:
    """Whether opening a table and saving it again can turn the cell `old` into `new`."""
    old, new = old.strip(), new.strip()
    if is_blank(old) or is_blank(new):
        return is_blank(old) and not new  # pandas empties None and n/a
    if old.lower() in ("true", "false"):
        return new == old.upper()
    if any(_is_rounded(before, *after) for before, _ in _numbers(old) for after in _numbers(new)):
        return True
    if _DAY_WITHOUT_YEAR.fullmatch(new) and re.fullmatch(r"\d\d?[./-]\d\d?", old):
        return int(re.sub(r"\D", "", new)) in map(int, re.split(r"\D", old))
    is_time = re.fullmatch(TIME_OF_DAY, new, re.IGNORECASE) or _MINUTES_ONLY.fullmatch(new)
    is_date = WRITTEN_DATE.fullmatch(new) or _DAY_WITHOUT_YEAR.fullmatch(new)
    is_timed = re.search(r"\d", old) and not is_value(old, "number")
    return bool(is_timed and (is_time or is_date) and _is_same_moment(old, new))


def _numbers(text: str) -> list[tuple[Decimal, bool]]:
    """What the text can stand for, with either decimal mark, and whether it has an exponent."""
    bare = re.sub(r"^\((.*)\)$", r"-\1", re.sub("[$€£%]", "", text)).strip()
    readings = {bare, ColumnFormat("point").read(bare), ColumnFormat("comma").read(bare)}
    if is_value(bare, "number") and "." in bare:
        readings = {bare}  # as we wrote it
    scale = -2 * text.endswith("%")
    return [(Decimal(r).scaleb(scale), "e" in r.lower()) for r in readings if is_value(r, "number")]


def _is_rounded(before: Decimal, after: Decimal, has_exponent: bool) -> bool:
    digits = len(after.as_tuple().digits)
    if not has_exponent and digits - min(after.adjusted(), 0) < _DIGITS_SHOWN:
        return before == after
    last_place = after.adjusted() - min(digits, _DIGITS_KEPT) + 1
    cut_short = digits < len(before.as_tuple().digits) or (
        digits > _DIGITS_KEPT and not any(after.as_tuple().digits[_DIGITS_KEPT:])
    )
    return before == after or (cut_short and abs(before - after) < Decimal(10) ** last_place)


def _is_same_moment(old: str, new: str) -> bool:
    """As far as `new` shows it. A spreadsheet supplies the year, and has no zones."""
    if new == f"{old}:00":
        return True
    if _MINUTES_ONLY.fullmatch(new):
        moment = parse_date(old, "month-first")
        seconds = 60 * int(new[:2]) + float(new[3:].replace(",", "."))
        return moment is not None and abs(60 * moment.minute + moment.second - seconds) <= 1
    shown = timedelta(seconds=60 if new.count(":") == 1 else 1)
    if fraction := re.search(r":\d\d\.(\d{1,3})", new):
        shown /= 10 ** len(fraction[1])
    return any(
        abs(before - after) < shown
        for after in _moments(new, 2000)
        for before in _moments(old, after.year)
    )


def _moments(text: str, year: int) -> list[datetime]:
    found = (parse_date(text, order, year) for order in _ORDERS)
    return [moment.replace(tzinfo=None) for moment in found if moment]
