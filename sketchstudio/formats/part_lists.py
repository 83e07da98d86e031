"""SPG's layout: `ant_train.ndjson` numbers the parts, and `ant.txt` beside it names them."""

import re
from collections.abc import Sequence

from sketchstudio.formats.files import Found, Text
from sketchstudio.formats.format import Origin, tidy
from sketchstudio.formats.notices import FILE_FAILURES
from sketchstudio.sketch import Parts

_DRAWINGS = re.compile(r"(.+)_(train|valid|test)\.ndjson")
_MOST_BYTES = 10_000


class PartLists:
    def __init__(self, found: Found) -> None:
        texts = {each.name: each for each in found if isinstance(each, Text)}
        matches = (_DRAWINGS.fullmatch(each.name) for each in found) if texts else ()
        wanted = {f"{match[1]}.txt" for match in matches if match}
        self.names = {
            name: lines for name in wanted & texts.keys() if (lines := _read(texts[name]))
        }
        """By the name of each list that has drawings."""

    def applied(self, origin: Origin) -> Origin:
        match = _DRAWINGS.fullmatch(origin.name)
        if not (match and (names := self.names.get(f"{match[1]}.txt"))):
            return origin
        return origin._replace(
            folder=origin.folder or match[1].rpartition("/")[2],
            fields={"split": match[2], **origin.fields},
            part_names=names,
        )


def with_names(parts: Parts, names: Sequence[str]) -> Parts:
    """Numbered parts get the names on those lines. A number with no line stays a number."""
    known = {str(number): name for number, name in enumerate(names) if name}
    named = {known.get(part, part): members for part, members in parts.items()}
    return named if len(named) == len(parts) else parts


def _read(text: Text) -> tuple[str, ...]:
    try:
        with text.open() as file:
            data = file.read(_MOST_BYTES + 1)
    except FILE_FAILURES:
        return ()
    lines = data.decode("utf-8-sig", "replace").splitlines() if len(data) <= _MOST_BYTES else []
    return tuple(" ".join(tidy(line).split()) for line in lines)
