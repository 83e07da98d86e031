"""A collection as a table, and what one of its fields holds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sketchstudio.collection import Collection, Field, Filter, Ids

if TYPE_CHECKING:
    import pandas as pd

_FLOAT_IS_EXACT = 2**53


def table(
    collection: Collection, where: Filter = None, fields: Sequence[str] | None = None
) -> "pd.DataFrame":
    """One row per sketch in the scope, indexed by id, with every field or those named."""
    return table_of(collection, collection.ids(where), fields)


def table_of(
    collection: Collection, ids: Ids, fields: Sequence[str] | None = None
) -> "pd.DataFrame":
    """`table` for these ids, in their order."""
    import pandas as pd  # here, to keep it off the window's start

    known, fields = collection.fields(), [fields] if isinstance(fields, str) else fields
    chosen = [known.named(name) for name in (known if fields is None else fields)]
    columns = collection.columns([each.name for each in chosen], ids)
    arrays = {each.name: _typed(each, columns[each.name]) for each in chosen}
    return pd.DataFrame(arrays, pd.Index(np.asarray(ids, np.int64), name="id"), copy=False)


def _typed(field: Field, values: list[Any]) -> Any:
    """Plain numpy types where nothing is blank, as scikit-learn and plotting libraries expect."""
    import pandas as pd

    if field.many:
        values = [value and ", ".join(value) for value in values]
    if field.type == "text":
        return pd.array(values, object)
    if field.type == "date":
        return pd.array(values, "datetime64[ms]")
    if field.type == "yes/no":
        return pd.array(values, "boolean") if None in values else np.array(values, bool)
    numbers = np.array(values, np.float64)
    is_whole = not field.unit and np.all((numbers % 1 == 0) & (np.abs(numbers) < _FLOAT_IS_EXACT))
    return numbers.astype(np.int64) if is_whole else numbers
