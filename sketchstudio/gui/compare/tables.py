"""A comparison's means, and its effect, as tables whose rows know their groups."""

from sketchstudio.figures.comparison import Target
from sketchstudio.gui.widgets.table import Column, Row
from sketchstudio.tasks.comparing import Comparison, Effect

MOST_ROWS = 10_000


def means_table(found: Comparison) -> tuple[list[Column], list[Row]]:
    question, whole = found.question, "{:,}".format
    columns = {
        "group": Column(question.by or "Group"),
        "colour": Column(question.colour or ""),
        "value": Column(question.measure),
        "count": Column("Count", whole),
        "n": Column("n", whole),
        "units": Column("Participants" if question.unit else "Units", whole),
        "mean": Column("Share" if found.is_shares else f"Mean {question.measure}", found.shown),
        "low": Column("95% from", found.shown),
        "high": Column("To", found.shown),
    }
    named, rows = 2 if found.series_field else 1, []
    for (group, series), values in zip(found.cells[:MOST_ROWS], found.rows(), strict=False):
        names = [found.groups.name(group), found.series.name(series)][:named]
        rows.append(Row(Target(group, series if named == 2 else None), names + values[named:]))
    return [columns[name] for name in found.header], rows


def effect_table(effect: Effect) -> tuple[list[Column], list[Row]]:
    found, is_slope = effect.comparison, effect.baseline is None
    finest = min(effect.terms, key=lambda term: term.se if term.se > 0 else float("inf"))

    def size(number: float) -> str:
        return effect.shown(number, finest)

    def p(number: float) -> str:
        return "< 0.001" if number < 0.001 else f"{number:.3f}"

    points = ", in points" if found.measure.type == "yes/no" else ""
    columns = [
        Column("Field" if is_slope else found.question.by or ""),
        Column(("Slope" if is_slope else f"Difference from {effect.baseline}") + points, size),
        Column("95% from", size),
        Column("To", size),
        Column("Corrected p" if len(effect.terms) > 1 else "p", p),
        Column("Degrees of freedom", "{:,.1f}".format),
    ]
    groups = {} if is_slope else {name: Target(at) for at, name in enumerate(found.groups.names)}
    return columns, [Row(groups.get(each.term), [*each[:5], each.df]) for each in effect.terms]
