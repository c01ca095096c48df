-- Times are Unix milliseconds.

CREATE TABLE solutions (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    revision   INTEGER NOT NULL, -- the newest
    deleted_at INTEGER -- a deleted solution is only hidden, with all that belongs to it
) STRICT;

CREATE UNIQUE INDEX solutions_by_name ON solutions (name) WHERE deleted_at IS NULL;

CREATE TABLE revisions (
    solution TEXT NOT NULL REFERENCES solutions (id),
    number   INTEGER NOT NULL,
    saved_at INTEGER NOT NULL,
    author   TEXT NOT NULL,
    summary  TEXT NOT NULL,
    text     TEXT NOT NULL, -- a solution file, which states its own format
    PRIMARY KEY (solution, number)
) STRICT;

-- Where people have dragged the diagram's cards. The UI chooses the keys.
CREATE TABLE positions (
    solution TEXT NOT NULL REFERENCES solutions (id),
    key      TEXT NOT NULL,
    x        REAL NOT NULL,
    y        REAL NOT NULL,
    PRIMARY KEY (solution, key)
) STRICT, WITHOUT ROWID;

-- What this database knows of a group apart from its design.
CREATE TABLE group_states (
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    collecting INTEGER NOT NULL,
    PRIMARY KEY (solution, group_name)
) STRICT;

CREATE TABLE deployments (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    solution    TEXT NOT NULL,
    group_name  TEXT NOT NULL,
    revision    INTEGER NOT NULL,
    author      TEXT NOT NULL,
    started_at  INTEGER NOT NULL,
    finished_at INTEGER,
    outcome     TEXT NOT NULL, -- done, partial, failed, cancelled; or unfinished, while it runs and after a crash
    applied     INTEGER NOT NULL,
    planned     INTEGER NOT NULL,
    error       TEXT,
    steps       TEXT NOT NULL, -- JSON
    FOREIGN KEY (solution, revision) REFERENCES revisions (solution, number)
) STRICT;

CREATE INDEX deployments_by_group ON deployments (solution, group_name);

CREATE TABLE failed_messages (
    id             INTEGER PRIMARY KEY AUTOINCREMENT, -- scripts hold ids, so none is used twice
    solution       TEXT NOT NULL REFERENCES solutions (id),
    group_name     TEXT NOT NULL,
    status         TEXT NOT NULL DEFAULT 'unresolved', -- or sending, unknown, resolved
    job            TEXT, -- the job that is sending it
    source_queue   TEXT NOT NULL,
    origin_queue   TEXT,
    party          TEXT,
    exchange       TEXT NOT NULL,
    routing_key    TEXT NOT NULL,
    reason         TEXT NOT NULL,
    exception_type TEXT,
    error          TEXT,
    attempts       INTEGER,
    host           TEXT,
    message_id     TEXT,
    size           INTEGER NOT NULL,
    preview        TEXT NOT NULL,
    edited         INTEGER NOT NULL DEFAULT 0,
    failed_at      INTEGER NOT NULL,
    collected_at   INTEGER NOT NULL,
    resolved_at    INTEGER,
    resubmit_error TEXT
) STRICT;

CREATE INDEX failed_by_time ON failed_messages (solution, group_name, resolved_at IS NOT NULL, failed_at);
CREATE INDEX failed_by_job ON failed_messages (job) WHERE job IS NOT NULL;

-- Apart from the rows above, so that a list reads no bodies.
CREATE TABLE failed_contents (
    id          INTEGER PRIMARY KEY REFERENCES failed_messages (id) ON DELETE CASCADE,
    properties  BLOB NOT NULL, -- as in an AMQP 0-9-1 content header
    body        BLOB NOT NULL,
    edited_body BLOB
) STRICT;

-- A row outlives its job only after a crash, and then says what to clean up.
CREATE TABLE resubmit_jobs (
    id         TEXT PRIMARY KEY,
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL
) STRICT;
