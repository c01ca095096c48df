CREATE TABLE users (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password   TEXT, -- an Argon2 hash; null for a user who has only API tokens
    email      TEXT,
    disabled   INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE grants (
    user       INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    role       TEXT NOT NULL,
    solution   TEXT REFERENCES solutions (id), -- null for everywhere
    group_name TEXT -- null for the whole solution
) STRICT;

CREATE INDEX grants_by_user ON grants (user);

CREATE TABLE tokens (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user       INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL, -- sign_in or api
    name       TEXT NOT NULL,
    digest     BLOB NOT NULL UNIQUE, -- SHA-256 of a random token, which is kept nowhere
    created_at INTEGER NOT NULL,
    expires_at INTEGER,
    used_at    INTEGER
) STRICT;

CREATE INDEX tokens_by_user ON tokens (user);

-- Sign-ins, and changes to users and tokens.
CREATE TABLE access_log (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    at     INTEGER NOT NULL,
    author TEXT NOT NULL,
    detail TEXT NOT NULL
) STRICT;

-- A private rule goes by `name@user` here and in the tables of alerts, and a user's copy of a notification by `channel@user`.
CREATE TABLE private_rules (
    user       INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    name       TEXT NOT NULL,
    rule       TEXT NOT NULL, -- JSON
    PRIMARY KEY (solution, group_name, name)
) STRICT;

CREATE TABLE subscriptions (
    user       INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    solution   TEXT NOT NULL REFERENCES solutions (id),
    group_name TEXT NOT NULL,
    rule       TEXT NOT NULL,
    channel    TEXT NOT NULL,
    PRIMARY KEY (solution, group_name, rule, user, channel)
) STRICT;
