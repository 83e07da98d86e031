# mypy: ignore-errors
# ruff: noqa
"""The calls of format 1, for as long as a caller is not ported."""

from collections import namedtuple
from dataclasses import dataclass

from sketchstudio.collection.collection import Collection
from sketchstudio.collection.conditions import Search, Where, conditions
from sketchstudio.collection.history import History
from sketchstudio.collection.results import Columns, Results

STATES = {
    "unlabelled": "label=",
    "labelled": "label!=",
    "changed": "relabelled=yes",
    "model-labelled": "label_source=model",
    "noted": "note!=",
    "with parts": "parts!=",
    "excluded": "excluded=yes",
    "included": "excluded=no",
    "with strokes": "strokes>0",
}
ORDERS = {"import order": None, "name": "name", "label": "label", "stroke count": "strokes"}


@dataclass(frozen=True)
class Query:
    label: str | None = None
    text: str | None = None
    tag: str | None = None
    min_strokes: int | None = None
    max_strokes: int | None = None
    states: tuple[str, ...] = ()
    order: str = "import order"
    descending: bool = False

    def __iter__(self):
        for name, operator, value in [
            ("label", "=", self.label),
            ("tags", "=", self.tag),
            ("strokes", ">=", self.min_strokes),
            ("strokes", "<=", self.max_strokes),
        ]:
            if value is not None:
                yield Where(name, operator, value)
        if self.text:
            yield Search(self.text)
        yield from conditions(STATES[state] for state in self.states)


def _column(self, name, ids):
    return [row[0] for rows in self._batches(ids, name, 500) for row in rows]


def _guess(self, sketch_id):
    return None


_save, _ids = Results.save, Collection.ids
Collection.ids = lambda self, where=None, **k: (
    _ids(self, where, order=ORDERS[where.order], descending=where.descending)
    if isinstance(where, Query)
    else _ids(self, where, **k)
)
Collection.column = _column
Collection.distinct = lambda self, name, ids: list(dict.fromkeys(_column(self, name, ids)))
Collection.tags = lambda self: sorted(filter(None, self.counts("tags")))
Collection.countries = lambda self: []
History.titles = lambda self: tuple(s and s.title for s in (self.next_undo(), self.next_redo()))
History.position = History.next_undo
Results.save = lambda self, kind, key, summary, arrays, basis=None, **k: _save(
    self, kind, key, summary, arrays, basis or self.basis(), **k
)
Results.summaries = lambda self, kind: {
    key: each.summary for key, each in self.listed(kind).items()
}
Results.save_guesses = lambda self, guesses, method: None
Results.guess = _guess
