-- case: a refresh whose source has grown since
-- expect: healthy
LOAD id < 500;
CREATE TABLE t (day Date, sales UInt64) ENGINE = MergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
SYSTEM WAIT VIEW mv;
LOAD id >= 500;

-- case: a value of a refreshed target was changed in the second of its refresh
-- expect: failing/value-mismatch
HALVES;
CREATE TABLE t (day Date, total UInt64, sales UInt64) ENGINE = MergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT toDate(ts) AS day, sum(cents) AS total, count() AS sales FROM src GROUP BY day;
SYSTEM WAIT VIEW mv;
ALTER TABLE t UPDATE total = 1 WHERE day = '2026-03-02';

-- case: a top list that is untouched
-- expect: healthy
HALVES;
CREATE TABLE t (buyer UInt32, total UInt64) ENGINE = MergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT buyer, sum(cents) AS total FROM src GROUP BY buyer ORDER BY total DESC LIMIT 5;
SYSTEM WAIT VIEW mv;
HALVES;

-- case: a top list that was truncated
-- expect: failing/missing-rows
HALVES;
CREATE TABLE t (buyer UInt32, total UInt64) ENGINE = MergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT buyer, sum(cents) AS total FROM src GROUP BY buyer ORDER BY total DESC LIMIT 5;
SYSTEM WAIT VIEW mv;
HALVES;
TRUNCATE TABLE t;

-- case: a top list in which a value was changed
-- expect: unverified
HALVES;
CREATE TABLE t (buyer UInt32, total UInt64) ENGINE = MergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT buyer, sum(cents) AS total FROM src GROUP BY buyer ORDER BY total DESC LIMIT 5;
SYSTEM WAIT VIEW mv;
ALTER TABLE t UPDATE total = 1 WHERE 1;

-- case: a refreshed Memory table, whole
-- expect: healthy
HALVES;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR ENGINE = Memory AS SELECT shop, count() AS sales FROM src GROUP BY shop;
SYSTEM WAIT VIEW mv;

-- case: a refreshed Memory table that was truncated
-- expect: failing/missing-rows
HALVES;
CREATE TABLE t (shop String, sales UInt64) ENGINE = Memory;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT shop, count() AS sales FROM src GROUP BY shop;
SYSTEM WAIT VIEW mv;
TRUNCATE TABLE t;

-- case: a refresh of a Replacing source with FINAL into a Replacing target
-- expect: healthy
SOURCE ReplacingMergeTree(ts) ORDER BY buyer;
HALVES;
CREATE TABLE t (buyer UInt32, shop String) ENGINE = ReplacingMergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT buyer, shop FROM src FINAL;
SYSTEM WAIT VIEW mv;
LOAD id = 599;

-- case: the same with rows deleted from the target by a lightweight DELETE
-- expect: failing/missing-rows
SOURCE ReplacingMergeTree(ts) ORDER BY buyer;
HALVES;
CREATE TABLE t (buyer UInt32, shop String) ENGINE = ReplacingMergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT buyer, shop FROM src FINAL;
SYSTEM WAIT VIEW mv;
DELETE FROM t WHERE buyer < 9;

-- case: a row that was put into a refreshed target by hand
-- expect: failing/surplus-rows
LOAD id < 500;
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
SYSTEM WAIT VIEW mv;
LOAD id >= 500;
INSERT INTO t VALUES ('2026-02-01', 5);

-- case: an APPEND refresh that takes what is newer than its target
-- expect: healthy
LOAD id < 300;
CREATE TABLE t (id UInt64, ts DateTime('UTC')) ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR APPEND TO t AS SELECT id, ts FROM src WHERE ts > (SELECT max(ts) FROM t);
SYSTEM WAIT VIEW mv;
LOAD id >= 300 AND id < 500;
SYSTEM REFRESH VIEW mv;
SYSTEM WAIT VIEW mv;
LOAD id >= 500;

-- case: an APPEND refresh that takes what is newer than its target, and so skips a late row
-- expect: failing/missing-rows
LOAD id < 300 AND id != 133;
CREATE TABLE t (id UInt64, ts DateTime('UTC')) ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR APPEND TO t AS SELECT id, ts FROM src WHERE ts > (SELECT max(ts) FROM t);
SYSTEM WAIT VIEW mv;
LOAD id >= 300 OR id = 133;
SELECT sleep(1);
SYSTEM REFRESH VIEW mv;
SYSTEM WAIT VIEW mv;

-- case: an APPEND refresh of all history that ran twice
-- expect: failing/surplus-rows
HALVES;
CREATE TABLE t (day Date, sales UInt64) ENGINE = MergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR APPEND TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
SYSTEM WAIT VIEW mv;
SYSTEM REFRESH VIEW mv;
SYSTEM WAIT VIEW mv;

-- case: the same into a Replacing target, which absorbs the repeat
-- expect: healthy
HALVES;
CREATE TABLE t (day Date, sales UInt64) ENGINE = ReplacingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR APPEND TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
SYSTEM WAIT VIEW mv;
SYSTEM REFRESH VIEW mv;
SYSTEM WAIT VIEW mv;

-- case: an APPEND refresh into a Replacing target, whose source grew between two refreshes and after them
-- expect: healthy
LOAD id < 250;
CREATE TABLE t (day Date, sales UInt64) ENGINE = ReplacingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR APPEND TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
SYSTEM WAIT VIEW mv;
LOAD id >= 250 AND id < 450;
SYSTEM REFRESH VIEW mv;
SYSTEM WAIT VIEW mv;
LOAD id >= 450;

-- case: an APPEND refresh of a recent window, from which a day was deleted
-- expect: failing/missing-rows
RECENT;
HALVES;
SELECT sleep(1);
CREATE TABLE t (day Date, sales UInt64) ENGINE = MergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR APPEND TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE day >= today() - 5 GROUP BY day;
SYSTEM WAIT VIEW mv;
ALTER TABLE t DELETE WHERE day = today() - 3;

-- case: an APPEND target of snapshots that was truncated
-- expect: failing/missing-rows
HALVES;
CREATE TABLE t (taken DateTime, shop String, sales UInt64) ENGINE = MergeTree ORDER BY taken;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR APPEND TO t AS SELECT now() AS taken, shop, count() AS sales FROM src GROUP BY shop;
SYSTEM WAIT VIEW mv;
TRUNCATE TABLE t;

-- case: old rows were deleted from the source of an untouched target
-- expect: healthy
HALVES;
SELECT sleep(1);
CREATE TABLE t (day Date, sales UInt64) ENGINE = MergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
SYSTEM WAIT VIEW mv;
ALTER TABLE src DELETE WHERE ts < '2026-03-03' OR id > 550;

-- case: a refreshed Replacing target lost its last partition, and its source has changed
-- expect: unverified
HALVES;
CREATE TABLE t (day Date, sales UInt64) ENGINE = ReplacingMergeTree PARTITION BY day ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day ORDER BY day;
SYSTEM WAIT VIEW mv;
ALTER TABLE t DROP PARTITION '2026-03-06';
SELECT sleep(1);
OPTIMIZE TABLE src FINAL;

-- case: snapshots that record the start of their window
-- expect: healthy
HALVES;
CREATE TABLE t (since Date, shop String, sales UInt64) ENGINE = MergeTree ORDER BY since;
CREATE MATERIALIZED VIEW mv REFRESH AFTER 1 HOUR APPEND TO t AS SELECT today() - 30 AS since, shop, count() AS sales FROM src GROUP BY shop;
SYSTEM WAIT VIEW mv;

-- case: an APPEND refresh that updates rows by the clock, with most of them deleted
-- expect: failing/missing-rows
HALVES;
SELECT sleep(1);
CREATE TABLE t (day Date, sales UInt64, updated DateTime) ENGINE = ReplacingMergeTree(updated) ORDER BY day;
CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 YEAR APPEND TO t AS SELECT toDate(ts) AS day, count() AS sales, now() AS updated FROM src GROUP BY day;
SYSTEM WAIT VIEW mv;
ALTER TABLE t DELETE WHERE day != '2026-03-01';
