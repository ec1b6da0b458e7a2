-- case: lifetime totals over a source that was backfilled after go-live and then trimmed
-- expect: unverified
-- says: Add a date to the target's key
CREATE TABLE t (shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales FROM src GROUP BY shop;
LOAD id >= 500;
LOAD id < 500;
ALTER TABLE src DROP PARTITION '2026-03-01';

-- case: lifetime totals that lack rows which a trimmed source still has
-- expect: failing/missing-rows
CREATE TABLE t (shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales FROM src GROUP BY shop;
LOAD id < 300;
LOSE id >= 300;
ALTER TABLE src DROP PARTITION '2026-03-01';

-- case: one late row for a dropped day
-- expect: unverified
DAILY;
HALVES;
ALTER TABLE src DROP PARTITION '2026-03-01';
LOAD id = 7;

-- case: one late row for a dropped day hides no loss on another
-- expect: failing/missing-rows
-- says: 1 source row of 2026-03-04
DAILY;
LOAD id != 333;
LOSE id = 333;
ALTER TABLE src DROP PARTITION '2026-03-01';
LOAD id = 7;

-- case: a day is missing while a mutation of another column is pending
-- expect: failing/missing-rows
DAILY;
LOAD id < 500;
LOSE id >= 500;
SYSTEM STOP MERGES src;
ALTER TABLE src UPDATE buyer = buyer WHERE 1 SETTINGS mutations_sync = 0;

-- case: a day is missing while a mutation of a compared column is pending
-- expect: unverified
-- says: a mutation of the rows that are compared is still running
DAILY;
LOAD id < 500;
LOSE id >= 500;
SYSTEM STOP MERGES src;
ALTER TABLE src UPDATE cents = cents WHERE 1 SETTINGS mutations_sync = 0;

-- case: a mutation of the empty source excuses no loss
-- expect: failing/missing-rows
ALTER TABLE src DELETE WHERE ts < '2026-03-05';
DAILY;
LOAD id != 333;
LOSE id = 333;

-- case: a generated UUID in a Replacing key, whole
-- expect: healthy
CREATE TABLE t (day Date, uid UUID, cents UInt32) ENGINE = ReplacingMergeTree ORDER BY (day, uid);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, generateUUIDv4() AS uid, cents FROM src;
HALVES;

-- case: a generated UUID in a Replacing key, with most rows lost
-- expect: failing/missing-rows
CREATE TABLE t (day Date, uid UUID, cents UInt32) ENGINE = ReplacingMergeTree ORDER BY (day, uid);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, generateUUIDv4() AS uid, cents FROM src;
LOAD id < 100 OR id % 100 = 0;
LOSE id >= 100 AND id % 100 != 0;

-- case: a view that skips what its target already has, and missed a key
-- expect: failing/missing-rows
CREATE TABLE seen (id UInt64, day Date) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO seen AS SELECT id, toDate(ts) AS day FROM src WHERE id NOT IN (SELECT id FROM seen);
LOAD id != 333;
LOAD id < 50;
LOSE id = 333;

-- case: the latest state of each buyer feeds a history that has no time key
-- expect: unverified
-- says: the only record of the earlier ones
SOURCE ReplacingMergeTree(id) ORDER BY buyer;
CREATE TABLE t (width UInt32, slot UInt32, sales UInt64) ENGINE = SummingMergeTree ORDER BY (width, slot);
CREATE MATERIALIZED VIEW mv TO t AS SELECT arrayJoin([3600, 86400]) AS width, intDiv(toUInt32(ts), width) AS slot, count() AS sales FROM src GROUP BY width, slot;
HALVES;

-- case: a sibling that joins the source to itself hides no loss behind the target's TTL
-- expect: failing/missing-rows
RECENT;
CREATE TABLE t (day Date, kind String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, kind) TTL day + INTERVAL 90 DAY;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop AS kind, count() AS sales FROM src GROUP BY day, kind;
CREATE MATERIALIZED VIEW pairs TO t AS SELECT toDate(b.ts) AS day, concat('pair ', a.shop) AS kind, count() AS sales FROM src AS a JOIN src AS b ON a.id = b.id GROUP BY day, kind;
LOAD id != 333;
LOSE id = 333;

-- case: a cast to JSON that throws on one row
-- expect: failing/missing-rows/view-errors
-- says: id = 333
CREATE TABLE t (id UInt64, doc JSON) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, CAST(if(id = 333, 'n/a', '{"a":1}'), 'JSON') AS doc FROM src;
LOAD id != 333;
LOSE id = 333;

-- case: a dictionary that is as new as its table
-- expect: healthy
CREATE TABLE shops (shop String, town String) ENGINE = MergeTree ORDER BY shop;
INSERT INTO shops VALUES ('a', 'x'), ('b', 'y'), ('c', 'y');
CREATE DICTIONARY towns (shop String, town String) PRIMARY KEY shop SOURCE(CLICKHOUSE(TABLE 'shops')) LAYOUT(COMPLEX_KEY_HASHED()) LIFETIME(0);
CREATE TABLE t (day Date, town String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, town);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, dictGet('towns', 'town', tuple(shop)) AS town, count() AS sales FROM src GROUP BY day, town;
HALVES;

-- case: a dictionary that never reloads, and lacks a key of its table
-- expect: at-risk/stale-join
-- says: differs from it in 1 key
CREATE TABLE shops (shop String, town String) ENGINE = MergeTree ORDER BY shop;
INSERT INTO shops VALUES ('a', 'x'), ('b', 'y');
CREATE DICTIONARY towns (shop String, town String) PRIMARY KEY shop SOURCE(CLICKHOUSE(TABLE 'shops')) LAYOUT(COMPLEX_KEY_HASHED()) LIFETIME(0);
CREATE TABLE t (day Date, town String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, town);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, dictGet('towns', 'town', tuple(shop)) AS town, count() AS sales FROM src GROUP BY day, town;
LOAD shop != 'c';
INSERT INTO shops VALUES ('c', 'z');
LOAD shop = 'c';

-- case: a name that follows from the key
-- expect: healthy
CREATE TABLE t (day Date, buyer UInt32, shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, buyer);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, buyer, shop, count() AS sales FROM src GROUP BY day, buyer, shop;
LOAD id < 17;
LOAD id < 17;

-- case: a name that does not follow from the key
-- expect: failing/key-mismatch
CREATE TABLE t (day Date, buyer UInt32, shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, buyer);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, buyer, shop, count() AS sales FROM src GROUP BY day, buyer, shop;
HALVES;

-- case: a float that is always whole, into an integer
-- expect: healthy
CREATE TABLE t (day Date, steps UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, sum(cents / 25) AS steps FROM src GROUP BY day;
HALVES;

-- case: a float with fractions, into an integer
-- expect: failing/schema-drift
CREATE TABLE t (day Date, steps UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, sum(cents / 9) AS steps FROM src GROUP BY day;
HALVES;
