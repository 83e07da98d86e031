"""The controls that ask a comparison's question."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from sketchstudio.cells import value_of
from sketchstudio.gui.widgets.controls import Action, Choice, text
from sketchstudio.gui.widgets.dialogs import ask_text
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.participant_choice import ParticipantChoice
from sketchstudio.session import Session
from sketchstudio.tasks.comparing import MOST_DIFFERENCES, Choices, Comparison, Design, Effect
from sketchstudio.wording import round_step

_LETTERS = 7
_AUTOMATIC, _EACH, _OTHER = "Automatic", "Each value", "Another width…"
_TICK = "✓ "


class QuestionBar(QWidget):
    """What the user has not chosen follows the suggestion, as fields arrive with an import."""

    def __init__(self, session: Session, on_change: Action, last: QWidget) -> None:
        super().__init__()
        self._on_change = on_change
        self._chosen: dict[str, Any] = {}
        """By the names of a `Design`'s parts."""
        self._offered: Choices | None = None
        self._widths: list[float] = []
        self.measure = self._choice("Measure", "A number gives means, and text gives shares")
        self.by = self._choice("By", "A number gives a slope, and any other field gives groups")
        self.bands = self._choice("Bands", "How values are gathered into groups for their means")
        self.baseline = self._choice("Against", "The group that the others are compared with")
        self.adjust = self._choice(
            "Adjust for", "Fields to hold constant: pick one to add or drop it"
        )
        self.colour = self._choice("Colour by", "Splits each group by a second field")
        self.participant = ParticipantChoice(session)
        self.participant.setParent(self)
        self.participant.hide()

        self.measure.activated.connect(lambda: self._change(measure=self.measure.value))
        self.by.activated.connect(self._choose_by)
        self.bands.activated.connect(self._choose_bands)
        self.baseline.activated.connect(
            lambda: self._change(by=self.by.value, baseline=self.baseline.value)
        )
        self.adjust.activated.connect(self._choose_adjuster)
        self.colour.activated.connect(lambda: self._change(colour=self.colour.value))
        in_order = (self.measure, self.by, self.bands, self.baseline, self.adjust, self.colour)
        self._frames = {
            choice: panel(column(text(choice.accessibleName(), "muted"), choice, spacing=2))
            for choice in (*in_order, self.participant.choice)
        }
        stretched = ((frame, 4 if c is self.measure else 3) for c, frame in self._frames.items())
        self.setLayout(row(*stretched, column(STRETCH, last)))

    @property
    def value(self) -> Design | None:
        """The design asked for, or None until the fields are known.

        Fields that have gone are passed over.
        """
        if (offered := self._offered) is None:
            return Design(**self._chosen) if "measure" in self._chosen else None
        allowed: dict[str, Sequence[str | None]] = {
            "measure": offered.measures,
            "by": [None, *offered.groups],
        }
        allowed["colour"] = allowed["by"]
        kept = {k: v for k, v in self._chosen.items() if k not in allowed or v in allowed[k]}
        question = offered.suggested._replace(**kept)
        if "by" not in kept:
            question = question._replace(binned=True, width=None, baseline=None)
        others = set(offered.adjusters) - {question.measure, question.by}
        question = question._replace(adjust=tuple(n for n in question.adjust if n in others))
        if question.measure in offered.categorical:
            return question._replace(colour=None, adjust=(), baseline=None)
        return question if question.by else question._replace(adjust=())

    def reset(self) -> None:
        self._chosen, self._offered = {}, None
        self.hide()

    def offer(self, offered: Choices) -> None:
        self._offered = offered
        groups = {None: "Nothing"} | {name: name for name in offered.groups}
        self.measure.offer(offered.measures)
        self.by.offer(groups)
        self.colour.offer(groups)
        self._show()

    def show_question(self, question: Design) -> None:
        self._chosen = question._asdict()
        self._show()

    def follow_renames(self, renames: Mapping[str, str]) -> None:
        if (question := self.value) and renames.keys() & set(question.fields):
            self._chosen, self._offered = question.renamed(renames)._asdict(), None

    def follow_answer(self, found: Comparison, effect: Effect | None) -> None:
        """Offer the bands and baselines that its groups allow."""
        groups, numbers = found.groups, found.groups.numbers
        span = 0 if numbers is None else float(np.ptp(numbers))
        least = 1 if numbers is not None and not (numbers % 1).any() else 0
        steps = {round_step(span / bands) for bands in (24, 12, 6, 4) if span}
        self._widths = [float(f"{step:g}") for step in steps if step > least]
        is_dated = found.by is not None and found.by.type == "date"
        self._frames[self.bands].setVisible(bool(span) or is_dated or found.series.is_binned)
        names = groups.names if len(groups.values) <= MOST_DIFFERENCES + 1 else []
        slope = {None: "A straight line"} if numbers is not None else {}
        self.baseline.offer(slope | {name: name for name in names})
        self.baseline.show_value(effect.baseline if effect else found.question.baseline)
        self._frames[self.baseline].setVisible(not found.is_shares and self.baseline.count() > 1)
        self._show()

    def _show(self) -> None:
        if (question := self.value) is None or (offered := self._offered) is None:
            return
        self.measure.show_value(question.measure)
        self.by.show_value(question.by)
        self.colour.show_value(question.colour)
        widths = sorted({*self._widths, *filter(None, [question.width])})
        bands: dict[Any, str] = {each: each for each in (_AUTOMATIC, _EACH)}
        bands |= {width: f"{width:g} wide" for width in widths}
        self.bands.offer(bands | ({_OTHER: _OTHER} if widths else {}))
        self.bands.show_value(question.width or (_AUTOMATIC if question.binned else _EACH))
        others = (name for name in offered.adjusters if name not in question[:2])
        ticked = {name: _TICK * (name in question.adjust) + name for name in others}
        self.adjust.offer({None: ", ".join(question.adjust) or "Nothing"} | ticked)
        self.adjust.show_value(None)
        has_means = question.measure not in offered.categorical
        self.colour.setEnabled(has_means)
        self.adjust.setEnabled(has_means and question.by is not None)

    def _change(self, **parts: Any) -> None:
        self._chosen |= parts
        self._show()
        self._on_change()

    def _choose_by(self) -> None:
        if (question := self.value) and question.by != self.by.value:
            self._change(by=self.by.value, binned=True, width=None, baseline=None)

    def _choose_bands(self) -> None:
        chosen = self.bands.value
        if chosen == _OTHER:
            typed = ask_text(self, "Bands", f"How wide a band of {self.by.value} is, such as 0.5")
            chosen = value_of((typed or "").replace(",", "."), "number")
        if chosen:
            width = None if isinstance(chosen, str) else chosen
            self._change(by=self.by.value, binned=chosen != _EACH, width=width, baseline=None)
        self._show()

    def _choose_adjuster(self) -> None:
        if (question := self.value) and (name := self.adjust.value):
            others = tuple(each for each in question.adjust if each != name)
            self._change(adjust=others if name in question.adjust else (*others, name))

    def _choice(self, name: str, tip: str) -> Choice:
        made = Choice(name, ()).keep_narrow(_LETTERS)
        made.setToolTip(tip)
        return made
