"""A page of sketches with one suggestion, accepted at once."""

from PySide6.QtCore import Qt, Signal

from sketchstudio.gui.review.page_grid import MOST_ON_A_PAGE, PageGrid
from sketchstudio.gui.review.unlabelled import LEARNING, UnlabelledView
from sketchstudio.gui.widgets.category_field import as_label
from sketchstudio.gui.widgets.controls import ElidedLabel
from sketchstudio.gui.widgets.layouts import column, panel
from sketchstudio.gui.widgets.panes import with_side
from sketchstudio.gui.widgets.result_pages import Message, Offer
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.session import Session
from sketchstudio.session.backlog import LiveBacklog
from sketchstudio.session.commands import label_sketches
from sketchstudio.session.queue import Queue, Turn
from sketchstudio.wording import count, percent

TILE = 74


class Pages(UnlabelledView):
    """The page stays as the user saw it until it is dealt with, whatever is learned meanwhile."""

    exhausted = Signal()
    """The user wants to go on with the sketches that are on no page."""

    def __init__(self, session: Session, backlog: LiveBacklog) -> None:
        super().__init__(session, backlog, Queue(self._deal, revisits=False))
        self._is_new = False
        self.groups = Table(
            "Suggested labels", [Column("Suggested", wide=True), Column("", "{:,}".format)]
        )
        self.groups.setMinimumWidth(130)
        self.groups.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.groups.chosen.connect(self._turn_to)
        self.title = ElidedLabel(role="title")
        self.grid = PageGrid(session, "Sketches with this suggestion", TILE, crossing=True)
        self.hint.setText("Click any that are wrong; from the keyboard, go to one and press D.")
        page = panel(column(self.title, (self.grid, 1)))
        body = with_side("suggestions", self.groups, page, self.groups, 170)
        self.lay_out((body, 1))
        self.listen_to(self.grid)
        self.setFocusProxy(self.grid)
        self.add_key("D", self._reject)
        self.grid.page_changed.connect(self._count)
        self.grid.page_changed.connect(self._list_groups)
        session.selection_changed.connect(self._count)
        backlog.withdrawn.connect(self.queue.forget_turns)

    @property
    def label(self) -> str | None:
        return self.queue.turn.topic if self.queue.turn.ids else None

    def show_turn(self) -> None:
        guesses = ((i, dict(self.backlog.guesses_for(i))) for i in self.queue.turn.ids)
        self.grid.captions = {i: percent(each.get(self.label or "", 0)) for i, each in guesses}

    def show_state(self) -> None:
        turn, open_ids = self.queue.turn, self.queue.open_ids
        rejected = {i for i in turn.ids if turn.topic in self.backlog.rejected.get(i, ())}
        self.grid.show_page(turn.ids, set(open_ids) - rejected)
        if turn.ids and not len(self.grid.ids):
            self.queue.advance()
        else:
            super().show_state()

    def nothing_left(self) -> Message:
        if not (left := len(self.queue.open_ids)):
            return super().nothing_left()
        if self.backlog.is_learning:
            return LEARNING
        rest = [Offer("Label them one by one", self.exhausted.emit)]
        return Message(
            "No more pages", f"No suggestion fits the last {count(left, 'sketch')}.", rest
        )

    def accept(self) -> None:
        ids, label = self.grid.others, self.label
        if label is not None:
            if ids:
                new = self._is_new
                label_sketches(self.session, ids, label, source="model", new=new, seen=[None])
            self.backlog.end_page(label, rejected=self.grid.chosen)
            self.queue.finish(ids)

    def skip(self) -> None:
        if self.label is not None:
            self.backlog.end_page(self.label)
            self.queue.skip(self.grid.ids.tolist())

    def _deal(self, open_ids: list[int], label: str | None = None) -> Turn:
        if not (groups := self.backlog.groups(open_ids)):
            return Turn()
        label = label if label and label in groups else self.backlog.next_label(groups)
        return Turn(groups[label][:MOST_ON_A_PAGE], label)

    def _turn_to(self, label: str) -> None:
        self.queue.go_to(self._deal(self.queue.open_ids, label))

    def _reject(self) -> None:
        if self.label is not None:
            self.backlog.reject(self.label, self.grid.chosen)
            self.show_state()

    def _list_groups(self) -> None:
        """The page counts under its own label, whatever has been learned since it was dealt."""
        shown = set(self.grid.ids.tolist())
        groups = self.backlog.groups(i for i in self.queue.open_ids if i not in shown)
        sizes = {label: len(ids) for label, ids in groups.items()}
        if self.label is not None:
            sizes[self.label] = sizes.get(self.label, 0) + len(shown)
        self.groups.fill([Row(n, (n, sizes[n])) for n in sorted(sizes, key=str.casefold)])
        self.groups.show_key(self.label)

    def _count(self) -> None:
        label, accepted = self.label or "", len(self.grid.others)
        self._is_new = label not in self.session.overview.categories
        self.title.setText(f"{label} (a new category)" if self._is_new else label)
        title = f"Accept {accepted} {as_label(label, self._is_new)}"
        self.accept_button.setText(title if accepted else "Accept none")
