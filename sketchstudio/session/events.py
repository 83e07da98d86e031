"""Typed events. Listeners are called at once, in the order in which they connected."""

from collections.abc import Callable
from typing import Generic, TypeVarTuple

Payload = TypeVarTuple("Payload")


class Event(Generic[*Payload]):
    def __init__(self) -> None:
        self._listeners: dict[Callable[[*Payload], object], None] = {}

    def connect(self, listener: Callable[[*Payload], object]) -> None:
        """A widget's method listens for as long as the widget exists."""
        self._listeners[listener] = None
        when_destroyed(getattr(listener, "__self__", None), lambda: self.disconnect(listener))

    def disconnect(self, listener: Callable[[*Payload], object]) -> None:
        self._listeners.pop(listener, None)

    def emit(self, *payload: *Payload) -> None:
        for listener in list(self._listeners):
            if listener in self._listeners:
                listener(*payload)


def when_destroyed(owner: object, action: Callable[[], object]) -> None:
    """Run `action` when an owner with a `destroyed` signal, such as a widget, ends."""
    if destroyed := getattr(owner, "destroyed", None):
        destroyed.connect(lambda *_: action())
