"""What opens under the Filter button or a chip. Every change shows at once."""

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QLayout, QListWidget, QListWidgetItem, QWidget

from sketchstudio.collection import Among, Condition, Field, Search, Where
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.gui.fields.range_editor import RangeEditor
from sketchstudio.gui.fields.runs import MORE, RunFields
from sketchstudio.gui.fields.stale import StaleFields
from sketchstudio.gui.fields.values_editor import ValuesEditor
from sketchstudio.gui.theme import icon
from sketchstudio.gui.widgets.controls import ElidedLabel, button, text
from sketchstudio.gui.widgets.layouts import STRETCH, column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.wording import count

_SYMBOLS = {
    "text": "format-text",
    "number": "pound",
    "yes/no": "check",
    "date": "calendar-blank-outline",
}
_NAME = Qt.ItemDataRole.UserRole


class ConditionPopup(QFrame):
    """Edits one condition of the scope."""

    def __init__(self, session: Session, parent: QWidget, condition: Condition | None) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "card")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._condition = session, condition
        session.closing.connect(self.close)

    def open_below(self, anchor: QWidget) -> None:
        self.adjustSize()
        corner, screen = anchor.mapToGlobal(QPoint(0, anchor.height() + 4)), anchor.screen()
        furthest = screen.availableGeometry().right() - self.width()
        self.move(max(min(corner.x(), furthest), screen.availableGeometry().left()), corner.y())
        self.show()

    def _replace(self, new: Condition | None) -> None:
        old, self._condition = self._condition, new
        self._session.set_scope(self._session.scope.replacing(old, new))

    def _remove(self) -> None:
        self._replace(None)
        self.close()


class SearchPopup(ConditionPopup):
    def __init__(self, session: Session, parent: QWidget, search: Search) -> None:
        super().__init__(session, parent, search)
        self.words = TextField("Search for", "magnify")
        self.words.setText(search.text)
        self.words.setMinimumWidth(240)
        self.words.entered.connect(self._search)
        self.setLayout(row(self.words, button("Search", self._search, primary=True), margin=12))
        self.words.setFocus()
        self.words.selectAll()

    def _search(self) -> None:
        words = self.words.text().strip()
        self._replace(Search(words) if words else None)
        self.close()


class ListPopup(ConditionPopup):
    def __init__(self, session: Session, parent: QWidget, among: Among) -> None:
        super().__init__(session, parent, among)
        self.setFixedWidth(340)
        about = f"A fixed list of {count(len(among.ids), 'sketch')}. Other filters narrow it."
        self.setLayout(
            column(
                text(among.title, "heading", wrap=True),
                text(about, "muted", wrap=True),
                row(STRETCH, button("Remove", self._remove)),
                margin=12,
            )
        )


class FilterPopup(ConditionPopup):
    """The fields on the left. On the right, the chosen one's values within the other filters."""

    def __init__(
        self, session: Session, parent: QWidget, name: str, condition: Where | None = None
    ) -> None:
        super().__init__(session, parent, condition)
        self.setFixedSize(600, 390)
        self._stale, self._runs = session.shared(StaleFields), session.shared(RunFields)
        self._show_runs = button(MORE, self._runs.show)
        self.editor: RangeEditor | ValuesEditor | None = None
        self.search = TextField("Find a field", "magnify")
        self.fields = QListWidget()
        self.fields.setAccessibleName("Fields")
        self.fields.setIconSize(QSize(16, 16))
        self.fields.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._items = {each.name: self._item(each) for each in _in_order_of_use(session)}
        self._title, self._about = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self._right = column(column(self._title, self._about, spacing=0))
        self.setLayout(self._lay_out())
        self._mark()
        self.fields.setCurrentItem(self._items[name])
        self._edit(name, condition)
        self._narrow()

        self.fields.currentItemChanged.connect(lambda item: self._edit(item.data(_NAME)))
        self.search.textChanged.connect(self._narrow)
        self._runs.changed.connect(self._narrow)
        self.search.entered.connect(self.focus_editor)
        self._stale.changed.connect(self._mark)
        session.scope_changed.connect(self._follow_scope)
        session.fields_changed.connect(self._follow_fields)
        self.search.setFocus()

    def focus_editor(self) -> None:
        if self.editor:
            self.editor.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if isinstance(self.editor, RangeEditor):
            self.editor.commit()

    def _lay_out(self) -> QLayout:
        for each in (self.search, self.fields):
            each.setFixedWidth(200)
        left = column(self.search, (self.fields, 1), self._show_runs, spacing=6)
        return row(left, (self._right, 1), margin=12, spacing=14)

    def _item(self, field: Field) -> QListWidgetItem:
        item = QListWidgetItem(self.fields)
        item.setSizeHint(QSize(0, 25))
        item.setData(_NAME, field.name)
        return item

    @property
    def _used(self) -> set[str]:
        return {each.field for each in self._session.scope.conditions if isinstance(each, Where)}

    def _mark(self) -> None:
        """Fields that are in use stand out, and so do those that are out of date."""
        used = self._used
        for name, item in self._items.items():
            symbol = _SYMBOLS[self._session.fields[name].type]
            item.setIcon(icon("filter", COLOURS.accent) if name in used else icon(symbol))
            item.setText(self._stale.title(name))
            item.setForeground(COLOURS.warm if name in self._stale.names else COLOURS.text)

    def _edit(self, name: str, condition: Where | None = None) -> None:
        if self.editor:
            self.editor.clearFocus()  # what is half typed belongs to the last field
            self.editor.changed.disconnect(self._replace)
            self.editor.hide()
            self.editor.deleteLater()
        field, scope = self._session.fields[name], self._session.scope
        self._field, self._condition = field, condition or scope.condition_on(name)
        others = scope.replacing(self._condition, None).conditions
        kind = RangeEditor if field.type in ("number", "date") else ValuesEditor
        self.editor = kind(self._session, field, self._condition, others)
        self.editor.changed.connect(self._replace)
        self._right.addWidget(self.editor, 1)
        self._title.setText(self._stale.title(name))
        facts = ["your own field" if field.is_users else field.kind, field.type]
        if field.unit:
            facts[-1] = f"unit: {field.unit}"
        if others:
            facts.append("within the other filters")
        self._about.setText(" · ".join(facts).capitalize())

    def _narrow(self) -> None:
        """Typing finds the fields of runs too."""
        wanted = self.search.text().strip().casefold()
        matches = [name for name in self._items if wanted in name.casefold()]
        shown = matches if wanted else {*self._runs.listed, self._field.name, *self._used}
        for name, item in self._items.items():
            item.setHidden(name not in shown)
        self._show_runs.setVisible(self._runs.hides_any)
        if wanted and matches:
            best = min(matches, key=lambda name: (name.casefold().index(wanted), len(name)))
            self.fields.setCurrentItem(self._items[best])

    def _follow_scope(self, _: object) -> None:
        if self._items.keys() <= self._session.fields.keys():
            self._mark()

    def _follow_fields(self, _: object) -> None:
        fields = self._session.fields
        if fields.get(self._field.name) != self._field or self._items.keys() - fields.keys():
            self.editor = None
            self._stale.changed.disconnect(self._mark)
            self.close()


def _in_order_of_use(session: Session) -> list[Field]:
    """The label, the user's own, measures and results, and then the rest that is built in."""

    def rank(field: Field) -> int:
        if field.name == "label":
            return 0
        return 2 if field.kind == "annotation" and not field.is_users else 1

    return sorted(session.fields.values(), key=rank)
