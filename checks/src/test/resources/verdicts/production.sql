-- case: a source whose TTL deletes only flagged rows, with none flagged
-- expect: failing/missing-rows
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + INTERVAL 1 DAY DELETE WHERE shop = 'gone';
DAILY;
LOAD id != 333;
LOSE id = 333;

-- case: a source whose TTL has deleted its flagged rows
-- expect: healthy
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + INTERVAL 1 DAY DELETE WHERE shop = 'a';
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE shop != 'a' GROUP BY day;
HALVES;
OPTIMIZE TABLE src FINAL;

-- case: milliseconds in an integer, a TTL on them, and buckets of half an hour
-- expect: healthy
RECENT;
CREATE TABLE samples (ms Int64, shop String, cents UInt32) ENGINE = MergeTree PARTITION BY toDate(ms / 1000) ORDER BY (shop, ms) TTL toDateTime(ms / 1000) + INTERVAL 3 DAY;
CREATE TABLE t (ms Int64, shop String, sales SimpleAggregateFunction(sum, UInt64)) ENGINE = AggregatingMergeTree PARTITION BY toDate(ms / 1000) ORDER BY (shop, ms);
CREATE MATERIALIZED VIEW mv TO t AS SELECT intDiv(ms, 1800000) * 1800000 AS ms, shop, count() AS sales FROM samples GROUP BY ms, shop;
INSERT INTO samples SELECT toInt64(ts) * 1000, shop, cents FROM made;
OPTIMIZE TABLE samples FINAL;

-- case: the same with a recent row lost
-- expect: failing/missing-rows
RECENT;
CREATE TABLE samples (ms Int64, shop String, cents UInt32) ENGINE = MergeTree PARTITION BY toDate(ms / 1000) ORDER BY (shop, ms) TTL toDateTime(ms / 1000) + INTERVAL 3 DAY;
CREATE TABLE t (ms Int64, shop String, sales SimpleAggregateFunction(sum, UInt64)) ENGINE = AggregatingMergeTree PARTITION BY toDate(ms / 1000) ORDER BY (shop, ms);
CREATE MATERIALIZED VIEW mv TO t AS SELECT intDiv(ms, 1800000) * 1800000 AS ms, shop, count() AS sales FROM samples GROUP BY ms, shop;
INSERT INTO samples SELECT toInt64(ts) * 1000, shop, cents FROM made WHERE id != 580;
DETACH TABLE mv SYNC;
INSERT INTO samples SELECT toInt64(ts) * 1000, shop, cents FROM made WHERE id = 580;
ATTACH TABLE mv;
OPTIMIZE TABLE samples FINAL;

-- case: first and last sighting of each id, both tables with a TTL that has removed nothing
-- expect: failing/missing-rows/unmergeable-aggregate
RECENT;
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (shop, ts) TTL toDate(ts) + INTERVAL 30 DAY SETTINGS ttl_only_drop_parts = 1;
CREATE TABLE t (id UInt64, first DateTime, last DateTime) ENGINE = MergeTree PARTITION BY toDate(first) ORDER BY (id, first) TTL first + INTERVAL 30 DAY;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, min(ts) AS first, max(ts) AS last FROM src GROUP BY id;
LOAD id != 333;
LOSE id = 333;

-- case: the distinct keys of a map, without a time, behind a source TTL
-- expect: healthy
RECENT;
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + INTERVAL 30 DAY;
CREATE TABLE t (name String, kind String, seen DateTime DEFAULT now()) ENGINE = ReplacingMergeTree ORDER BY (name, kind) TTL seen + INTERVAL 15 DAY;
CREATE MATERIALIZED VIEW mv TO t AS SELECT DISTINCT arrayJoin(mapKeys(map(shop, 1, toString(id), 2))) AS name, 'String' AS kind FROM src;
HALVES;

-- case: the distinct keys of a map, with one lost
-- expect: failing/missing-rows
RECENT;
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + INTERVAL 30 DAY;
CREATE TABLE t (name String, kind String, seen DateTime DEFAULT now()) ENGINE = ReplacingMergeTree ORDER BY (name, kind) TTL seen + INTERVAL 15 DAY;
CREATE MATERIALIZED VIEW mv TO t AS SELECT DISTINCT arrayJoin(mapKeys(map(shop, 1, toString(id), 2))) AS name, 'String' AS kind FROM src;
HALVES;
DETACH TABLE mv SYNC;
INSERT INTO src SELECT * REPLACE (1000 AS id) FROM made LIMIT 1;
ATTACH TABLE mv;
OPTIMIZE TABLE src FINAL;

-- case: a target TTL from the clock, after a merge, with a loss in the middle
-- expect: failing/missing-rows
RECENT;
CREATE TABLE t (day Date, sales UInt64, loaded DateTime DEFAULT now()) ENGINE = SummingMergeTree(sales) ORDER BY day TTL loaded + INTERVAL 30 DAY;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
LOAD id < 300;
LOSE id = 300;
LOAD id > 300;
OPTIMIZE TABLE t FINAL;

-- case: each row has its own retention, and the short-lived ones have expired
-- expect: healthy
RECENT;
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + toIntervalDay(if(shop = 'a', 3, 90));
DAILY;
HALVES;
OPTIMIZE TABLE src FINAL;

-- case: each row has its own retention, and a recent one is lost
-- expect: failing/missing-rows
RECENT;
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + toIntervalDay(if(shop = 'a', 3, 90));
DAILY;
LOAD id != 580;
LOSE id = 580;
OPTIMIZE TABLE src FINAL;

-- case: a source that keeps one day feeds monthly totals
-- expect: unverified
RECENT;
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + INTERVAL 36 HOUR;
CREATE TABLE t (year Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY year;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toStartOfInterval(ts, INTERVAL 50 YEAR) AS year, count() AS sales FROM src GROUP BY year;
HALVES;
OPTIMIZE TABLE src FINAL;

-- case: a source without a TTL whose target keeps only the last days
-- expect: failing/missing-rows
RECENT;
CREATE TABLE t (minute DateTime64(3), shop String, sales UInt64) ENGINE = SummingMergeTree PARTITION BY toDate(minute) ORDER BY (shop, minute) TTL toDateTime(minute) + INTERVAL 3 DAY;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toStartOfMinute(ts) AS minute, shop, count() AS sales FROM src GROUP BY ALL;
LOAD id != 580;
LOSE id = 580;
OPTIMIZE TABLE t FINAL;

-- case: a WITH, a subquery and an ARRAY JOIN, with a loss
-- expect: failing/missing-rows
CREATE TABLE t (day Date, tag String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, tag);
CREATE MATERIALIZED VIEW mv TO t AS WITH tagged AS (SELECT ts, [shop, 'all'] AS tags FROM src WHERE cents > 0) SELECT toDate(ts) AS day, tag, count() AS sales FROM (SELECT * FROM tagged) ARRAY JOIN tags AS tag GROUP BY day, tag;
LOAD id != 333;
LOSE id = 333;

-- case: a WITH, a subquery and an ARRAY JOIN, behind a source TTL
-- expect: healthy
RECENT;
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + INTERVAL 3 DAY;
CREATE TABLE t (day Date, tag String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, tag);
CREATE MATERIALIZED VIEW mv TO t AS WITH tagged AS (SELECT ts, [shop, 'all'] AS tags FROM src WHERE cents > 0) SELECT toDate(ts) AS day, tag, count() AS sales FROM (SELECT * FROM tagged) ARRAY JOIN tags AS tag GROUP BY day, tag;
HALVES;
OPTIMIZE TABLE src FINAL;

-- case: a loss beside a HAVING is still reported as a loss
-- expect: failing/block-dependent/missing-rows
CREATE TABLE t (day Date, shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, count() AS sales FROM src GROUP BY day, shop HAVING sales > 2;
LOAD id < 300 OR id >= 400;
LOSE id >= 300 AND id < 400;

-- case: a loss beside an unmergeable column is still reported as a loss
-- expect: failing/missing-rows/unmergeable-aggregate
CREATE TABLE t (day Date, sales UInt64, buyers UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales, uniq(buyer) AS buyers FROM src GROUP BY day;
LOAD id % 2 = 0;
LOAD id % 2 = 1 AND id != 333;
LOSE id = 333;

-- case: a loss beside a key mismatch is still reported as a loss
-- expect: failing/key-mismatch/missing-rows
CREATE TABLE t (day Date, shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, count() AS sales FROM src GROUP BY day, shop;
LOAD id != 333;
LOSE id = 333;

-- case: a loss beside a key mismatch, in a target without a count
-- expect: failing/key-mismatch/missing-rows
CREATE TABLE t (day Date, shop String, top SimpleAggregateFunction(max, UInt32)) ENGINE = AggregatingMergeTree ORDER BY day SETTINGS allow_dimensions_outside_sorting_key = 1;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, max(cents) AS top FROM src GROUP BY day, shop;
LOAD id < 300 OR id >= 400;
LOSE id >= 300 AND id < 400;

-- case: totals of each insert into a Replacing target, with a day lost
-- expect: failing/missing-rows/unmergeable-aggregate
CREATE TABLE t (day Date, sales UInt64) ENGINE = ReplacingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
LOAD id < 300 OR id >= 400;
LOSE id >= 300 AND id < 400;

-- case: a Replacing target whose version is the clock, with an update lost
-- expect: unverified
CREATE TABLE t (buyer UInt32, cents UInt32, seen DateTime64(6)) ENGINE = ReplacingMergeTree(seen) ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, toUInt32(id) AS cents, now64(6) AS seen FROM src;
LOAD id < 17;
LOSE id = 599;

-- case: an Aggregating source feeds a rollup that missed one insert
-- expect: failing/missing-rows upper=healthy
CREATE TABLE hours (hour DateTime('UTC'), mean AggregateFunction(avg, UInt32), spread AggregateFunction(quantilesTDigest(0.5, 0.9), UInt32)) ENGINE = AggregatingMergeTree ORDER BY hour;
CREATE MATERIALIZED VIEW upper TO hours AS SELECT toStartOfHour(ts) AS hour, avgState(cents) AS mean, quantilesTDigestState(0.5, 0.9)(cents) AS spread FROM src GROUP BY hour;
CREATE TABLE days (day Date, mean AggregateFunction(avg, UInt32), spread AggregateFunction(quantilesTDigest(0.5, 0.9), UInt32)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO days AS SELECT toDate(hour) AS day, avgMergeState(mean) AS mean, quantilesTDigestMergeState(0.5, 0.9)(spread) AS spread FROM hours GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: only order-dependent values, with a key lost
-- expect: failing/missing-rows
CREATE TABLE t (day Date, buyer UInt32, shop SimpleAggregateFunction(anyLast, String)) ENGINE = AggregatingMergeTree ORDER BY (day, buyer);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, buyer, anyLast(shop) AS shop FROM src GROUP BY day, buyer;
LOAD NOT (buyer = 3 AND toDate(ts) = '2026-03-04');
LOSE buyer = 3 AND toDate(ts) = '2026-03-04';

-- case: a target that was truncated
-- expect: failing/populate-gap
DAILY;
HALVES;
TRUNCATE TABLE daily;

-- case: the oldest day of the target was lost while the view ran, in an unpartitioned target
-- expect: failing/missing-rows
DAILY;
HALVES;
ALTER TABLE daily DELETE WHERE day = '2026-03-01';

-- case: a source that was truncated and has been written since
-- expect: unverified
DAILY;
LOAD id < 250;
TRUNCATE TABLE src;
LOAD id >= 250;

-- case: old rows were removed from the source by a lightweight DELETE
-- expect: healthy
DAILY;
HALVES;
DELETE FROM src WHERE ts < '2026-03-02 12:00:00';

-- case: a source that was swapped for a trimmed copy, under lifetime totals
-- expect: unverified
CREATE TABLE t (shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales FROM src GROUP BY shop;
HALVES;
SELECT sleep(1);
CREATE TABLE trimmed AS src;
INSERT INTO trimmed SELECT * FROM src WHERE id >= 200;
EXCHANGE TABLES src AND trimmed;

-- case: a SQL function of the user's, with a loss
-- expect: failing/missing-rows
CREATE OR REPLACE FUNCTION mvw_test_band AS (cents) -> intDiv(cents, 50);
CREATE TABLE t (day Date, band UInt32, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, band);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, mvw_test_band(cents) AS band, count() AS sales FROM src GROUP BY day, band;
LOAD id != 333;
LOSE id = 333;

-- case: a time that only a UUID holds, with a loss
-- expect: failing/missing-rows
CREATE TABLE t (id UInt128, doc Map(String, String), tags Nested(name String, n UInt8)) ENGINE = ReplacingMergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toUInt128(id) AS id, map('shop', shop) AS doc, [shop] AS `tags.name`, [toUInt8(1)] AS `tags.n` FROM src;
LOAD id != 333;
LOSE id = 333;

-- case: a filter on the clock that has kept nothing out, with a recent loss
-- expect: failing/missing-rows
RECENT;
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE ts > now() - INTERVAL 30 DAY GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: a filter that keeps out rows from the future may have kept out any row
-- expect: unverified
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE ts <= now() + INTERVAL 1 HOUR GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: a day kept as text, behind a source TTL
-- expect: unverified
RECENT;
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + INTERVAL 3 DAY;
CREATE TABLE t (day String, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toString(toDate(ts)) AS day, count() AS sales FROM src GROUP BY day;
HALVES;
OPTIMIZE TABLE src FINAL;

-- case: a day kept as text, behind a source TTL, with a recent loss
-- expect: failing/missing-rows
RECENT;
SOURCE MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id) TTL ts + INTERVAL 3 DAY;
CREATE TABLE t (day String, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toString(toDate(ts)) AS day, count() AS sales FROM src GROUP BY day;
LOAD id != 580;
LOSE id = 580;
OPTIMIZE TABLE src FINAL;

-- case: a Replacing source that was never written twice, with sums that lost a row
-- expect: failing/missing-rows
SOURCE ReplacingMergeTree(cents) PARTITION BY toYYYYMM(ts) ORDER BY id;
DAILY;
LOAD id != 333;
LOSE id = 333;

-- case: a Replacing source with repeats, whose sums also lost a day
-- expect: failing/missing-rows/surplus-rows
SOURCE ReplacingMergeTree PARTITION BY toYYYYMM(ts) ORDER BY (ts, id);
DAILY;
LOAD id < 300 OR id >= 400;
LOAD id < 50;
LOSE id >= 300 AND id < 400;

-- case: a lost row and a doubled one on the same day
-- expect: failing/value-mismatch
DAILY;
LOAD id != 333;
LOSE id = 333;
INSERT INTO daily SELECT toDate(ts), shop, 1, cents FROM made WHERE id = 334;

-- case: a column of a JSON type beside columns that can be compared
-- expect: healthy
-- says: column doc
CREATE TABLE t (id UInt64, ts DateTime('UTC'), doc JSON) ENGINE = MergeTree ORDER BY (ts, id);
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, ts, CAST(concat('{"shop":"', shop, '"}'), 'JSON') AS doc FROM src;
HALVES;

-- case: a view whose source is a Merge of the table that is written
-- expect: failing/broken-view
CREATE TABLE every AS src ENGINE = Merge(currentDatabase(), '^src$');
CREATE MATERIALIZED VIEW mv ENGINE = MergeTree ORDER BY id AS SELECT id FROM every;
HALVES;

-- case: a detached view says how much it has missed
-- expect: failing/broken-view/missing-rows
-- says: 200 source rows from 2026-03-05 to 2026-03-06
DAILY;
LOAD id < 400;
DETACH TABLE mv SYNC;
LOAD id >= 400;

-- case: a renamed target column says how many rows it has missed
-- expect: failing/schema-drift
-- says: The data shows it
DAILY;
LOAD id < 400;
ALTER TABLE daily RENAME COLUMN total TO revenue;
LOAD id >= 400;
