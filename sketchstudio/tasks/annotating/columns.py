"""Which field each column of an applied table fills."""

import re
from collections import Counter

from sketchstudio.cells import cell_text
from sketchstudio.collection import Collection, Fields, clean_name
from sketchstudio.collection.fields import CHECKSUMS, MEASURES
from sketchstudio.errors import StudioError
from sketchstudio.headings import LABEL, OWN_LABEL, holds_labels, likeliest_label, matching
from sketchstudio.tasks.annotating.joining import Joined
from sketchstudio.tasks.exporting import ORIGINAL_NAME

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


def targets_of(collection: Collection, joined: Joined) -> list[tuple[int, str]]:
    """Each column with the field that it fills. Keys, and what was computed here, fill none."""
    header, keys, fields = joined.table.header, joined.keys, collection.fields()
    folded = [heading.casefold() for heading in header]
    times = Counter(folded)
    computed = _computed(joined, fields)
    free = [
        column
        for column, heading in enumerate(header)
        if heading and column not in keys and heading not in computed
    ]
    for column in (*keys, *free):
        if times[folded[column]] > 1:
            raise StudioError(f"there are two columns called {header[column]}")
    targets, about_groups = {}, joined.is_about_groups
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
    return [*_likely_label(collection, joined, targets), *sorted(targets.items())]


def _likely_label(
    collection: Collection, joined: Joined, targets: dict[int, str]
) -> list[tuple[int, str]]:
    """A column such as `target` labels sketches as it does in an import, if none has a label."""
    header = joined.table.header
    likely = [c for c in matching(header, LABEL) if c in targets and header[c] not in OWN_LABEL]
    if not likely or "label" in targets.values() or joined.is_about_groups:
        return []
    if joined.table.is_exported or any(collection.values("label", joined.ids)):
        return []
    texts = {c: {cell_text(row.cells[c]).strip() for row, _ in joined.rows} - {""} for c in likely}
    worded = [c for c in likely if holds_labels(header[c], texts[c])]
    return [(c, "label") for c in likeliest_label(worded, lambda c: len(texts[c]) > 1)]


def _computed(joined: Joined, fields: Fields) -> set[str]:
    header, exported = joined.table.header, joined.table.is_exported
    here = {h for h in header if h in fields and not fields[h].editable and (exported or "." in h)}
    if not exported:
        return here
    first = header.index(MEASURES[0].name) if MEASURES[0].name in header else len(header)
    elsewhere = {
        heading
        for heading in header[first:]
        if _RESULT.fullmatch(heading)
        or f"{heading}.raters" in header
        or (_LASTING_RESULT.fullmatch(heading) and not joined.sums)
    }
    # pandas writes the index of our own table as a column.
    if all([cell_text(joined.cell(row, "id"))] == list(map(str, ids)) for row, ids in joined.rows):
        here.add("id")
    return here | {CHECKSUMS, ORIGINAL_NAME} | {h for h in elsewhere if h not in fields}
