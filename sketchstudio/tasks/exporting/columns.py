"""The columns of an exported table, and what the columns of a user's table are taken for."""

from collections.abc import Sequence

from sketchstudio.collection import Fields
from sketchstudio.collection.fields import CHECKSUMS, MEASURES
from sketchstudio.collection.rows import clean_name
from sketchstudio.errors import StudioError

FIRST_COLUMNS = ("name", "label", "tags", "note", "imported_label", "label_source", "excluded")
ORIGINAL_NAME = "original_name"
"""In a folder's table, where `name` is the file's."""
NAME_HEADINGS = (
    *("name", "filename", "file_name", "file name", "file", "path", "filepath", "key_id"),
    *("image", "sketch", "drawing", "id"),
)
LABEL_HEADINGS = ("label", "category", "class", "word")
_HEADINGS = {
    "label": LABEL_HEADINGS,
    "tags": ("tags", "tag"),
    "note": ("note", "notes"),
    "excluded": ("excluded",),
}


def is_exported(header: Sequence[str]) -> bool:
    return CHECKSUMS in header or {"imported_label", "label_source"} <= set(header)


def targets_of(
    header: Sequence[str], fields: Fields, keys: Sequence[int], about_groups: bool = False
) -> dict[int, str]:
    """The field that each column fills. Keys, and what was computed here, fill none."""
    folded = [heading.casefold() for heading in header]
    free = [
        column
        for column, heading in enumerate(header)
        if heading and column not in keys and not _is_computed(column, header, fields)
    ]
    for column in (*keys, *free):
        if folded.count(folded[column]) > 1:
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
            while name != header[column] and (
                name.casefold() in folded or name in targets.values()
            ):
                name = fields.name_for(f"{name}_2")
            targets[column] = name
    return dict(sorted(targets.items()))


def _is_computed(column: int, header: Sequence[str], fields: Fields) -> bool:
    heading, field = header[column], fields.get(header[column])
    if field and (field.editable or (not is_exported(header) and "." not in heading)):
        return False
    if field or heading == CHECKSUMS:
        return True
    if not is_exported(header):
        return False
    # Results stand between the measures and the checksums, even those that are gone by now.
    ends = [header.index(each) for each in (MEASURES[-1].name, CHECKSUMS) if each in header]
    return heading == ORIGINAL_NAME or (len(ends) == 2 and ends[0] < column < ends[1])
