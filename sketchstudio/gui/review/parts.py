"""Naming the parts of one drawing after another, with suggestions from those that are done."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox

from sketchstudio.collection import Collection, PartList
from sketchstudio.figures.drawing.tracing import Tracing
from sketchstudio.gui.commands import Command
from sketchstudio.gui.review.part_list import PartListPanel
from sketchstudio.gui.review.parts_canvas import PartsCanvas
from sketchstudio.gui.review.queue_view import QueueView
from sketchstudio.gui.widgets.controls import Choice, ElidedLabel, tool
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.gui.widgets.panes import with_side
from sketchstudio.gui.widgets.result_pages import Message, Offer
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.session.parts_work import PartsWork
from sketchstudio.session.queue import Turn
from sketchstudio.sketch import Entry, Parts
from sketchstudio.sketch.parts import Names, Piece, assigned, pieces_of
from sketchstudio.tasks.reviewing import PartGuesses, guesses_left
from sketchstudio.wording import count

_PAINTING = "Point at a stroke and press its part's key, or paint over strokes. Right-click cuts."
_CUTTING = "Click where a stroke should be cut, or on a cut to join it again."
_NO_PARTS = "Type the names of this category's parts, with commas between."
_Loaded = tuple[Entry, Tracing | None, bool]


class PartsPanel(QueueView):
    """Every stroke of the brush is saved at once. Suggestions are saved only when accepted."""

    selects_turn = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.work = PartsWork(session, self.queue)
        self._sketch_job = session.job_slot(self)
        self._entry: Entry | None = None
        self._parts: Parts = {}
        """As stored, with the edits that are on their way."""
        self._guesses: PartGuesses = {}
        """They never change under the user's hand."""
        self._erased: dict[int, list[Piece]] = {}
        """By sketch, the pieces that the user has cleared, which get no suggestion again."""
        self._key: int | None = 0
        """The brush's place in the list, or None for the eraser."""
        self.category = Choice("Category", {}, lambda: self._change_category(self.category.value))
        self.finished = QCheckBox("Finished drawings too")
        self.finished.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._status = ElidedLabel(role="muted")
        self.knife = tool("Cut a stroke (C)", "content-cut", self._show_parts, checkable=True)
        self.knife.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.canvas, self.list = PartsCanvas(), PartListPanel(session)
        panes = with_side("parts", self.canvas, self.list, self.list, 240)
        choices = row(self.category, self.finished, (self._status, 1), self.knife)
        self.lay_out((panes, 1), above=[choices])
        self.listen_to(self.list.field)
        self.setFocusProxy(self.canvas)
        self.add_key("A", self.list.field.setFocus)
        self.add_key("C", self.knife.click)
        self.add_key("E", lambda: self._use(None, aimed=True))
        self.add_key("R", self.list.rename)
        self.canvas.painted.connect(self._paint)
        self.canvas.cut.connect(self._cut)
        self.list.chosen.connect(self._use)
        self.list.added.connect(self._add)
        self.category.activated.connect(lambda: self.take_focus())
        self.finished.toggled.connect(lambda: self._change_category(self.category.value))
        self.work.changed.connect(self._show_work)
        session.scope_changed.connect(lambda _: self._follow_scope())

    @property
    def listed(self) -> PartList:
        return self.work.lists.get(self._entry.label or "", []) if self._entry else []

    def commands(self) -> list[Command]:
        return [Command("analyse", "parts", "Name parts", self.take_focus, view="review")]

    def open(self, sketch_id: int, category: str | None) -> None:
        """Whether or not it is waiting."""
        if self.work.category != (category or ""):
            self.work.start(category or "")
        self.queue.go_to(Turn([sketch_id]), held=True)
        self.invalidate()

    def reset(self) -> None:
        self._erased.clear()
        self.work.start(None)

    def refresh(self) -> None:
        self.work.refresh()
        self._load()

    def take_focus(self) -> None:
        if self._entry and not any(self.listed):
            self.list.field.setFocus()
        else:
            super().take_focus()

    def show_turn(self) -> None:
        self._entry, self._parts, self._guesses = None, {}, {}
        self.canvas.show_drawing(None)
        self.knife.setChecked(False)
        self.accept_button.setEnabled(False)
        self._load()

    def nothing_left(self) -> Message:
        if self.work.is_learning:
            return Message("Learning parts…", "Cancel in the status bar to do without suggestions.")
        if not self.session.overview.has_strokes:
            return Message("No drawings with strokes", "Parts are strokes, which pictures lack.")
        advice = "Tick “Finished drawings too” to go through them."
        if (following := self._following) is None:
            return Message("No drawing is waiting here", advice)
        title = f"Go on to “{(following or 'unlabelled')[:24]}”"
        onward = Offer(title, lambda: self._change_category(following))
        return Message("No drawing is waiting in this category", advice, [onward])

    def choose(self, index: int) -> None:
        if name := next(iter(self.listed[index:]), None):
            self._use(name, aimed=True)

    def accept(self) -> None:
        sketch_id, names = self.queue.current, self._names()
        if sketch_id is None or self._entry is None:
            return
        if suggested := {piece: guess.label for piece, guess in self.canvas.guesses.items()}:
            self.session.edit(lambda c: c.edit.accept_parts(sketch_id, suggested))
        if self.work.with_finished:
            self.work.passed.add(sketch_id)
        if self.work.with_finished or all(name or p in suggested for p, name in names.items()):
            self.queue.finish()
        else:
            self.queue.skip()
        if not suggested:  # the drawing just left is an example now
            self.work.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.canvas.step(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.key() == Qt.Key.Key_Escape:
            self.knife.setChecked(False)
            self.list.field.reset()
            self.canvas.aim(None)
            self.canvas.setFocus()
        else:
            super().keyPressEvent(event)

    @property
    def _following(self) -> str | None:
        others = sorted(self.work.counts.keys() - {self.work.category}, key=str.casefold)
        later = [name for name in others if name.casefold() > (self.work.category or "").casefold()]
        return next(iter(later or others), None)

    def _change_category(self, category: str | None) -> None:
        self.work.with_finished = self.finished.isChecked()
        self.work.start(category)
        self.work.refresh()

    def _follow_scope(self) -> None:
        self.work.start(None)
        self.invalidate()

    def _show_work(self) -> None:
        work = self.work
        counts = work.counts if work.category is None else {work.category: 0} | work.counts
        names = sorted(counts, key=str.casefold)
        self.category.offer({n: f"{n[:32] or 'Unlabelled'} ({counts[n]:,})" for n in names})
        self.category.show_value(work.category)
        self.category.setVisible(bool(counts))
        learned = (
            f"Suggested from {count(len(work.learned.examples), 'drawing')}, least certain first."
        )
        first = "Once a drawing has parts, the next come with suggestions."
        is_waiting = work.category in work.counts
        self._status.setText((learned if work.learned.model else first) if is_waiting else "")
        is_outdated = any(guess.label not in self.listed for guess in self._guesses.values())
        if is_outdated or not (self._guesses or self.queue.is_held):
            self._guesses = work.learned.guesses.get(self.queue.current or 0, {})
        self._show_parts()

    def _load(self) -> None:
        sketch_id, is_new = self.queue.current, self._entry is None
        if sketch_id is None:
            self._sketch_job.cancel()
            return

        def load(collection: Collection, _: Progress) -> _Loaded:
            entry = collection.entry(sketch_id)
            is_gone = bool(collection.removed_among([sketch_id])) or not entry.sketch.has_strokes
            return entry, Tracing(entry.sketch) if is_new and not is_gone else None, is_gone

        self._sketch_job.read(load, lambda loaded: self._take_sketch(*loaded))

    def _take_sketch(self, entry: Entry, tracing: Tracing | None, is_gone: bool) -> None:
        if is_gone:
            self.queue.drop(self.queue.turn.ids)
            self.queue.advance()
            return
        self._entry, self._parts = entry, entry.parts
        if tracing:
            self.canvas.show_drawing(tracing)
            self._guesses = self.work.learned.guesses.get(self.queue.current or 0, {})
        self._show_parts()
        if tracing and self.canvas.hasFocus():
            self.take_focus()

    def _names(self) -> Names:
        return pieces_of(self._parts, self._entry.sketch.stroke_count if self._entry else 0)

    def _show_parts(self) -> None:
        if self._entry is None:
            return
        names, listed, canvas = self._names(), self.listed, self.canvas
        erased = self._erased.get(self.queue.current or 0, [])
        open_names = {p: name for p, name in names.items() if not any(map(p.overlaps, erased))}
        left = guesses_left(open_names, self._guesses)
        guesses = {piece: guess for piece, guess in left.items() if guess.label in listed}
        brushes = [] if self._key is None else [*listed[self._key :][:1], *listed]
        canvas.brush = next(filter(None, brushes), None)  # the first, if that place is empty
        canvas.show_parts(names, guesses, listed)
        canvas.set_cutting(self.knife.isChecked())
        here = (guesses[p].label if p in guesses else name for p, name in names.items())
        self.list.show_list(self._entry.label, listed, canvas.brush, here)
        self.hint.setText(
            _CUTTING if canvas.is_cutting else _PAINTING if any(listed) else _NO_PARTS
        )
        self.accept_button.setText(f"Accept {len(guesses)} suggested" if guesses else "Next")
        self.accept_button.setEnabled(bool(guesses) or any(names.values()))

    def _use(self, name: str | None, *, aimed: bool = False) -> None:
        self._key = self.listed.index(name) if name in self.listed and name else None
        self.knife.setChecked(False)
        self._show_parts()
        if aimed and (piece := self.canvas.aimed):
            self._paint([piece])

    def _add(self, names: list[str]) -> None:
        if self._entry:
            self.work.add_parts(self._entry.label or "", names)
            self._use(names[0])
            self.canvas.setFocus()

    def _paint(self, pieces: list[Piece]) -> None:
        name = self.canvas.brush
        if name is None:  # erasing also turns down what was suggested
            self._erased.setdefault(self.queue.current or 0, []).extend(pieces)
        self._save(
            f"Name the part “{name}”" if name else "Unname a part", dict.fromkeys(pieces, name)
        )

    def _cut(self, pieces: list[Piece]) -> None:
        """The new pieces keep the name. Two that are joined take that of the longer."""
        stroke, start, end = pieces[0].stroke, pieces[0].start, pieces[-1].end
        names = self._names()
        old = [p for p in names if p.stroke == stroke and start <= p.start and p.end <= end]
        name = names[max(old, key=lambda piece: piece.end - piece.start)]
        self.knife.setChecked(False)
        self._save("Cut a stroke" if pieces[1:] else "Join a stroke", dict.fromkeys(pieces, name))

    def _save(self, title: str, names: Names) -> None:
        sketch_id = self.queue.current
        if sketch_id is not None and self._entry:
            self.queue.is_held = True  # it stays when its last stroke is named
            self._parts = assigned(self._parts, names)
            self.session.edit(lambda c: c.edit.name_pieces(title, {sketch_id: names}))
            self._show_parts()
