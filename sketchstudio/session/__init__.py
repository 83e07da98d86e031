"""What a window knows and does, with no Qt: its state, events, commands and jobs."""

from sketchstudio.session.events import Event
from sketchstudio.session.jobs import Job, JobSlot
from sketchstudio.session.scope import Scope
from sketchstudio.session.session import NO_IDS, Change, Session
from sketchstudio.session.workbench import Notice

__all__ = ["NO_IDS", "Change", "Event", "Job", "JobSlot", "Notice", "Scope", "Session"]
