-- case: no backfill
-- expect: failing/populate-gap
-- says: 250 source rows from 2026-03-01 to 2026-03-03 never reached
-- says: never backfilled
LOAD id < 250;
DAILY;
LOAD id >= 250;

-- case: no backfill, without a time key
-- expect: failing/populate-gap
LOAD id < 250;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY shop AS SELECT shop, count() AS sales FROM src GROUP BY shop;
LOAD id >= 250;

-- case: no backfill, without a time key, after a merge has hidden the age of the rows
-- expect: failing/missing-rows
-- says: No time key shows when they arrived
-- says: never backfilled
LOAD id < 250;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY shop AS SELECT shop, count() AS sales FROM src GROUP BY shop;
LOAD id >= 250;
SELECT sleep(1.1);
OPTIMIZE TABLE src FINAL;

-- case: rows lost while the view was made
-- expect: failing/populate-gap
-- says: during POPULATE
LOAD 1;
INSERT INTO src VALUES (1000, now(), 'a', 1, 1);
DAILY;
INSERT INTO daily SELECT toDate(ts) AS day, shop, count(), sum(cents) FROM src WHERE id < 1000 GROUP BY day, shop;

-- case: two faults are two findings
-- expect: failing/populate-gap/surplus-rows
LOAD id < 100;
DAILY;
LOAD id >= 100;
INSERT INTO daily VALUES ('2026-03-05', 'a', 1, 1);

-- case: a delete on the source
-- expect: failing/surplus-rows
-- says: Rows were deleted from
DAILY;
HALVES;
DELETE FROM src WHERE buyer = 3;

-- case: an update of the source, where the target keeps no count
-- expect: failing/value-mismatch
-- says: were updated on
CREATE TABLE t (day Date, total UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, sum(cents) AS total FROM src GROUP BY day;
HALVES;
ALTER TABLE src UPDATE cents = cents + 1 WHERE id = 333;

-- case: a delete on the target
-- expect: failing/missing-rows
-- says: which probably removed them
DAILY;
HALVES;
ALTER TABLE daily DELETE WHERE day = '2026-03-04' AND shop = 'a';

-- case: a partition attached to the source
-- expect: failing/missing-rows
-- says: a partition was attached
DAILY;
LOAD toDate(ts) != '2026-03-04';
CREATE TABLE staged AS src;
INSERT INTO staged SELECT * FROM made;
ALTER TABLE src ATTACH PARTITION '2026-03-04' FROM staged;

-- case: a source partition dropped and loaded again
-- expect: failing/surplus-rows
-- says: exactly twice
DAILY;
HALVES;
ALTER TABLE src DROP PARTITION '2026-03-04';
LOAD toDate(ts) = '2026-03-04';

-- case: a source partition dropped in the middle of history
-- expect: failing/surplus-rows
-- says: the only record
DAILY;
HALVES;
ALTER TABLE src DROP PARTITION '2026-03-04';

-- case: a retry that only the source drops
-- expect: failing/surplus-rows
-- says: retried insert
SOURCE MergeTree ORDER BY ts SETTINGS non_replicated_deduplication_window = 10;
DAILY;
LOAD id < 300;
INSERT INTO src VALUES (1000, '2026-03-05 10:00:00', 'a', 1, 1);
INSERT INTO src VALUES (1000, '2026-03-05 10:00:00', 'a', 1, 1);

-- case: a valid block that only the target drops
-- expect: failing/missing-rows
-- says: taken for retries
SET deduplicate_blocks_in_dependent_materialized_views = 1;
DAILY;
ALTER TABLE daily MODIFY SETTING non_replicated_deduplication_window = 10;
LOAD id < 300;
INSERT INTO src VALUES (1000, '2026-03-05 10:00:00', 'a', 1, 1);
INSERT INTO src VALUES (1000, '2026-03-05 10:00:00', 'a', 1, 1);

-- case: a backfill in another time zone
-- expect: failing/value-mismatch
-- says: another time zone
LOAD id < 300;
DAILY;
INSERT INTO daily SELECT toDate(ts, 'Asia/Tokyo') AS day, shop, count(), sum(cents) FROM src GROUP BY day, shop;
LOAD id >= 300;

-- case: a query modified without a rebuild
-- expect: failing/surplus-rows
-- says: an earlier query
DAILY;
LOAD id < 300;
ALTER TABLE mv MODIFY QUERY SELECT toDate(ts) AS day, shop, count() AS sales, sum(cents) AS total FROM src WHERE cents > 100 GROUP BY day, shop;
LOAD id >= 300;

-- case: a target exchanged with a stale copy
-- expect: failing/missing-rows
DAILY;
LOAD id < 300;
CREATE TABLE copy AS daily;
INSERT INTO copy SELECT * FROM daily;
LOAD id BETWEEN 300 AND 310;
EXCHANGE TABLES daily AND copy;
LOAD id > 310;

-- case: a view that throws under materialized_views_ignore_errors
-- expect: failing/view-errors
-- says: Division by zero
CREATE TABLE t (day Date, total UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, sum(intDiv(cents, buyer)) AS total FROM src GROUP BY day;
INSERT INTO src SETTINGS materialized_views_ignore_errors = 1 SELECT * FROM made;

-- case: a window over each insert
-- expect: failing/block-dependent
CREATE TABLE t (id UInt64, position UInt64) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, row_number() OVER (PARTITION BY shop ORDER BY id) AS position FROM src;
HALVES;

-- case: a LIMIT on each insert
-- expect: failing/block-dependent
CREATE TABLE t (id UInt64) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id FROM src ORDER BY id DESC LIMIT 5;
HALVES;

-- case: DISTINCT of each insert
-- expect: failing/block-dependent
CREATE TABLE t (buyer UInt32) ENGINE = MergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT DISTINCT buyer FROM src;
HALVES;

-- case: nested aggregation
-- expect: failing/block-dependent
CREATE TABLE t (day Date, buyers UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT day, count() AS buyers FROM (SELECT toDate(ts) AS day, buyer FROM src GROUP BY day, buyer) GROUP BY day;
HALVES;

-- case: a self-join sees only its insert
-- expect: failing/block-dependent/missing-rows
CREATE TABLE t (id UInt64, next UInt64) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT a.id AS id, b.id AS next FROM src AS a JOIN src AS b ON a.id + 1 = b.id;
HALVES;

-- case: a short sorting key, not merged yet
-- expect: failing/key-mismatch
CREATE TABLE t (day Date, shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY day SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, count() AS sales FROM src GROUP BY day, shop;
LOAD shop = 'a';
LOAD shop = 'b';

-- case: a delete on a target without a time key
-- expect: failing/missing-rows
-- says: Rows were deleted from
HALVES;
CREATE TABLE t (buyer UInt32, sales UInt64) ENGINE = SummingMergeTree ORDER BY buyer;
INSERT INTO t SELECT buyer, count() FROM src GROUP BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, count() AS sales FROM src GROUP BY buyer;
ALTER TABLE t DELETE WHERE buyer = 3;

-- case: one row lost in the first key is too little for the part that is older than the view
-- expect: failing/missing-rows
SOURCE MergeTree ORDER BY ts;
SYSTEM STOP MERGES src;
LOAD id < 300;
CREATE TABLE t (month Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toStartOfMonth(ts) AS month, count() AS sales FROM src GROUP BY month;
INSERT INTO t SELECT toStartOfMonth(ts) AS month, count() FROM src GROUP BY month;
LOAD id > 300;
LOSE id = 300;
