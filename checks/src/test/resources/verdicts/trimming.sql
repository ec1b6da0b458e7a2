-- case: old days were deleted from the source and loaded again
-- expect: unverified
DAILY;
HALVES;
ALTER TABLE src DELETE WHERE ts < '2026-03-04';
LOAD ts < '2026-03-04';

-- case: a DELETE of some old rows does not make a double load healthy
-- expect: unverified
DAILY;
HALVES;
INSERT INTO daily SELECT * FROM daily WHERE day = '2026-03-02';
ALTER TABLE src DELETE WHERE shop = 'test' AND ts < '2026-03-04';

-- case: a DELETE of old rows or of a shop that does not exist
-- expect: healthy
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
HALVES;
ALTER TABLE src DELETE WHERE ts < '2026-03-02 12:00:00' OR shop = 'test';

-- case: the oldest rows of a month were deleted by their ids
-- expect: unverified
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY month AS SELECT toStartOfMonth(ts) AS month, count() AS sales FROM src GROUP BY month;
HALVES;
ALTER TABLE src DELETE WHERE id < 50;

-- case: a source TTL removed rows and was then lengthened
-- expect: unverified
RECENT;
SOURCE MergeTree ORDER BY ts TTL ts + INTERVAL 3 DAY;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY shop AS SELECT shop, count() AS sales FROM src GROUP BY shop;
HALVES;
OPTIMIZE TABLE src FINAL;
ALTER TABLE src MODIFY TTL ts + INTERVAL 900 DAY SETTINGS mutations_sync = 2;

-- case: a target TTL removed rows and was then lengthened
-- expect: unverified
RECENT;
DAILY;
ALTER TABLE daily MODIFY TTL day + INTERVAL 3 DAY;
HALVES;
OPTIMIZE TABLE daily FINAL;
ALTER TABLE daily MODIFY TTL day + INTERVAL 900 DAY SETTINGS mutations_sync = 2;

-- case: one shop's old partitions were dropped
-- expect: unverified
SOURCE MergeTree PARTITION BY (shop, toDate(ts)) ORDER BY id;
DAILY;
HALVES;
ALTER TABLE src DROP PARTITION ('b', '2026-03-01'), DROP PARTITION ('b', '2026-03-02');

-- case: decimal sums lack a day, beside a TTL on flagged rows
-- expect: failing/missing-rows
SOURCE MergeTree ORDER BY ts TTL ts + INTERVAL 1 DAY DELETE WHERE shop = 'gone';
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, sum(toDecimal64(cents, 2)) AS total FROM src GROUP BY day;
LOAD toDate(ts) != '2026-03-04';
LOSE toDate(ts) = '2026-03-04';

-- case: balances that rows which have expired since had cancelled
-- expect: unverified
RECENT;
SOURCE MergeTree ORDER BY ts TTL ts + INTERVAL 3 DAY;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY account AS SELECT id % 300 AS account, sum(if(id < 300, 5, -5)) AS balance FROM src GROUP BY account;
HALVES;
OPTIMIZE TABLE src FINAL;
OPTIMIZE TABLE mv FINAL;

-- case: float sums that lack one row
-- expect: failing/missing-rows
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, sum(cents / 7) AS total FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: one day is absent and another is doubled
-- expect: failing/missing-rows/surplus-rows
DAILY;
LOAD toDate(ts) != '2026-03-02';
LOSE toDate(ts) = '2026-03-02';
INSERT INTO daily SELECT * FROM daily WHERE day = '2026-03-05';

-- case: a lightweight UPDATE of another column hides no double load
-- expect: failing/surplus-rows
SOURCE MergeTree ORDER BY id SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1;
DAILY;
HALVES;
UPDATE src SET buyer = 1 WHERE id = 5;
INSERT INTO daily SELECT * FROM daily WHERE day = '2026-03-05';

-- case: quantiles of equal values, which are interpolated
-- expect: healthy
CREATE MATERIALIZED VIEW mv ENGINE = AggregatingMergeTree ORDER BY id AS SELECT id, quantileState(0.5)(id + 400) AS middle FROM src GROUP BY id;
LOAD 1;
LOAD 1;

-- case: a double load is not excused by a dropped partition of rows that arrived long before their time
-- expect: unverified
-- says: keys are later than the time that it is partitioned by
CREATE OR REPLACE TABLE src (id UInt64, ts DateTime('UTC'), shop String, buyer UInt32, cents UInt32,
  arrived Date DEFAULT if(id < 50, '2026-01-01', '2026-02-01')) ENGINE = MergeTree PARTITION BY toYYYYMM(arrived) ORDER BY id;
DAILY;
INSERT INTO src (id, ts, shop, buyer, cents) SELECT * FROM made WHERE id < 50;
INSERT INTO src (id, ts, shop, buyer, cents) SELECT * FROM made WHERE id >= 50;
ALTER TABLE src DROP PARTITION 202601;
INSERT INTO daily SELECT toDate(ts), shop, 1, cents FROM made WHERE id BETWEEN 300 AND 399;

-- case: a distant TTL excuses nothing in a Summing source that no merge has touched
-- expect: failing/surplus-rows
RECENT;
SOURCE SummingMergeTree(cents) ORDER BY (ts, id, shop, buyer) TTL ts + INTERVAL 400 DAY;
SYSTEM STOP MERGES src;
CREATE TABLE t (shop String, total UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, sum(cents) AS total FROM src GROUP BY shop;
HALVES;
INSERT INTO t VALUES ('a', 100);

-- case: a merge of a Summing source may have let ancient rows expire
-- expect: unverified
RECENT;
SOURCE SummingMergeTree(cents) ORDER BY (ts, id, shop, buyer) TTL ts + INTERVAL 400 DAY;
CREATE TABLE t (shop String, total UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, sum(cents) AS total FROM src GROUP BY shop;
INSERT INTO src SELECT * REPLACE (if(id = 0, toDateTime('2001-01-01', 'UTC'), ts) AS ts) FROM made;
OPTIMIZE TABLE src FINAL;
