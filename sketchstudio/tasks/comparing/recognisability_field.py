"""Recognisability as a field of the collection: measured when first needed, and kept."""

from typing import Any, NamedTuple

from sketchstudio.collection import (
    INCLUDED,
    LABELLED,
    Collection,
    Columns,
    Condition,
    Where,
    conditions,
)
from sketchstudio.progress import Progress
from sketchstudio.tasks.comparing.design import RECOGNISABILITY, Design
from sketchstudio.tasks.comparing.recognisability import recognisability
from sketchstudio.tasks.vectors import default_features, features_named, is_own

_MEASURED_WHOLE = 25_000
_SPELLINGS = (RECOGNISABILITY, "recognizability")


class Ensured(NamedTuple):
    question: Design
    """In the field's own spelling."""
    method: str = ""
    is_new: bool = False


def ensure_recognisability(
    collection: Collection,
    question: Design,
    scope: tuple[Condition, ...],
    features: str | None,
    progress: Progress,
) -> Ensured:
    """Measures it if the question needs it. A field of the user's by that name is used as it is."""
    fields = collection.fields()
    own = {each.name.casefold() for each in fields.users}

    def is_ours(name: str | None) -> bool:
        return name is not None and name.casefold() in set(_SPELLINGS) - own

    parts = [part for part in ("measure", "by", "colour") if is_ours(getattr(question, part))]
    if not parts:
        return Ensured(question)
    for name in (question.measure, question.by, question.unit, question.colour):
        if name and not is_ours(name):
            fields.named(name)  # a misspelling should not wait for the long work
    scope = tuple(c for c in scope if not (isinstance(c, Where) and is_ours(c.field)))
    unit = fields.named(question.unit).name if question.unit else None
    respelt: dict[str, Any] = dict.fromkeys(parts, RECOGNISABILITY)
    return Ensured(
        question._replace(**respelt), *_measured(collection, scope, unit, features, progress)
    )


def _measured(
    collection: Collection,
    scope: tuple[Condition, ...],
    unit: str | None,
    features: str | None,
    progress: Progress,
) -> tuple[str, bool]:
    """On the whole collection unless that is large, so that no filter changes a sketch's value."""
    results, wanted = collection.results, conditions(scope, LABELLED, INCLUDED)
    in_scope = collection.count(wanted)
    saved = results.load(RECOGNISABILITY, "")
    if (
        saved
        and not is_own(features or "")  # a file of vectors can change unseen
        and (saved.summary["unit"], saved.summary["asked"]) == (unit, features)
        and saved.summary["recipe"] == features_named(saved.summary["features"]).recipe
        and not results.is_stale(saved.provenance)
        and collection.count(conditions(wanted, saved.provenance.where)) == in_scope
    ):
        return str(saved.summary["method"]), False

    study = () if collection.count([LABELLED, INCLUDED]) <= _MEASURED_WHOLE else scope
    where = conditions(study, LABELLED, INCLUDED)
    provenance = results.provenance(where, ["label", "label_source", *([unit] if unit else [])])
    used = features or default_features(collection, collection.ids(where))
    found = recognisability(collection, where=study, unit=unit, features=used, progress=progress)
    summary = {"unit": unit, "asked": features, "features": used, "method": found.method}
    summary["recipe"] = features_named(used).recipe
    columns = Columns(found.ids, {RECOGNISABILITY: found.probability.astype(float).round(6)})
    progress.check()
    results.save(RECOGNISABILITY, "", summary, {}, provenance, columns=columns)
    return found.method, True
