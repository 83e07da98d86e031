"""Where the user left each collection: the view, the scope, Compare's question, bookmarks."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from sketchstudio.collection import Collection
from sketchstudio.collection.conditions import where_clause
from sketchstudio.errors import StudioError
from sketchstudio.gui.compare.view import CompareView
from sketchstudio.gui.settings import places_file
from sketchstudio.gui.widgets.view import Bookmark, View
from sketchstudio.locations import write_file
from sketchstudio.session import Scope, Session
from sketchstudio.tasks.comparing import Design, SavedComparison

_MOST_PLACES = 20
_MOST_PICKED = 10_000


class Place(NamedTuple):
    view: str
    scope: Scope
    comparison: SavedComparison
    bookmarks: dict[str, Bookmark]


class Places:
    """Where each collection was left, kept apart so that looking does not change its file."""

    def __init__(self, session: Session, compare: CompareView, views: dict[str, View]) -> None:
        self._session, self._compare, self._views = session, compare, views
        session.closing.connect(self._remember)

    def stored(self) -> dict[str, Any]:
        try:
            return dict(json.loads(places_file().read_bytes()))
        except (OSError, StudioError, TypeError, ValueError):
            return {}

    def go_to(self, place: Place, *, question_only: bool) -> None:
        if place.comparison.question.measure:
            self._compare.ask(place.comparison)
        if not question_only:
            self._session.set_scope(place.scope)
            for name, view in self._views.items():
                view.resume(place.bookmarks.get(name, {}))
            if place.view in self._views:
                self._session.command_requested.emit(f"view-{place.view}")

    def _remember(self) -> None:
        session, scope = self._session, self._session.scope
        if session.collection is None or not session.fields:
            return
        if scope.picked and len(scope.picked.ids) > _MOST_PICKED:
            scope = scope.replacing(scope.picked, None)
        asked = self._compare.comparison or SavedComparison(Design(""))
        record = asked._replace(scope=scope.conditions).to_record(session.fields)
        record |= {"view": session.view, "order": scope.order, "descending": scope.descending}
        record["bookmarks"] = {name: view.bookmark() for name, view in self._views.items()}
        path = str(session.collection.path)
        others = [each for each in self.stored().items() if each[0] != path]
        places = json.dumps(dict([(path, record), *others][:_MOST_PLACES]))
        with suppress(OSError, StudioError):
            write_file(places_file(), places.encode())


def place_in(collection: Collection, stored: dict[str, Any]) -> Place | None:
    """The stored place, for a job to read.

    One that is damaged, or that the fields no longer allow, is forgotten.
    """
    fields = collection.fields()
    try:
        record = stored[str(collection.path)]
        comparison = SavedComparison.from_record(record, fields)
        where_clause(comparison.scope, fields)
        order = record["order"] if record["order"] in fields else None
        scope = Scope(comparison.scope, order, bool(record["descending"]))
        bookmarks: dict[str, Bookmark] = {
            name: {key: value for key, value in bookmark.items() if isinstance(value, str)}
            for name, bookmark in record["bookmarks"].items()
        }
        return Place(record["view"], scope, comparison, bookmarks)
    except (LookupError, TypeError, AttributeError, StudioError):
        return None
