"""Two runs on the same sketches: a paired test, and the sketches on which they differ."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from sketchstudio.gui.models.mistakes import MistakeStrip
from sketchstudio.gui.widgets.controls import Choice, text
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.result_pages import ResultPages
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import PairedTest, Run, compare_runs
from sketchstudio.wording import count

_LEVEL = 0.05


class HeadToHead(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._runs: Mapping[str, Run] = {}
        self._titles: Mapping[str, str] = {}
        self._pair: tuple[Run, Run] | None = None
        self._first: Run | None = None
        self.second = Choice("Second result", [], self._compare)
        self.verdict, self.detail = text(role="heading", wrap=True), text(role="muted", wrap=True)
        self.only_first = MistakeStrip(session, "Right only in the first", 96, grows=True)
        self.only_second = MistakeStrip(session, "Right only in the second", 96, grows=True)
        strips = (self.only_first, 1), (self.only_second, 1)
        outcome = panel(column(self.verdict, self.detail, *strips, spacing=6))
        self._pages = ResultPages(session, "chart-box-outline", outcome)
        against = row(text("Against", "muted"), self.second, STRETCH)
        self.setLayout(column(against, (self._pages, 1), spacing=6))

    def list_runs(self, runs: Mapping[str, Run], titles: Mapping[str, str]) -> None:
        self._runs, self._titles = runs, titles

    def show_run(self, run: Run) -> None:
        """A newly chosen run is set against the best of the others."""
        others = {key: title for key, title in self._titles.items() if key != run.key}
        stays = self._first and self._first.key == run.key and self.second.value in others
        self._first = run
        self.second.offer(others)
        if others and not stays:
            best = max(others, key=lambda key: self._runs[key].evaluation.test_accuracy)
            self.second.show_value(best)
        self._compare()

    def _compare(self) -> None:
        first, second = self._first, self._runs.get(self.second.value)
        if first and second and (first, second) != self._pair:
            self._pair = first, second
            names = self._titles[first.key], self._titles[second.key]
            self._pages.say()
            self._pages.job.run(
                lambda *_: compare_runs(first, second),
                partial(self._show, first, second, names),
                on_error=lambda error: self._pages.say("These cannot be compared", str(error)),
            )

    def _show(self, first: Run, second: Run, names: tuple[str, str], test: PairedTest) -> None:
        ahead, behind = names if test.difference >= 0 else names[::-1]
        if test.p_value < _LEVEL:
            self.verdict.setText(f"{ahead} is better than {behind}.")
        else:
            self.verdict.setText("The difference is no larger than chance could make it.")
        p = "p < 0.001" if test.p_value < 0.001 else f"p = {test.p_value:.3f}"
        notes = [
            f"On the {count(test.sketches, 'sketch')} that both tested, {names[0]} less {names[1]}"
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
            strip.show_sketches(wrong, surest_first, title.format(*order))
        self._pages.show_result()
