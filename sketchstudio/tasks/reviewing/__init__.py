"""Suggestions for people to accept or reject: labels, parts and the audit's findings."""

from sketchstudio.tasks.reviewing.auditing import (
    KINDS,
    Audit,
    Finding,
    Pair,
    accept,
    audit,
    by_pair,
    dismiss,
    merge_pair,
)
from sketchstudio.tasks.reviewing.findings import OpenFindings, examples_of, open_findings
from sketchstudio.tasks.reviewing.labelling import Backlog, set_label, unlabelled
from sketchstudio.tasks.reviewing.parts import (
    NOT_DONE,
    LearnedParts,
    PartGuesses,
    awaiting_parts,
    guesses_left,
    learn_parts,
    suggest_parts,
)
from sketchstudio.tasks.reviewing.suggesting import (
    OWN_LABELS,
    clusters_to_name,
    suggest,
    suggest_for,
)

__all__ = [
    "KINDS",
    "NOT_DONE",
    "OWN_LABELS",
    "Audit",
    "Backlog",
    "Finding",
    "LearnedParts",
    "OpenFindings",
    "Pair",
    "PartGuesses",
    "accept",
    "audit",
    "awaiting_parts",
    "by_pair",
    "clusters_to_name",
    "dismiss",
    "examples_of",
    "guesses_left",
    "learn_parts",
    "merge_pair",
    "open_findings",
    "set_label",
    "suggest",
    "suggest_for",
    "suggest_parts",
    "unlabelled",
]
