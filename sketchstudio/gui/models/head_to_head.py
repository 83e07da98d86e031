"""Two runs on the same sketches: a paired test, and the sketches on which they differ."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from sketchstudio.errors import StudioError
from sketchstudio.figures.runs import short_titles
from sketchstudio.gui.models.mistakes import MistakeStrip
from sketchstudio.gui.widgets.controls import Choice, text
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import PairedTest, Run, compare_runs
from sketchstudio.wording import count

_LEVEL = 0.05


class HeadToHead(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._job = session.job_slot(self)
        self._runs: Mapping[str, Run] = {}
        self._pair: tuple[Run, Run] | None = None
        self._led_by: str | None = None
        self.first = Choice("First result", [], self._compare)
        self.second = Choice("Second result", [], self._compare)
        self.verdict, self.detail = text(role="heading", wrap=True), text(role="muted", wrap=True)
        self.only_first = MistakeStrip(session, "Right only in the first", 96, grows=True)
        self.only_second = MistakeStrip(session, "Right only in the second", 96, grows=True)
        choices = row((self.first, 1), text("against", "muted"), (self.second, 1))
        strips = (self.only_first, 1), (self.only_second, 1)
        self.setLayout(column(choices, self.verdict, self.detail, *strips, spacing=6))

    def show_runs(self, runs: Mapping[str, Run], chosen: Run) -> None:
        """A newly chosen run is set against the best of the others."""
        self._runs = runs
        titles = dict(zip(runs, short_titles(list(runs.values())), strict=True))
        gone = self.second.value not in runs
        for choice in (self.first, self.second):
            choice.offer(titles)
        if chosen.key != self._led_by or gone or self.first.value == self.second.value:
            self._led_by = chosen.key
            others = [key for key in runs if key != chosen.key] or [chosen.key]
            self.first.show_value(chosen.key)
            self.second.show_value(max(others, key=lambda key: runs[key].evaluation.test_accuracy))
        self._compare()

    def _compare(self) -> None:
        pair = self._runs[self.first.value], self._runs[self.second.value]
        if pair == self._pair:
            return
        self._pair = first, second = pair
        self._job.cancel()
        self._say("Choose two different results." if first is second else "")
        if first is not second:
            show = partial(self._show, first, second)
            self._job.run(lambda *_: compare_runs(first, second), show, on_error=self._fail)

    def _show(self, first: Run, second: Run, test: PairedTest) -> None:
        names = self.first.currentText(), self.second.currentText()
        ahead, behind = names if test.difference >= 0 else names[::-1]
        if test.p_value < _LEVEL:
            self.verdict.setText(f"{ahead} is better than {behind}.")
        else:
            self.verdict.setText("The difference is no larger than chance could make it.")
        p = "p < 0.001" if test.p_value < 0.001 else f"p = {test.p_value:.3f}"
        notes = [
            f"On the {count(test.sketches, 'sketch')} that both tested, the first less the second"
            f" is {100 * test.difference:+.1f} points (95% interval {100 * test.low:+.1f} to"
            f" {100 * test.high:+.1f}); paired test, {p}."
        ]
        if first.in_sample or second.in_sample:
            notes.append("A result is in-sample, so the comparison is not fair.")
        if first.stale or second.stale:
            notes.append("A result is out of date.")
        self.detail.setText(" ".join(notes))
        title = "Right by {}, wrong by {}"
        for strip, wrong, ids, order in (
            (self.only_first, second, test.only_first, names),
            (self.only_second, first, test.only_second, names[::-1]),
        ):
            surest_first = wrong.mistakes[np.isin(wrong.mistakes, ids)]
            strip.show_sketches(wrong, surest_first, title.format(*order), "There are none")

    def _fail(self, error: StudioError) -> None:
        self._say(f"{error}.")

    def _say(self, words: str) -> None:
        self.verdict.setText(words)
        self.detail.clear()
        for strip in (self.only_first, self.only_second):
            strip.clear("")
