"""What every kind of query shares."""

from typing import Any

from sketchstudio.collection.database import Database
from sketchstudio.collection.facts import facts_of
from sketchstudio.collection.fields import Fields
from sketchstudio.collection.measuring import Backlog
from sketchstudio.collection.ratings import Ratings
from sketchstudio.collection.results import Results


class Reader:
    shows_stale = False
    """Set by the window, which marks stale results and so may still show and filter by them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.backlog = Backlog(database)
        self.results = Results(database, self.backlog)
        self.ratings = Ratings(database, self.backlog)

    def fields(self) -> Fields:
        """Give the fields by name, each with its `type`, `kind` and `unit`."""
        with self._database.reading() as db:
            return Fields(db)

    def facts(self, kind: str) -> dict[str, str]:
        with self._database.reading() as db:
            return facts_of(db, kind)

    def _rows(self, sql: str, values: Any = ()) -> list[Any]:
        self.backlog.fill_for(sql)
        with self._database.reading() as db:
            return db.execute(sql, values).fetchall()
