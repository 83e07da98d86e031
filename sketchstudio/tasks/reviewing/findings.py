"""The saved audit as the user works through it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.collection import INCLUDED, Among, Collection, Filter, Where, conditions
from sketchstudio.tasks.reviewing.auditing import KINDS, Audit, Finding, by_pair

_EXAMPLES = 24


class OpenFindings(NamedTuple):
    by_kind: dict[str, dict[int, Finding]]
    """Those in the scope, by id, worst first, with those of one pair of categories together."""
    flagged: Ints
    """Every sketch with a finding, in the scope or not."""
    method: str
    stale: bool
    typical: Mapping[str, list[int]]


def open_findings(collection: Collection, where: Filter = None) -> OpenFindings | None:
    if (audit := Audit.load(collection)) is None:
        return None
    flagged = np.array([finding.id for finding in audit.findings], np.int64)
    in_scope = set(collection.ids(conditions(where, Among(flagged))).tolist())
    by_kind: dict[str, dict[int, Finding]] = {kind: {} for kind in KINDS}
    for finding in audit.findings:
        if finding.id in in_scope:
            by_kind[finding.kind].setdefault(finding.id, finding)
    for kind, findings in by_kind.items():
        by_kind[kind] = {f.id: f for pair in by_pair(findings.values()).values() for f in pair}
    return OpenFindings(by_kind, flagged, audit.details, audit.stale, audit.typical)


def examples_of(collection: Collection, label: str | None, found: OpenFindings) -> Ints:
    """Typical sketches to judge others by: none flagged, and people's labels before a model's."""
    if label is None:
        return np.empty(0, np.int64)
    scope, flagged = [Where("label", "=", label), INCLUDED], found.flagged
    ids = collection.ids([*scope, Where("label_source", "!=", "model")])
    ids = ids[~np.isin(ids, flagged)]
    if len(ids) < _EXAMPLES:
        ids = np.append(ids, np.setdiff1d(collection.ids(scope), np.append(flagged, ids)))
    typical = np.array(found.typical.get(label, []), np.int64)
    typical = typical[np.isin(typical, ids)]
    return np.append(typical, ids[~np.isin(ids, typical)])[:_EXAMPLES]
