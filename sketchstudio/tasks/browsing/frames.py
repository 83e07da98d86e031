"""A collection as a table, and what one of its fields holds."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sketchstudio.collection import WITH_STROKES, Collection, Field, Filter, conditions
from sketchstudio.result import Note, Record, Result
from sketchstudio.tasks.participants import proposal_notes
from sketchstudio.tasks.task import task
from sketchstudio.wording import count

if TYPE_CHECKING:
    import pandas as pd

_FLOAT_IS_EXACT = 2**53


class AsRead(str):
    """A frame's `attrs["as_read"]`, by which `annotate` tells which of its cells were edited.

    It is text, and is pickled as such, so that the frame can still be saved in any format.
    """

    mark: str
    cells: "pd.DataFrame"

    def __deepcopy__(self, _: object) -> "AsRead":
        return self  # pandas copies `attrs` at every step

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


@dataclass(frozen=True)
class Info(Result):
    """What a collection holds."""

    counts: dict[str, int]
    fields: list[Record]
    participant: str | None
    notes: Sequence[Note] = ()

    def __str__(self) -> str:
        sketches, categories = self.counts["sketches"], self.counts["categories"]
        return f"{count(sketches, 'sketch')} in {count(categories, 'category')}"

    def records(self) -> list[Record]:
        return [{**self.counts, "participant": self.participant, "fields": self.fields}]


@task()
def info(collection: Collection, where: Filter = None) -> Info:
    """Count what a collection holds, and list its fields.

    where: which sketches to count.
    """
    overview, stale = collection.overview(where), collection.results.stale_fields()
    counts = {
        "sketches": overview.sketches,
        "categories": len(overview.categories),
        "with_strokes": collection.count(conditions(where, WITH_STROKES)),
        "unlabelled": overview.unlabelled,
        "excluded": collection.count(conditions(where, "excluded=yes")),
    }
    fields = [
        {"name": f.name, "type": f.type, "kind": f.kind, "unit": f.unit, "stale": f.name in stale}
        for f in collection.fields().values()
    ]
    return Info(counts, fields, collection.participant, proposal_notes(collection))


@task()
def table(
    collection: Collection,
    where: Filter = None,
    fields: str | Sequence[str] | None = None,
    *,
    stale: bool = False,
) -> "pd.DataFrame":
    """Give a collection as a DataFrame, with one row per sketch, indexed by id.

    where: which sketches.
    fields: which columns; by default all.
    stale: give the values of stale results too. Otherwise they are blank, and
        `attrs["notes"]` says so.
    """
    import pandas as pd  # here, to keep it off the window's start

    as_read = AsRead(secrets.token_hex(8))
    as_read.mark, ids, known = collection.mark(), collection.ids(where), collection.fields()
    fields = [fields] if isinstance(fields, str) else fields
    chosen = [known.named(name) for name in (known if fields is None else fields)]
    arrays = zip(chosen, collection.arrays(chosen, ids, stale=stale), strict=True)
    columns = {each.name: _typed(each, values) for each, values in arrays}
    frame = pd.DataFrame(columns, pd.Index(ids, name="id"), copy=False)
    as_read.cells = frame[[e.name for e in chosen if e.editable or e.name == "name"]].copy()
    frame.attrs["as_read"] = as_read
    frame.attrs["notes"] = [] if stale else collection.results.stale_notes(chosen)
    return frame


def _typed(field: Field, values: np.ndarray) -> Any:
    """Plain numpy types where nothing is blank, as scikit-learn and plotting libraries expect."""
    import pandas as pd

    if field.many:
        return np.array([value and ", ".join(value) for value in values], object)
    if field.type == "yes/no":
        return pd.array(values, "boolean") if np.isnan(values).any() else values.astype(bool)
    if field.type == "number" and not field.unit:
        is_whole = (values == values.round()) & (np.abs(values) < _FLOAT_IS_EXACT)
        return values.astype(np.int64) if is_whole.all() else values
    return values
