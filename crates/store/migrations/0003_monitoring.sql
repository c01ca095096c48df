-- Whether a group is monitored with nobody looking. One with no row is, if it has alert rules.
CREATE TABLE monitored_groups (
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    monitored  INTEGER NOT NULL,
    PRIMARY KEY (solution, group_name)
) STRICT;

CREATE TABLE series (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    source     TEXT NOT NULL,
    entity     TEXT NOT NULL,
    seen_at    INTEGER NOT NULL,
    UNIQUE (solution, group_name, source, entity)
) STRICT;

-- In the order of time, so that a reading appends to a few pages however many series it has.
CREATE TABLE samples (
    step    INTEGER NOT NULL, -- the seconds that a sample stands for
    slot    INTEGER NOT NULL, -- Unix seconds / step
    series  INTEGER NOT NULL,
    figures BLOB NOT NULL, -- little-endian 32-bit floats in the order of the source's metrics; NaN is unknown
    PRIMARY KEY (step, slot, series)
) STRICT, WITHOUT ROWID;

CREATE TABLE dashboards (
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    charts     TEXT NOT NULL, -- JSON
    PRIMARY KEY (solution, group_name)
) STRICT;

CREATE TABLE health_events (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    finding    TEXT NOT NULL, -- JSON, as it was at its start
    started_at INTEGER NOT NULL,
    ended_at   INTEGER
) STRICT;

CREATE INDEX health_events_by_end ON health_events (solution, group_name, ended_at);

-- One alert, from firing to recovery.
CREATE TABLE activations (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    solution        TEXT NOT NULL REFERENCES solutions (id),
    group_name      TEXT NOT NULL,
    rule            TEXT NOT NULL,
    condition       TEXT NOT NULL,
    source          TEXT NOT NULL,
    metric          TEXT NOT NULL,
    severity        TEXT NOT NULL,
    entity          TEXT NOT NULL,
    value           REAL NOT NULL,
    cause           TEXT,
    fired_at        INTEGER NOT NULL,
    ended_at        INTEGER,
    end_value       REAL,
    end_note        TEXT,
    acknowledged_at INTEGER,
    acknowledged_by TEXT,
    told            TEXT, -- JSON: the channels that were told of its firing, once that has been done
    settled         INTEGER NOT NULL DEFAULT 0 -- it has ended, and nothing is left to tell
) STRICT;

CREATE INDEX activations_by_end ON activations (solution, group_name, ended_at);
CREATE INDEX activations_unsettled ON activations (solution, group_name) WHERE NOT settled;

CREATE TABLE snoozes (
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    rule       TEXT NOT NULL,
    entity     TEXT, -- null for every entity
    until      INTEGER NOT NULL,
    author     TEXT NOT NULL
) STRICT;

-- A notification for one channel. It is written with the change that it tells of, and sent from here.
CREATE TABLE deliveries (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    channel    TEXT NOT NULL,
    rule       TEXT NOT NULL,
    notice     TEXT NOT NULL, -- JSON
    summary    TEXT NOT NULL,
    state      TEXT NOT NULL, -- pending, sent, failed or dismissed
    attempts   INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    due_at     INTEGER NOT NULL,
    held_until INTEGER NOT NULL DEFAULT 0, -- while a process is sending it
    tried_at   INTEGER,
    error      TEXT
) STRICT;

CREATE INDEX deliveries_by_group ON deliveries (solution, group_name, state);
CREATE INDEX deliveries_pending ON deliveries (solution, group_name, channel, rule) WHERE state = 'pending';
