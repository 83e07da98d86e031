"""A comparison with its effect, as a paper and as a program would put it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sketchstudio.result import Call
from sketchstudio.tasks.comparing.comparison import Comparison
from sketchstudio.tasks.comparing.effects import Effect


def methods_of(found: Comparison, effect: Effect | None) -> str:
    """One paragraph for the means and for the effect."""
    if effect is None:
        return found.methods
    return effect.methods_with(f"Means are drawn with {found.interval_words}.")


def calls_of(found: Comparison, effect: Effect | None) -> list[Call]:
    """The calls that give the same means and the same effect. They name the unit, to stay so."""
    question, scope = found.question, list(found.sample.scope)
    shared: dict[str, Any] = {"measure": question.measure, "by": question.by, "unit": question.unit}
    if question.width:
        shared["width"] = question.width
    elif not question.binned:
        shared["bins"] = False

    def call(task: str, lacking: tuple[str | None, ...], **own: Any) -> Call:
        """`lacking` are fields that it does not read, whose blanks were left out all the same."""
        blanks = [f"{name}!=" for name in lacking if name in found.sample.with_blanks]
        options = shared | own | {"where": [*scope, *blanks]}
        return Call(task, {name: v for name, v in options.items() if v is not None and v != []})

    calls = [call("compare", question.adjust, colour=question.colour)]
    if effect:
        adjust = list(question.adjust)
        calls.append(call("effect", (question.colour,), adjust=adjust, baseline=effect.baseline))
    return calls


def script_of(path: Path, steps: Sequence[Call], calls: Sequence[Call]) -> str:
    """A program that takes the steps on this collection, and then prints the calls' tables."""
    lines = ["import sketchstudio as ss", "", f"c = ss.Collection({str(path)!r})"]
    lines += (step.as_python() for step in steps)
    for call in calls:
        name, table = ("means", "") if call.task == "compare" else ("found", ".to_frame()")
        lines += [f"{name} = {call.as_python()}", f"print({name}{table}.to_string())"]
    return "\n".join(lines)
