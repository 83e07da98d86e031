"""The fields that models' runs fill, which lists leave out until the user asks for them."""

from sketchstudio.collection import Field
from sketchstudio.session import Event, Session

MORE = "Models' results…"


class RunFields:
    """Comparing six models fills thirty fields, which would bury the user's own."""

    def __init__(self, session: Session) -> None:
        self.changed = Event[()]()
        self._session, self._are_shown = session, False
        session.opened.connect(lambda: self.show(False))

    @property
    def listed(self) -> dict[str, Field]:
        fields = self._session.fields
        return {name: each for name, each in fields.items() if not self.hides(name)}

    @property
    def hides_any(self) -> bool:
        return any(map(self.hides, self._session.fields))

    def hides(self, name: str) -> bool:
        """Every run has a field `RUN.correct`, which no other result has."""
        fields = self._session.fields
        of_run = (fields.get(each) for each in (name, f"{name.rpartition('.')[0]}.correct"))
        return not self._are_shown and all(each and each.kind == "result" for each in of_run)

    def show(self, shown: bool = True) -> None:
        if shown != self._are_shown:
            self._are_shown = shown
            self.changed.emit()
