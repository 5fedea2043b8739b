"""The journal's tables, and the way to them from each earlier format."""

import sqlite3

# A row holds all the events of one commit, which is several times quicker than a row for each.
# A summary and a digest only spare a listing and a report from folding every run's events.
# Each script brings a journal to the next format.
_STEPS = (
    """
    CREATE TABLE runs (
        id TEXT NOT NULL UNIQUE, summary BLOB NOT NULL, rating TEXT, note TEXT, family TEXT
    );
    CREATE INDEX reruns ON runs (family) WHERE family IS NOT NULL;
    CREATE TABLE digests (run TEXT NOT NULL UNIQUE, updated REAL, digest BLOB);
    CREATE TABLE commits (
        run TEXT NOT NULL, number INTEGER NOT NULL, events BLOB NOT NULL, UNIQUE (run, number)
    );
    """,
    """
    ALTER TABLE runs ADD COLUMN session TEXT;
    ALTER TABLE runs ADD COLUMN unfinished INTEGER;
    UPDATE runs SET unfinished = json_extract(CAST(summary AS TEXT), '$.status') IN ('running', 'waiting');
    CREATE INDEX open_runs ON runs (unfinished) WHERE unfinished = 1;
    CREATE INDEX turns ON runs (session) WHERE session IS NOT NULL;
    """,
)
FORMAT = len(_STEPS)


def format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def upgrade(database: sqlite3.Connection) -> None:
    steps = "".join(_STEPS[format_of(database) :])
    database.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {FORMAT}; COMMIT;")
