-- The code that alerts carry, which stays while the code of a difference changes.
ALTER TABLE findings ADD COLUMN alert_code VARCHAR NOT NULL DEFAULT '';
-- JSON: the ranges that differed and have not agreed since.
ALTER TABLE findings ADD COLUMN differing VARCHAR NOT NULL DEFAULT '{"ranges":[],"expired":false}';
-- JSON: the labels by which its opening was routed.
ALTER TABLE findings ADD COLUMN notified_labels VARCHAR;
ALTER TABLE findings ADD COLUMN resolution VARCHAR;
-- Whether it is resolved, but would go on if it came back now.
ALTER TABLE findings ADD COLUMN may_reopen BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE findings SET alert_code = code;

ALTER TABLE outbox ADD COLUMN attempts INTEGER NOT NULL DEFAULT 0;

CREATE TABLE acceptances (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    server        VARCHAR NOT NULL,
    database_name VARCHAR NOT NULL,
    view_name     VARCHAR NOT NULL,
    finding_id    INTEGER NOT NULL,
    body          VARCHAR NOT NULL,
    created_at    BIGINT  NOT NULL
);
