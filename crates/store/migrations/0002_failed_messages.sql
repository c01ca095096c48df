-- What many failed messages have in common. Filters and groupings read these few rows, and not the messages.
CREATE TABLE failed_kinds (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    solution          TEXT NOT NULL REFERENCES solutions (id),
    group_name        TEXT NOT NULL,
    signature         TEXT, -- the columns below as JSON. Without it, no new message joins this kind
    source_queue      TEXT NOT NULL,
    origin_queue      TEXT,
    origin_note       TEXT,
    origin_candidates TEXT NOT NULL DEFAULT '[]', -- JSON
    party             TEXT,
    exchange          TEXT NOT NULL,
    knows_exchange    INTEGER NOT NULL,
    routing_key       TEXT NOT NULL,
    framework         TEXT,
    message_type      TEXT,
    reason            TEXT NOT NULL,
    exception_type    TEXT,
    cause             TEXT -- null only until the program that ran this migration has worked it out
) STRICT;

CREATE INDEX kinds_by_signature ON failed_kinds (solution, group_name, signature);
CREATE INDEX kinds_without_cause ON failed_kinds (id) WHERE cause IS NULL;

DROP INDEX failed_by_time;
DROP INDEX failed_by_job;

ALTER TABLE failed_messages ADD COLUMN kind INTEGER NOT NULL DEFAULT 0;
-- 0 while it is open, 1 resolved, 2 discarded. The indexes have this in place of the status, which changes more often.
ALTER TABLE failed_messages ADD COLUMN shelf INTEGER NOT NULL DEFAULT 0;
-- The audit entry that last set the status, and the status that it found.
ALTER TABLE failed_messages ADD COLUMN action INTEGER;
ALTER TABLE failed_messages ADD COLUMN status_before TEXT;
ALTER TABLE failed_messages ADD COLUMN previous INTEGER; -- the message whose resubmit failed as this one
ALTER TABLE failed_messages ADD COLUMN possible_duplicate INTEGER NOT NULL DEFAULT 0;
ALTER TABLE failed_messages ADD COLUMN note TEXT;
ALTER TABLE failed_messages ADD COLUMN imported_key TEXT;
ALTER TABLE failed_messages ADD COLUMN imported_at INTEGER;
ALTER TABLE failed_contents ADD COLUMN edited_properties BLOB;

UPDATE failed_messages SET kind = alike.first
FROM (SELECT id, min(id) OVER (PARTITION BY solution, group_name, source_queue, origin_queue, party, exchange,
                                            routing_key, reason, exception_type, error) AS first
      FROM failed_messages) AS alike
WHERE alike.id = failed_messages.id;

INSERT INTO failed_kinds (id, solution, group_name, source_queue, origin_queue, party, exchange, knows_exchange,
                          routing_key, reason, exception_type)
SELECT id, solution, group_name, source_queue, origin_queue, party, exchange,
       reason != 'unknown' AND exchange != '' AND exchange NOT GLOB '*_DeadLetterExchange'
           AND exchange NOT GLOB '*._Resubmit.*',
       routing_key, reason, exception_type
FROM failed_messages WHERE id = kind;

UPDATE failed_messages SET shelf = 1 WHERE status = 'resolved';
UPDATE failed_messages SET status = 'unknown', resubmit_error = 'Harebell stopped while sending it, so its queue may have it'
WHERE status = 'sending';

-- Null keeps for good. A group with no row has the defaults, and one that already had messages keeps them all.
CREATE TABLE retentions (
    solution        TEXT NOT NULL REFERENCES solutions (id),
    group_name      TEXT NOT NULL,
    resolved_days   INTEGER,
    discarded_days  INTEGER,
    unresolved_days INTEGER,
    PRIMARY KEY (solution, group_name)
) STRICT;

INSERT INTO retentions (solution, group_name) SELECT DISTINCT solution, group_name FROM failed_kinds;

ALTER TABLE failed_messages DROP COLUMN solution;
ALTER TABLE failed_messages DROP COLUMN group_name;
ALTER TABLE failed_messages DROP COLUMN job;
ALTER TABLE failed_messages DROP COLUMN source_queue;
ALTER TABLE failed_messages DROP COLUMN origin_queue;
ALTER TABLE failed_messages DROP COLUMN party;
ALTER TABLE failed_messages DROP COLUMN exchange;
ALTER TABLE failed_messages DROP COLUMN routing_key;
ALTER TABLE failed_messages DROP COLUMN reason;
ALTER TABLE failed_messages DROP COLUMN exception_type;

CREATE INDEX failed_by_time ON failed_messages (shelf, failed_at, id, kind);
CREATE INDEX failed_by_kind ON failed_messages (kind, shelf, failed_at);
CREATE INDEX failed_unknown ON failed_messages (id) WHERE status = 'unknown';
CREATE INDEX failed_duplicates ON failed_messages (id) WHERE possible_duplicate;
CREATE INDEX failed_touched ON failed_messages (id) WHERE edited OR note IS NOT NULL;
CREATE INDEX failed_by_previous ON failed_messages (previous) WHERE previous IS NOT NULL;
CREATE INDEX failed_by_imported_key ON failed_messages (imported_key) WHERE imported_key IS NOT NULL;

CREATE TABLE failed_tallies (
    kind   INTEGER NOT NULL,
    status TEXT NOT NULL,
    count  INTEGER NOT NULL,
    PRIMARY KEY (kind, status)
) STRICT, WITHOUT ROWID;

INSERT INTO failed_tallies SELECT kind, status, count(*) FROM failed_messages GROUP BY kind, status;

-- The words of each message as it was collected, which never change.
CREATE VIRTUAL TABLE failed_words USING fts5 (
    words, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'"
);

-- One row.
CREATE TABLE database_state (
    id         TEXT NOT NULL, -- random, for the keys of exported messages
    indexed_to INTEGER NOT NULL -- failed_words has every message up to this id
) STRICT;

INSERT INTO database_state VALUES (lower(hex(randomblob(8))), 0);

CREATE TRIGGER failed_added AFTER INSERT ON failed_messages BEGIN
    INSERT INTO failed_tallies VALUES (new.kind, new.status, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER failed_moved AFTER UPDATE OF status ON failed_messages WHEN old.status != new.status BEGIN
    UPDATE failed_tallies SET count = count - 1 WHERE kind = old.kind AND status = old.status;
    INSERT INTO failed_tallies VALUES (new.kind, new.status, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER failed_removed AFTER DELETE ON failed_messages BEGIN
    UPDATE failed_tallies SET count = count - 1 WHERE kind = old.kind AND status = old.status;
    DELETE FROM failed_words WHERE rowid = old.id;
END;

-- Messages that are committed, and that the broker may not know to be acknowledged.
CREATE TABLE unsettled_batches (
    solution   TEXT NOT NULL,
    group_name TEXT NOT NULL,
    queue      TEXT NOT NULL,
    first      INTEGER NOT NULL,
    last       INTEGER NOT NULL
) STRICT;

-- Queues that were picked, and those of the solution's own that differ from the group's switch.
CREATE TABLE failed_sources (
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    queue      TEXT NOT NULL,
    collecting INTEGER NOT NULL,
    PRIMARY KEY (solution, group_name, queue)
) STRICT;

CREATE TABLE redirects (
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    from_queue TEXT NOT NULL,
    to_queue   TEXT NOT NULL,
    PRIMARY KEY (solution, group_name, from_queue)
) STRICT;

CREATE TABLE saved_searches (
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    name       TEXT NOT NULL,
    filter     TEXT NOT NULL, -- JSON
    PRIMARY KEY (solution, group_name, name)
) STRICT;

CREATE TABLE audit (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    at         INTEGER NOT NULL,
    author     TEXT NOT NULL,
    action     TEXT NOT NULL,
    detail     TEXT NOT NULL,
    count      INTEGER,
    message    INTEGER -- when it is about one
) STRICT;

CREATE INDEX audit_by_group ON audit (solution, group_name);
CREATE INDEX audit_by_message ON audit (message) WHERE message IS NOT NULL;

CREATE TABLE resubmits (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    solution     TEXT NOT NULL REFERENCES solutions (id),
    group_name   TEXT NOT NULL,
    token        TEXT NOT NULL UNIQUE, -- travels with each message
    run          TEXT NOT NULL, -- the row of resubmit_jobs that sends it, or last did
    action       INTEGER NOT NULL,
    author       TEXT NOT NULL,
    started_at   INTEGER NOT NULL,
    finished_at  INTEGER,
    state        TEXT NOT NULL,
    stop_reason  TEXT,
    is_cancelled INTEGER NOT NULL DEFAULT 0, -- asked to stop, perhaps by another process
    options      TEXT NOT NULL, -- JSON
    total        INTEGER NOT NULL,
    sent         INTEGER NOT NULL DEFAULT 0,
    refused      INTEGER NOT NULL DEFAULT 0,
    unknown      INTEGER NOT NULL DEFAULT 0,
    skipped      INTEGER NOT NULL DEFAULT 0,
    failed_again INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX resubmits_by_group ON resubmits (solution, group_name);

CREATE TABLE resubmit_items (
    resubmit    INTEGER NOT NULL REFERENCES resubmits (id) ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    message     INTEGER NOT NULL,
    status      TEXT NOT NULL, -- these two as they were when it was chosen
    last_action INTEGER,
    outcome     TEXT NOT NULL DEFAULT 'waiting',
    error       TEXT,
    PRIMARY KEY (resubmit, position)
) STRICT, WITHOUT ROWID;
