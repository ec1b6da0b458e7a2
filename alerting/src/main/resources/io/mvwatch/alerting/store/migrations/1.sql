-- Columns named *_at hold milliseconds since the epoch.

CREATE TABLE rounds (
    server          VARCHAR NOT NULL,
    started_at      BIGINT  NOT NULL,
    duration_millis BIGINT  NOT NULL,
    failing         INTEGER NOT NULL,
    at_risk         INTEGER NOT NULL,
    unverified      INTEGER NOT NULL,
    healthy         INTEGER NOT NULL,
    problem         VARCHAR
);
CREATE INDEX rounds_by_time ON rounds (started_at);

CREATE TABLE findings (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    server            VARCHAR NOT NULL,
    database_name     VARCHAR NOT NULL,
    view_name         VARCHAR NOT NULL,
    code              VARCHAR NOT NULL,
    severity          VARCHAR NOT NULL,
    body              VARCHAR NOT NULL,
    notified_severity VARCHAR,
    opened_at         BIGINT  NOT NULL,
    resolved_at       BIGINT
);
CREATE INDEX findings_by_resolution ON findings (resolved_at, server);

CREATE TABLE last_views (
    server        VARCHAR NOT NULL,
    database_name VARCHAR NOT NULL,
    view_name     VARCHAR NOT NULL,
    body          VARCHAR NOT NULL,
    PRIMARY KEY (server, database_name, view_name)
);

CREATE TABLE definitions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    server     VARCHAR NOT NULL,
    table_name VARCHAR NOT NULL,
    ddl        VARCHAR NOT NULL,
    seen_at    BIGINT  NOT NULL
);
CREATE INDEX definitions_by_table ON definitions (server, table_name);

CREATE TABLE refreshes (
    server          VARCHAR NOT NULL,
    database_name   VARCHAR NOT NULL,
    view_name       VARCHAR NOT NULL,
    attempted_at    BIGINT  NOT NULL,
    duration_millis BIGINT,
    failed          BOOLEAN NOT NULL,
    PRIMARY KEY (server, database_name, view_name, attempted_at)
);

-- What the checks hand over from one round to the next, verified slices above all.
CREATE TABLE memories (
    server   VARCHAR NOT NULL,
    kind     VARCHAR NOT NULL,
    name     VARCHAR NOT NULL,
    body     VARCHAR NOT NULL,
    PRIMARY KEY (server, kind, name)
);

CREATE TABLE silences (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    server        VARCHAR NOT NULL,
    database_name VARCHAR NOT NULL,
    view_name     VARCHAR NOT NULL,
    code          VARCHAR,
    reason        VARCHAR NOT NULL,
    created_at    BIGINT  NOT NULL,
    expires_at    BIGINT  NOT NULL
);

CREATE TABLE outbox (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    receiver   VARCHAR NOT NULL,
    body       VARCHAR NOT NULL,
    created_at BIGINT  NOT NULL,
    due_at     BIGINT  NOT NULL
);

CREATE TABLE reports (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    schedule   VARCHAR NOT NULL,
    created_at BIGINT  NOT NULL,
    summary    VARCHAR NOT NULL
);
