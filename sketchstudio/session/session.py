"""What all views share: the counts, the scope, the selection, the drawing and the model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sketchstudio.arrays import Ints, Mask
from sketchstudio.collection import Among, Collection, Field, Ids, Overview
from sketchstudio.session.events import Event
from sketchstudio.session.history import Steps
from sketchstudio.session.jobs import Deliver
from sketchstudio.session.rating_session import RatingSession
from sketchstudio.session.scope import Captioned, Scope, renames
from sketchstudio.session.workbench import Workbench
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.training import DEFAULT_MODEL

T = TypeVar("T")
_MOST_BISECTED = 10_000  # for more ids, in no order, a look-up table is far quicker
NO_IDS: Ints = np.empty(0, np.int64)


class Change(NamedTuple):
    before: Overview
    after: Overview

    @property
    def resized(self) -> bool:
        return self.before.sketches != self.after.sketches

    @property
    def recropped(self) -> bool:
        """Some sketches look different now."""
        return self.before.looks != self.after.looks

    @property
    def lost_categories(self) -> set[str]:
        return self.before.categories.keys() - self.after.categories.keys()


class Session(Workbench):
    def __init__(self, deliver: Deliver, model: str = DEFAULT_MODEL) -> None:
        super().__init__(deliver)
        self.closing = Event[()]()
        """The collection is about to close: save what is half typed."""
        self.opened = Event[()]()
        self.data_changed = Event[Change]()
        """Sketches or annotations are different, or an edit failed: show what is really stored."""
        self.fields_changed = Event[Mapping[str, str]]()
        """With the new names of those that were renamed. The scope follows straight after."""
        self.scope_changed = Event[Scope]()
        self.selection_changed = Event[()]()
        self.drawing_changed = Event[()]()
        self.model_changed = Event[()]()
        self.rating_session_changed = Event[()]()
        self.view_changed = Event[()]()
        self.browse_requested = Event[bool]()
        """Show the scope in Browse, and if true select all of it."""
        self.filter_requested = Event[str]()
        self.styles_requested = Event[str]()
        self.audit_requested = Event[str]()
        """The name of the run to judge the labels by."""
        self.rating_requested = Event[Field, str]()
        """Start this rater on this question."""
        self.command_requested = Event[str]()
        self.menu_requested = Event[()]()

        self.overview = Overview()
        self.fields: Mapping[str, Field] = {}
        self.scope = Scope()
        self.selection = NO_IDS
        """Sorted."""
        self.selection_source: object = None
        """The widget that shows the selection. When that leaves the screen, so does this."""
        self.current: int | None = None
        self.drawing: Sketch | None = None
        self.model = model
        self.view = ""
        """The name of the view on show."""
        self.rating_session: RatingSession | None = None
        """While someone rates, nothing that is known about a sketch may be in sight."""
        self._shared: dict[object, Any] = {}
        self._counting, self._count_again = self.job_slot(), False
        self.written.connect(self.refresh)

    def open(self, collection: Collection) -> None:
        self.closing.emit()
        self.clear_selection()
        self._counting.cancel()
        super().open(collection)
        self.overview = Overview()
        self.set_scope(Scope())
        self._take_fields({})
        self.opened.emit()
        self.refresh()

    def shared(self, kind: Callable[["Session"], T]) -> T:
        """The one `kind(session)` that all views use, such as the thumbnail cache."""
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        made: T = self._shared[kind]
        return made

    def set_scope(self, scope: Scope) -> None:
        if scope != self.scope:
            self.scope = scope
            self.scope_changed.emit(scope)

    def browse(self, ids: Ints, title: str, *, captions: Mapping[int, str] | None = None) -> None:
        """Narrow the scope to these sketches, in place of any earlier such list, and show it."""
        picked = Captioned(ids, title, captions) if captions else Among(ids, title)
        narrowed = self.scope.replacing(self.scope.picked, picked)
        self.set_scope(replace(narrowed, order=None, descending=False))
        self.browse_requested.emit(False)

    def select(self, ids: Ids, current: int | None = None, *, source: object) -> None:
        """`source` shows these sketches. The inspector shows `current`: the first, unless given."""
        self.selection = np.sort(np.asarray(ids, np.int64))
        self.current = (int(ids[0]) if current is None else int(current)) if len(ids) else None
        self.selection_source = source if len(ids) else None
        self.selection_changed.emit()

    def clear_selection(self) -> None:
        self.select(NO_IDS, source=None)

    def restrict_selection(self, shown: Ints, *, source: object) -> None:
        """`source` now shows these. If the selection is its own, the rest are deselected."""
        if source is self.selection_source:
            self._keep_selected(shown[self.is_selected(shown)])

    def is_selected(self, ids: Ints) -> Mask:
        if not len(self.selection):
            return np.zeros(len(ids), bool)
        if len(ids) > _MOST_BISECTED:
            return np.isin(ids, self.selection)
        return np.equal(self.selection.take(np.searchsorted(self.selection, ids), mode="clip"), ids)

    def set_drawing(self, drawing: Sketch | None) -> None:
        if drawing is not self.drawing:
            self.drawing = drawing
            self.drawing_changed.emit()

    def set_model(self, name: str) -> None:
        self.model = name
        self.model_changed.emit()

    def set_view(self, name: str) -> None:
        if name != self.view:
            self.view = name
            self.view_changed.emit()

    def set_rating_session(self, rating_session: RatingSession | None) -> None:
        if rating_session is not self.rating_session:
            self.rating_session = rating_session
            self.rating_session_changed.emit()

    def refresh(self) -> None:
        """Read the counts again, then tell every view to refresh."""
        if self._counting.is_busy:  # replacing it would starve a slow count during an import
            self._count_again = True
            return
        self._count_again = False
        selection = self.selection
        self._counting.read(
            lambda c, _: (c.overview(), Steps.of(c), c.removed_among(selection), c.fields()),
            lambda result: self._counted(*result),
            on_end=lambda: self.refresh() if self._count_again else None,
        )

    def _counted(
        self, overview: Overview, steps: Steps, removed: list[int], fields: Mapping[str, Field]
    ) -> None:
        change = Change(self.overview, overview)
        self.overview, self._history.steps = overview, steps
        if removed:
            self._keep_selected(self.selection[~np.isin(self.selection, removed)])
        self._take_fields(fields)
        self.data_changed.emit(change)

    def _take_fields(self, fields: Mapping[str, Field]) -> None:
        before, self.fields = self.fields, fields
        if fields != before:
            self.fields_changed.emit(renames(before, fields))
            scope = self.scope.following(before, fields)
            if len(scope.conditions) < len(self.scope.conditions):
                self.status_message.emit("A filter was removed, because its field has changed")
            self.set_scope(scope)

    def _keep_selected(self, ids: Ints) -> None:
        if len(ids) < len(self.selection):
            current = self.current if (ids == self.current).any() else None
            self.select(ids, current, source=self.selection_source)
