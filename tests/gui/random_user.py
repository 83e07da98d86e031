"""A user who acts at random on what is on screen and never waits, and what they should get."""

import random
import time
from collections import Counter
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from sketchstudio.collection import Collection
from sketchstudio.figures.drawing.tracing import ink_square
from sketchstudio.gui.widgets.grid import SketchGrid
from tests.gui.delays import delay_jobs
from tests.gui.user import LEFT, PLAIN

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
LABELS = ("bicycle", "fish", "house", "mug", "mu", "fi", "axle", "lent")


class Row(NamedTuple):
    label: str | None
    source: str
    tags: frozenset
    note: str
    parts: frozenset
    """Pairs of a stroke and its part's name."""
    excluded: bool
    removed: bool


def stored_rows(collection, ids):
    removed = set(collection.removed_among(ids))
    return {
        i: Row(
            entry.label,
            entry.label_source,
            frozenset(entry.tags),
            entry.note,
            frozenset((s, name) for name, strokes in entry.parts.items() for s in strokes),
            entry.excluded,
            i in removed,
        )
        for i, entry in zip(ids, collection.entries(ids), strict=True)
    }


class PlainModel:
    """The collection as a dictionary, with its history as a list of earlier dictionaries."""

    def __init__(self, rows):
        self.rows, self.done, self.undone = rows, [], []
        self.notes_ever = {i: set(row.note.split()) for i, row in rows.items()}

    @property
    def categories(self):
        return {row.label for row in self.rows.values() if not row.removed} - {None}

    def change(self, ids, revise, *, always_a_step=False):
        rows = self.rows | {i: revise(self.rows[i]) for i in ids}
        if rows != self.rows or always_a_step:
            self.done.append(self.rows)
            self.rows, self.undone = rows, []
        for i in ids:
            self.notes_ever[i] |= set(rows[i].note.split())

    def set(self, ids, **values):
        self.change(ids, lambda row: row._replace(**values))

    def label(self, ids, label, source, *, new=False, if_unlabelled=False):
        rows = [self.rows[i] for i in ids]
        taken = if_unlabelled and any(r.removed or r.label not in (None, label) for r in rows)
        if not taken and (label is None or new or label in self.categories):
            self.change(ids, lambda row: _relabelled(row, label, source))

    def accept(self, labels):
        before = self.rows
        self.change([], None, always_a_step=True)
        self.rows = before | {i: _relabelled(before[i], to, "model") for i, to in labels.items()}

    def name_strokes(self, sketch_id, names):
        def named(row):
            parts = dict(row.parts) | names
            return row._replace(parts=frozenset(each for each in parts.items() if each[1]))

        self.change([sketch_id], named)

    def undo(self):
        if self.done:
            self.undone.append(self.rows)
            self.rows = self.done.pop()

    def redo(self):
        if self.undone:
            self.done.append(self.rows)
            self.rows = self.undone.pop()


def _relabelled(row, label, source):
    unchanged = row.label == label and row.source != "model"
    return row if unchanged else row._replace(label=label, source=source)


class RandomUser:
    """Each action returns whether it was possible. None of them reads the session's selection."""

    def __init__(self, user, seed):
        self.user, self.window, self.dice = user, user.window, random.Random(seed)
        self.ids = user.collection.ids().tolist()
        self.model = PlainModel(stored_rows(user.collection, self.ids))
        self.log, self.made, self.typing_on = [], Counter(), []
        self.editor = self.window.inspector.annotations
        self.labelling, self.audit = self.window.review.labelling, self.window.review.audit
        self.parts = self.window.review.parts
        self.weights = {
            self.click_tile: 16, self.move: 8, self.select_all_or_none: 2, self.choose_category: 4,
            self.search: 2, self.switch_view: 5, self.switch_review_page: 4, self.pause: 8,
            self.label: 10, self.tag: 5, self.note: 6, self.exclude: 4, self.remove: 1,
            self.restore: 1, self.name_part: 3, self.rename_category: 1, self.undo: 7, self.redo: 3,
            self.answer_queue: 14, self.accept_page: 6, self.judge_finding: 8,
            self.undo_after_another_writer: 0.5, self.compare: 3, self.work_on_parts: 12,
        }  # fmt: skip
        delay_jobs(user.session.jobs, seed)

    def run(self, actions):
        while len(self.log) < actions:
            [action] = self.dice.choices(list(self.weights), list(self.weights.values()))
            self.user.leave_closed_popup()
            if action():
                self.log.append(action.__name__)
                self.made[action.__name__] += 1
                self.check_screen()
        self.compare()

    def check_screen(self):
        assert self.user.session.selection.tolist() == self.highlighted(), self.log[-20:]
        allowed = set().union(*(self.model.notes_ever[i] for i in self.highlighted()))
        assert set(self.editor.note.toPlainText().split()) <= allowed, self.log[-20:]

    def compare(self):
        self.user.wait()
        stored = stored_rows(self.user.collection, self.ids)
        wrong = {
            i: (row, self.model.rows[i]) for i, row in stored.items() if row != self.model.rows[i]
        }
        assert not wrong, f"{wrong} after {self.log[-30:]}"
        if len(ids := self.highlighted()) == 1:
            row = self.model.rows[ids[0]]
            assert self.window.inspector.sketch_id == ids[0]
            assert self.editor.label.text() == (row.label or ""), self.log[-20:]
            assert self.editor.note.toPlainText().strip() == row.note, self.log[-20:]
        return True

    def highlighted(self):
        """The sketches that the screen shows as chosen."""
        ids = {
            int(i)
            for grid in self._grids()
            for i in grid.ids[self.user.session.is_selected(grid.ids)]
        }
        for view in (self.labelling.one_by_one, self.parts):
            if view.isVisible() and view.queue.current:
                ids.add(view.queue.current)
        return sorted(ids)

    def pause(self):
        deadline = time.monotonic() + self.dice.uniform(0, 0.05)
        self.user.until(lambda: time.monotonic() > deadline)
        return True

    def click_tile(self):
        if not (grids := [grid for grid in self._grids() if len(grid.ids)]):
            return False
        grid = self.dice.choice(grids)
        in_view = [
            i
            for i in range(len(grid.ids))
            if 0 < grid.tile_area(i).center().y() < grid.viewport().height()
        ]
        spot = grid.tile_area(self.dice.choice(in_view)).center()
        self._click(grid.viewport(), spot, self.dice.choice([PLAIN] * 3 + [CONTROL, SHIFT]))
        return True

    def move(self):
        return self._shortcut(self.dice.choice(["Left", "Right", "Down", "Up", "Shift+Right"]))

    def select_all_or_none(self):
        in_grid = isinstance(QApplication.focusWidget(), SketchGrid)
        return in_grid and self._shortcut(self.dice.choice(["Ctrl+A", "Escape"]))

    def choose_category(self):
        if not (table := self.window.browse.categories.table).isVisible():
            return False
        index = table.model().index(self.dice.randrange(len(table.rows)), 0)
        self._click(table.viewport(), table.visualRect(index).center())
        return True

    def search(self):
        if not self.window.browse.isVisible():
            return False
        self._press("Ctrl+F", "Ctrl+A", "Backspace")
        self.user.type(self.dice.choice(["", "", "", "1", "u"]))
        return True

    def switch_view(self):
        name = self.dice.choice(["browse"] * 5 + ["review"] * 4 + ["draw", "models"])
        self._click(self.window.rail[name])
        return True

    def switch_review_page(self):
        if not self.window.review.isVisible():
            return False
        if self.labelling.isVisible() and self.dice.random() < 0.6:
            QTest.keyClick(self.labelling.mode, self.dice.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        else:
            bar = self.window.review.tabs.tabBar()
            page = self.dice.choice([self.labelling, self.labelling, self.parts, self.audit])
            self._click(bar, bar.tabRect(self.window.review.tabs.indexOf(page)).center())
        self.window.review.take_focus()
        return True

    def label(self):
        if not (ids := self._open_field("L")):
            return False
        word = self.dice.choice([*LABELS, "", "", ""])
        if not word and self._is_in(self.editor.label):
            self._press("Space", "Backspace")
        if self._type(word, self.editor.label) == word and self._is_in(self.editor.label):
            label, new = self._highlighted_line()
            self._press("Return")
            self.model.label(ids, label, "user", new=new)
        return True

    def tag(self):
        if not (ids := self._open_field("T")):
            return False
        typed = self._type(self._fresh_word(), self.editor.tags)
        if self._is_in(self.editor.tags):
            self._press("Return")
        self.model.change(ids, lambda row: row._replace(tags=row.tags | set(typed.split())))
        return True

    def note(self):
        if not (ids := self._open_field("N")):
            return False
        typed = self._type(self._fresh_word(), self.editor.note)
        self.model.change(ids, lambda row: row._replace(note=f"{row.note}\n{typed}".strip()))
        if self._is_in(self.editor.note) and not (self.dice.random() < 0.5 and self.click_tile()):
            self._press("Escape")
        return True

    def exclude(self):
        if not ((ids := self.highlighted()) and self._shortcut("X")):
            return False
        rows = [self.model.rows[i] for i in ids]  # one just removed may linger on screen
        self.model.set(ids, excluded=not all(row.excluded or row.removed for row in rows))
        return True

    def remove(self):
        if not (0 < len(ids := self.highlighted()) < 6 and self._shortcut("Del")):
            return False
        self.model.set(ids, removed=True)
        if self.window.review.isVisible():  # a queue shows its sketch until the removal is saved
            self.user.wait()
        return True

    def restore(self):
        self.window.commands["restore"].trigger()
        self.model.set(self.ids, removed=False)
        return True

    def name_part(self):
        inspector = self.window.inspector
        viewer, sketch_id = inspector.viewer, inspector.sketch_id
        if not (viewer.isVisible() and viewer.loaded and self.highlighted() == [sketch_id]):
            return False
        inspector.lens_choice.setCurrentText("Parts")
        point = self.dice.choice(viewer.loaded.tracing.strokes)[0]
        on_ink = ink_square(viewer.square).map(QPointF(*point))
        self._click(viewer, self.dice.choice([on_ink, on_ink, QPointF(2, 2)]))
        marked, name = viewer.appearance.marked, self.dice.choice(["leg", "next", "axle"])
        self.user.type(name)
        self._press("Return")
        if not marked:
            self._press("Escape")
        self.model.name_strokes(sketch_id, dict.fromkeys(marked, name))
        return True

    def rename_category(self):
        if not (table := self.window.browse.categories.table).isVisible():
            return False
        self.user.wait()
        if not (names := sorted(self.model.categories & {row.values[0] for row in table.rows})):
            return False
        old = self.dice.choice(names)
        new = self.dice.choice([name for name in LABELS if name != old])
        self.user.click_row(table, old)
        with self.user.answering("OK", lambda d: d.findChild(QLineEdit).setText(new), wait=False):
            self._press("F2")

        def renamed(row):
            return row._replace(label=new, source="model" if row.source == "model" else "user")

        self.model.change([i for i in self.ids if self.model.rows[i].label == old], renamed)
        return True

    def undo(self):
        if pressed := self._history_key("Ctrl+Z"):
            self.model.undo()
        return pressed

    def redo(self):
        if pressed := self._history_key("Ctrl+Shift+Z"):
            self.model.redo()
        return pressed

    def undo_after_another_writer(self):
        """Undo reverses the other's step only if the menu has come to name it."""
        self.user.wait()
        ids, word = [self.dice.choice(self.ids)], self._fresh_word()
        with Collection(self.user.collection.path) as other:
            other.edit.annotate(word, {"note": {ids[0]: word}})
        self.model.set(ids, note=word)
        if self.dice.random() < 0.5:
            self.user.until(lambda: self.user.session.undo_title == word)
        named = word in self.window.commands["undo"].text()
        if self._history_key("Ctrl+Z") and named:
            self.model.undo()
        self.user.until(
            lambda: word in (self.user.session.undo_title, self.user.session.redo_title)
        )
        return True

    def answer_queue(self):
        queue = self.labelling.one_by_one
        if not (queue.viewer.isVisible() and queue.viewer.loaded):
            return False
        self._click(queue.field)
        [shown] = self.user.collection.ids_by_name([queue.viewer.loaded.entry.name]).values() or [
            queue.queue.current
        ]
        first_time, choice = not queue.queue.is_held, self.dice.random()
        if choice < 0.25:
            self._press(self.dice.choice(["Left", "Right"]))
        elif choice < 0.6 and queue.bars.guesses:
            label = queue.bars.guesses[0].label
            new = label in queue.new_categories
            self._press("1")
            self.model.label([shown], label, "model", new=new, if_unlabelled=first_time)
        else:
            self.user.type(self.dice.choice(LABELS))
            title = queue.accept_button.text()
            label, new = title[title.index("“") + 1 : -1], "new category" in title
            self._press("Return")
            self.model.label([shown], label, "user", new=new, if_unlabelled=first_time)
        return True

    def accept_page(self):
        pages = self.labelling.pages
        if not (pages.grid.isVisible() and pages.grid.others):
            return False
        title = pages.accept_button.text()
        ids = sorted(set(pages.grid.ids.tolist()) - set(self.highlighted()))
        assert title.startswith(f"Accept {len(ids)} ")
        self._click(pages.accept_button)
        label, new = title[title.index("“") + 1 : -1], "new category" in title
        self.model.label(ids, label, "model", new=new, if_unlabelled=True)
        return True

    def judge_finding(self):
        audit = self.audit
        if not audit.isVisible():
            return False
        if not audit.found or self.dice.random() < 0.2:
            self._click(audit.runner)
            return True
        self._click(audit.kinds, audit.kinds.tabRect(self.dice.choice([0, 1, 3, 4])).center())
        self.user.wait()
        if not (audit.grid.isVisible() and audit.accept_one.isEnabled()):
            return True
        whole_page, accept = self.dice.random() < 0.3, self.dice.random() < 0.7
        ids = audit.grid.ids.tolist() if whole_page else self.highlighted()
        findings = [audit.findings[i] for i in ids]
        audit.grid.setFocus()
        self._press([["D", "A"], ["Shift+D", "Return"]][whole_page][accept])
        if not accept or (whole_page and audit.kind in ("label", "outlier")):
            self.model.change([], None, always_a_step=True)
        elif audit.kind == "label":
            self.model.accept({each.id: each.suggested for each in findings})
        else:
            self.model.set(ids, excluded=True)
        return True

    def work_on_parts(self):
        canvas, sketch_id = self.parts.canvas, self.parts.queue.current
        if not (canvas.isVisible() and canvas.names):
            return False
        canvas.setFocus()
        choice, names = self.dice.random(), {}
        if choice < 0.2:
            self._press(self.dice.choice(["Left", "Right"]))
        elif choice < 0.5:
            names = {piece.stroke: guess.label for piece, guess in canvas.guesses.items()}
            now = dict(self.model.rows[sketch_id].parts)
            if any(now.get(s, name) != name for s, name in names.items()):  # named since: refused
                names = {}
            self._press("Return")
        else:
            spot = QPointF(canvas.position(self.dice.choice(list(canvas.names))).toPoint())
            names = {canvas.piece_at(spot).stroke: canvas.brush}
            self._click(canvas, spot)
        self.model.name_strokes(sketch_id, names)
        return True

    def _grids(self):
        return [grid for grid in self.window.findChildren(SketchGrid) if grid.isVisible()]

    def _click(self, widget, at=None, modifiers=PLAIN):
        QTest.mouseClick(widget, LEFT, modifiers, QPointF(at or widget.rect().center()).toPoint())

    def _press(self, *keys):
        self.user.keys(*keys, wait=False)

    def _shortcut(self, key):
        focus = QApplication.focusWidget()
        if ready := isinstance(focus, SketchGrid) or focus is self.parts.canvas:
            self._press(key)
        return ready

    def _history_key(self, key):
        if self.window.draw.isVisible():
            return False
        if QApplication.focusWidget() is self.labelling.one_by_one.field:
            self._press(key)
            return True
        return self._shortcut(key)

    def _open_field(self, key):
        self.typing_on = ids = self.highlighted()
        return ids and self._shortcut(key) and ids

    def _is_in(self, field):
        return self.window.focusWidget() is field and self.highlighted() == self.typing_on

    def _type(self, word, field):
        """Jobs report between the keys. Returns what was typed before any took the field away."""
        typed = ""
        for letter in word:
            if self._is_in(field):
                typed += letter
            elif not self.editor.is_interrupted:
                break
            self.user.type(letter)
            if self.dice.random() < 0.3:
                self.pause()
        self.user.leave_closed_popup()
        if self.window.focusWidget() is field and not self._is_in(field):
            self._press("Escape")
        return typed

    def _highlighted_line(self):
        """The label that Enter would give, and whether the list calls it new."""
        popup = QApplication.activePopupWidget()
        line = popup.currentIndex().data() if popup else None
        if line and line.startswith("New category"):
            return line[line.index("“") + 1 : -1], True
        return line, False

    def _fresh_word(self):
        return "".join(self.dice.choices("lentxsp", k=5))
