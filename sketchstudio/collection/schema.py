"""The tables of a collection file, in today's format."""

import re

APPLICATION_ID = 0x534B5354  # "SKST"
FORMAT = 3
ABSENT = 2
"""In `removed` or `deleted`: the row came with a merge, and that has been undone."""
SKETCH_NAME = "sketch_name"
"""What the history calls a sketch's `name`, which only a merge changes."""
# Column names come back from the history and go into SQL, so only these are ever used.
_TABLE_OF = {
    **dict.fromkeys(["label", "label_source", "imported_label", "tags", "note"], "sketch"),
    **dict.fromkeys(["parts", "parts_source", "crop", "excluded", "removed"], "sketch"),
    SKETCH_NAME: "sketch",
    **dict.fromkeys(["name", "type", "deleted", "question"], "field"),
    "answer": "rating",
    "value": "fact",
}
USERS_COLUMN = re.compile(r"f\d+", re.ASCII)


def table_of(column: str) -> str:
    """The table of a column that the history names."""
    return "sketch" if USERS_COLUMN.fullmatch(column) else _TABLE_OF[column]


TABLES = """
-- One row. Copies share its token. `repainted` grows when stored sketches gain their pens.
CREATE TABLE identity (token TEXT NOT NULL, repainted INTEGER NOT NULL DEFAULT 0);
INSERT INTO identity (token) VALUES (hex(randomblob(16)));

-- A row for each transaction, by which an open collection knows that the file is still its own.
CREATE TABLE revision (id INTEGER PRIMARY KEY, token INTEGER NOT NULL);

CREATE TABLE source (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE);

-- Each of the user's fields adds a column, `f` and the field's id, that holds values as given.
CREATE TABLE sketch (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    removed INTEGER NOT NULL DEFAULT 0,
    label TEXT,
    excluded INTEGER NOT NULL,
    strokes INTEGER NOT NULL,
    label_source TEXT NOT NULL,
    imported_label TEXT,
    tags TEXT NOT NULL,
    note TEXT NOT NULL,
    parts TEXT NOT NULL,
    parts_source TEXT NOT NULL DEFAULT 'import',
    crop TEXT,
    digest BLOB NOT NULL,
    source INTEGER,
    first_name TEXT, -- if it has followed its file to another name
    original BLOB -- the digest that its picture is stamped with, if it was passed on
);
CREATE INDEX sketch_by_label ON sketch (removed, label);

-- All that is kept of an erased sketch: a hash of its drawing, and its id (0 if in another copy).
CREATE TABLE erased (token BLOB PRIMARY KEY, id INTEGER NOT NULL) WITHOUT ROWID;

-- Apart from the annotations, so that filters scan small rows.
CREATE TABLE drawing (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
-- Pens and page as JSON, for the sketches whose files told of them.
CREATE TABLE medium (id INTEGER PRIMARY KEY, data TEXT NOT NULL);
-- Each further measure adds a column (`measuring.py`). `measured` names those with no cell to fill.
CREATE TABLE measured (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE measure (
    id INTEGER PRIMARY KEY, duration REAL, pen_time REAL, ink_length REAL, ink_area REAL,
    width REAL, height REAL, start_x REAL, start_y REAL, turning REAL
);

-- Derived from `sketch.parts`. The empty name stands for the strokes that are in no part.
CREATE TABLE part (
    id INTEGER NOT NULL, name TEXT NOT NULL, pieces INTEGER, ink_share REAL, begun INTEGER,
    PRIMARY KEY (id, name)
) WITHOUT ROWID;
CREATE INDEX part_by_name ON part (name);

-- `type` is null until a value tells it. `source_key` is what the imported files call the field.
-- `tokens` are what copies of the collection know it by. `question` is JSON, for ratings.
CREATE TABLE field (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    type TEXT,
    kind TEXT NOT NULL,
    source_key TEXT,
    deleted INTEGER NOT NULL DEFAULT 0,
    tokens TEXT NOT NULL DEFAULT '[]',
    question TEXT
);
CREATE TABLE rating (
    id INTEGER PRIMARY KEY, field INTEGER NOT NULL, sketch INTEGER NOT NULL, rater TEXT NOT NULL,
    answer, UNIQUE (field, sketch, rater)
);

-- Whatever else the user decided: added categories, style names, dismissed findings.
CREATE TABLE fact (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT, UNIQUE (kind, key)
);

-- `undone` is 2 once it can no longer be redone. It stays, because a copy may still have it.
CREATE TABLE step (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    token INTEGER NOT NULL DEFAULT (random()),
    is_merge INTEGER NOT NULL DEFAULT 0,
    origin TEXT -- a hash that names the exported table which it applied
);
CREATE INDEX step_by_state ON step (undone);
CREATE TABLE change (
    step INTEGER NOT NULL, field TEXT NOT NULL, id INTEGER NOT NULL, before, after,
    PRIMARY KEY (step, field, id)
) WITHOUT ROWID;

-- A row for each time that a step was made or redone (`do`), added to (`more`) or undone (`undo`).
-- Its token is the same in every copy. One that was heard of in a merge has no step.
CREATE TABLE act (
    id INTEGER PRIMARY KEY,
    token INTEGER NOT NULL UNIQUE DEFAULT (random()),
    step INTEGER,
    way TEXT NOT NULL,
    author TEXT,
    time INTEGER
);
-- The acts on a value that a merge took into account, as a JSON list of their tokens.
-- In a copy that was made to share, step 0 stands for all the history that was left out.
CREATE TABLE merged (
    step INTEGER NOT NULL, field TEXT NOT NULL, id INTEGER NOT NULL, before, acts TEXT NOT NULL,
    PRIMARY KEY (step, field, id)
) WITHOUT ROWID;

-- `basis` is what it was computed from, and `fields` the ids of the fields that it fills.
CREATE TABLE result (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT,
    basis TEXT NOT NULL,
    fields TEXT NOT NULL,
    summary TEXT NOT NULL,
    arrays BLOB NOT NULL,
    UNIQUE (kind, key)
);
CREATE TABLE result_cell (
    field INTEGER NOT NULL, id INTEGER NOT NULL, result INTEGER NOT NULL, value,
    PRIMARY KEY (field, id)
) WITHOUT ROWID
"""
