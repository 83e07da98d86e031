"""The tables of a collection file.

`MIGRATIONS[n]` takes a file from format n to format n + 1. A released one is never edited.
"""

APPLICATION_ID = 0x534B5354  # "SKST"

_FIRST = """
CREATE TABLE sketch (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    digest BLOB NOT NULL,
    label TEXT,
    label_source TEXT NOT NULL,
    imported_label TEXT,
    tags TEXT NOT NULL,
    note TEXT NOT NULL,
    parts TEXT NOT NULL,
    excluded INTEGER NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0,
    strokes INTEGER NOT NULL,
    country TEXT,
    recognized INTEGER
);
CREATE INDEX sketch_by_label ON sketch (removed, label);

-- Apart from the annotations, so that filters scan small rows.
CREATE TABLE drawing (id INTEGER PRIMARY KEY, data BLOB NOT NULL, meta TEXT NOT NULL);

-- Whatever else the user decided: added categories, style names, dismissed findings.
CREATE TABLE fact (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT, UNIQUE (kind, key)
);

CREATE TABLE step (id INTEGER PRIMARY KEY, title TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0);
CREATE TABLE change (
    step INTEGER NOT NULL, field TEXT NOT NULL, id INTEGER NOT NULL, before, after,
    PRIMARY KEY (step, field, id)
) WITHOUT ROWID;

CREATE TABLE source (path BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE guess (
    id INTEGER PRIMARY KEY, prediction TEXT NOT NULL, confidence REAL NOT NULL, method TEXT NOT NULL
);
CREATE TABLE result (
    kind TEXT NOT NULL, key TEXT NOT NULL, summary TEXT NOT NULL, arrays BLOB NOT NULL,
    PRIMARY KEY (kind, key)
)
"""

MIGRATIONS = [_FIRST]
FORMAT = len(MIGRATIONS)
