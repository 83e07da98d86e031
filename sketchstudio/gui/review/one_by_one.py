"""One sketch at a time, labelled from the keyboard."""

from sketchstudio.gui.inspector.viewer import LoadedSketch, SketchViewer
from sketchstudio.gui.review.unlabelled import UnlabelledView
from sketchstudio.gui.widgets.bars import GuessBars
from sketchstudio.gui.widgets.category_field import CategoryField, as_label
from sketchstudio.gui.widgets.controls import ElidedLabel, set_optional_text, text
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.session import Session
from sketchstudio.session.backlog import LiveBacklog
from sketchstudio.session.commands import label_sketches
from sketchstudio.session.queue import Queue
from sketchstudio.wording import some_of


class OneByOne(UnlabelledView):
    """What a key accepts is what is on screen: suggestions never change under the user's hand."""

    selects_turn = True

    def __init__(self, session: Session, backlog: LiveBacklog) -> None:
        super().__init__(session, backlog, Queue())
        self._sketch_job = session.job_slot(self)
        self.new_categories: list[str] = []
        """Among the suggestions on show."""
        self.viewer, self.bars = SketchViewer(), GuessBars(numbered=True, height=34)
        self.viewer.setMinimumSize(240, 240)
        self._status = ElidedLabel(role="heading")
        self._new = text(role="muted", wrap=True)
        self.field = CategoryField("Another label", lambda: session.overview.categories)
        self.field.button = self.accept_button
        self.field.entered.connect(self.accept)
        self.field.changed.connect(self._name_button)
        self.viewer.double_clicked.connect(lambda: session.command_requested.emit("replay"))
        self.bars.picked.connect(self._take)
        side = panel(column(self._status, self.bars, self._new, self.field, STRETCH))
        side.setFixedWidth(260)
        self.hint.setText("1 to 5 take a suggestion, or type a label.")
        self.lay_out((row((self.viewer, 1), side, spacing=14), 1))
        self.listen_to(self.field)
        self.setFocusProxy(self.field)
        backlog.withdrawn.connect(self._show_suggestions)
        session.data_changed.connect(lambda _: self._name_button())

    def take_waiting(self, ids: list[int]) -> None:
        if self.queue.current in ids:  # it stays, even while there is no order for the rest
            self.backlog.learn_if_due(ids)
            self.queue.offer(self.backlog.least_certain_first(ids))
        else:
            super().take_waiting(ids)
        if not self.bars.guesses:
            self._show_suggestions()

    def show_turn(self) -> None:
        sketch_id = self.queue.current
        again = "Already labelled: choose again"
        self._status.setText(again if self.queue.is_held else "What is this?")
        self.field.reset()
        self.viewer.show_loaded(None)
        self._show_suggestions()
        self._sketch_job.cancel()
        if sketch_id is not None:
            self._sketch_job.run(
                lambda c, _: LoadedSketch.of(c.entry(sketch_id)), self.viewer.show_loaded
            )

    def choose(self, index: int) -> None:
        if index < len(self.bars.guesses):
            self._take(self.bars.guesses[index].label)

    def accept(self) -> None:
        if self.field.label:
            self._label(self.field.label, "user", new=self.field.is_new)
        else:
            self.choose(0)

    def _take(self, label: str) -> None:
        self._label(label, "model", new=label in self.new_categories)

    def _label(self, label: str | None, source: str, *, new: bool) -> None:
        turn = self.queue.turn
        if turn.ids and label and self.viewer.loaded:
            held = self.queue.is_held
            label_sketches(
                self.session,
                turn.ids,
                label,
                source=source,
                new=new,
                seen=None if held else [None],
                on_error=lambda: self.queue.go_to(turn, held=held),
            )
            self.queue.finish()

    def _show_suggestions(self) -> None:
        hint = "Working out suggestions…" if self.backlog.is_learning else "No suggestions"
        self.bars.show_guesses(self.backlog.guesses_for(self.queue.current or 0), hint)
        known = self.session.overview.categories
        new = [guess.label for guess in self.bars.guesses if guess.label not in known]
        self.new_categories = new
        set_optional_text(self._new, f"Not yet categories: {some_of(new, 5)}" if new else "")
        self._name_button()

    def _name_button(self) -> None:
        title, guesses = "Accept", self.bars.guesses
        if label := self.field.label:
            title = f"Label {as_label(label, self.field.is_new)}"
        elif guesses:
            title = f"Accept {as_label(guesses[0].label, guesses[0].label in self.new_categories)}"
        self.accept_button.setText(title)
        self.accept_button.setEnabled(bool(label or guesses))
