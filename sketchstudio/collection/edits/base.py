"""What every kind of edit shares."""

from collections.abc import Iterable

from sketchstudio.collection.history import History, Recording
from sketchstudio.collection.rows import clean_name, id_list
from sketchstudio.errors import StudioError


class Editor:
    def __init__(self, history: History) -> None:
        self._record = history.record


def check_known(edit: Recording, ids: Iterable[int]) -> None:
    sql = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM sketch) LIMIT 1"
    for (unknown,) in edit.db.execute(sql, [id_list(list(ids))]):
        raise KeyError(f"no sketch has the id {unknown}")


def required_name(text: str, of: str) -> str:
    if name := clean_name(text):
        return name
    raise StudioError(f"a {of} needs a name")
