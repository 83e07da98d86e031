"""Drives the window with real mouse and key events."""

import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QApplication

from sketchstudio.sketch.ink import fit

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session

    @property
    def collection(self):
        return self.session.collection

    def until(self, condition):
        deadline, pause = time.monotonic() + 120, 0.001
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            QApplication.processEvents()
            time.sleep(pause)
            pause = min(1.2 * pause, 0.03)  # polling must not take the cores from long jobs

    def wait(self):
        """Until no job is running and no delayed reaction is due."""

        def idle():
            for _ in range(3):
                QApplication.processEvents()
            if self.session.jobs.running:
                return False
            timers = self.window.findChildren(QTimer)
            return not any(timer.isSingleShot() and timer.isActive() for timer in timers)

        self.until(idle)

    def click(self, widget, at=None, modifiers=PLAIN):
        assert widget.isVisible()
        widget = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        point = widget.rect().center() if at is None else QPointF(at).toPoint()
        QTest.mouseClick(widget, LEFT, modifiers, point)
        self.wait()

    def button(self, name, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        return next(b for b in buttons if b.isVisible() and name in (b.text(), b.accessibleName()))

    def press(self, name):
        self.click(self.button(name))

    def keys(self, *sequences, wait=True):
        for sequence in sequences:
            QTest.keySequence(self._focused(), QKeySequence(sequence))
            QApplication.processEvents()
            self.leave_closed_popup()
            if wait:
                self.wait()

    def type(self, text):
        for character in text:
            QTest.keyClicks(self._focused(), character)

    def choose(self, choice, title):
        """From a drop-down, with the arrow keys."""
        steps = choice.findText(title) - choice.currentIndex()
        for _ in range(abs(steps)):
            QTest.keyClick(choice, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        assert choice.currentText() == title
        self.wait()

    def click_row(self, table, text):
        row = next(i for i, each in enumerate(table.rows) if text in each.values)
        self.click(table, table.visualRect(table.model().index(row, 0)).center())

    def click_tab(self, bar, index):
        self.click(bar, bar.tabRect(index).center())

    def click_tile(self, grid, index, modifiers=PLAIN):
        self.click(grid, grid.tile_area(index).center(), modifiers)

    def drag(self, widget, points, button=LEFT, release=True):
        first, *rest = (QPoint(round(x), round(y)) for x, y in points)
        QTest.mousePress(widget, button, PLAIN, first, 8)
        for point in rest:
            QTest.mouseMove(widget, point)
        if release:
            QTest.mouseRelease(widget, button, PLAIN, (rest or [first])[-1])

    def draw(self, sketch, scale=1.5, offset=(20, 20)):
        for stroke in sketch.by_stroke(fit(sketch.points) * scale + np.array(offset)):
            self.drag(self.window.draw.canvas, stroke)
        self.wait()

    @contextmanager
    def answering(self, button, fill=lambda dialog: None, wait=True):
        """The dialog that the block opens is filled in, and closed with this button."""
        outcome = []

        def answer():
            if (dialog := QApplication.activeModalWidget()) and not outcome:
                timer.stop()
                outcome.append(dialog.windowTitle())
                try:
                    fill(dialog)
                    QTest.mouseClick(self.button(button, dialog), LEFT)
                finally:
                    if dialog.isVisible():
                        outcome.append("stuck")
                        dialog.reject()

        timer = QTimer(interval=10)
        timer.timeout.connect(answer)
        timer.start()
        try:
            yield
            self.until(lambda: outcome)
        finally:
            timer.stop()  # or it would answer the next test's dialog
        self.window.activateWindow()
        self.wait() if wait else QApplication.processEvents()
        assert "stuck" not in outcome

    def leave_closed_popup(self):
        """The offscreen platform activates a popup, and does not hand back as a desktop would."""
        if (active := QApplication.activeWindow()) and not active.isVisible():
            self.window.activateWindow()
            QApplication.processEvents()

    def _focused(self):
        if popup := QApplication.activePopupWidget():
            return popup.focusWidget() or popup
        return QApplication.focusWidget() or self.window
