"""The values of fields for whatever is on screen, as text."""

from sketchstudio.collection import Collection
from sketchstudio.gui.paint_cache import PaintCache
from sketchstudio.session import Session
from sketchstudio.tasks.browsing import value_text

_MOST_KEPT = 50_000
_LONGEST = 300
_Key = tuple[str, int]  # field, id


class CellTexts(PaintCache[_Key, str]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _read, lambda _: 1, _MOST_KEPT)
        session.data_changed.connect(lambda _: self.invalidate())

    def text(self, name: str, sketch_id: int) -> str | None:
        """Empty for a blank, and None until it has been read."""
        return self.get((name, sketch_id), editable=True)


def _read(collection: Collection, keys: list[_Key]) -> dict[_Key, str]:
    """A field that has just been renamed or deleted is blank."""
    fields, texts = collection.fields(), dict.fromkeys(keys, "")
    names, ids = {name for name, _ in keys if name in fields}, sorted({each for _, each in keys})
    for name, values in collection.columns(list(names), ids).items():
        for sketch_id, value in zip(ids, values, strict=True):
            texts[name, sketch_id] = " ".join(value_text(fields[name], value)[:_LONGEST].split())
    return texts
