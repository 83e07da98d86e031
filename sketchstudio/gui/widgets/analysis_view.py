"""A view that works on the scope, and whose numbers lead to their sketches in Browse."""

from dataclasses import replace

from PySide6.QtGui import QShowEvent

from sketchstudio.gui.widgets.view import View
from sketchstudio.session import Scope, Session


class AnalysisView(View):
    """A list of sketches opened from here leaves the scope again when the user comes back.

    Otherwise a look at a model's mistakes would have the next models scored on those alone.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._seen = session.scope
        self._excursion: tuple[Scope, Scope] | None = None
        session.scope_changed.connect(self._follow_scope)

    def showEvent(self, event: QShowEvent) -> None:
        if self._excursion:
            (before, opened), scope, self._excursion = self._excursion, self.session.scope, None
            if scope.picked is opened.picked:
                if scope.order is None and before.order and before.order in self.session.fields:
                    scope = replace(scope, order=before.order, descending=before.descending)
                self.session.set_scope(scope.replacing(opened.picked, before.picked))
                self._excursion = None
        super().showEvent(event)

    def _follow_scope(self, scope: Scope) -> None:
        before, self._seen = self._seen, scope
        if self.isVisible() and scope.picked and scope.picked is not before.picked:
            self._excursion, self._out_of_date = (before, scope), True
        elif scope.conditions != before.conditions:
            self.invalidate()
