"""The columns of an exported table, and what the columns of a user's table are taken for."""

import re
from collections import Counter
from collections.abc import Sequence

from sketchstudio.collection import Fields
from sketchstudio.collection.fields import CHECKSUMS, MEASURES
from sketchstudio.collection.rows import clean_name
from sketchstudio.errors import StudioError
from sketchstudio.headings import OWN_LABEL

FIRST_COLUMNS = ("name", "label", "tags", "note", "imported_label", "label_source", "excluded")
ORIGINAL_NAME = "original_name"
"""In a folder's table, where `name` is the file's."""
_HEADINGS = {
    "label": OWN_LABEL,
    "tags": ("tags", "tag"),
    "note": ("note", "notes"),
    "excluded": ("excluded",),
}
# An export may hold results that are gone by now, or that this collection never had.
_RESULT = re.compile(
    r".+\.(prediction|predicted|correct|confidence|true_probability|fold|raters|share_correct"
    r"|count|ink_share|order)|suggestion\..+|map_[xy]|ratings_by_question"
)
_LASTING_RESULT = re.compile(r"(recognisability|style)(_\d)?")


def is_exported(header: Sequence[str]) -> bool:
    return CHECKSUMS in header or {"imported_label", "label_source"} <= set(header)


def targets_of(
    header: Sequence[str],
    fields: Fields,
    keys: Sequence[int],
    *,
    about_groups: bool,
    exported: bool,
    is_own: bool,
) -> dict[int, str]:
    """The field that each column fills. Keys, and what was computed here, fill none.

    `exported` is a table that a collection gave, and `is_own` one that this collection did.
    """
    folded = [heading.casefold() for heading in header]
    times = Counter(folded)
    computed = _computed(header, fields, exported, is_own)
    free = [
        column
        for column, heading in enumerate(header)
        if heading and column not in keys and heading not in computed
    ]
    for column in (*keys, *free):
        if times[folded[column]] > 1:
            raise StudioError(f"there are two columns called {header[column]}")
    targets = {}
    for name, headings in _HEADINGS.items():
        # `category` means the label only until it is a field in its own right.
        usable = [
            each for each in headings if each == name or not (about_groups or fields.find(each))
        ]
        found = [column for each in usable for column in free if folded[column] == each]
        if found:
            targets[found[0]] = name
    for column in free:
        if column not in targets:
            name = fields.name_for(clean_name(header[column]) or "")
            while name != header[column] and (name.casefold() in times or name in targets.values()):
                name = fields.name_for(f"{name}_2")
            targets[column] = name
    return dict(sorted(targets.items()))


def _computed(header: Sequence[str], fields: Fields, exported: bool, is_own: bool) -> set[str]:
    here = {h for h in header if h in fields and not fields[h].editable and (exported or "." in h)}
    if not exported:
        return here
    first = header.index(MEASURES[0].name) if MEASURES[0].name in header else len(header)
    elsewhere = {
        heading
        for heading in header[first:]
        if _RESULT.fullmatch(heading)
        or f"{heading}.raters" in header
        or (_LASTING_RESULT.fullmatch(heading) and not is_own)
    }
    return here | {CHECKSUMS, ORIGINAL_NAME} | {h for h in elsewhere if h not in fields}
