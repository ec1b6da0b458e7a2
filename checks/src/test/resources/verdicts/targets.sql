-- case: three views share a target, and one of them lost a row
-- expect: failing/missing-rows other=healthy third=healthy
CREATE TABLE t (day Date, shop String, sales UInt64, refunds UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, count() AS sales FROM src WHERE shop = 'a' GROUP BY day, shop;
CREATE MATERIALIZED VIEW other TO t AS SELECT toDate(ts) AS day, shop, count() AS sales, 0 AS refunds FROM src WHERE shop = 'b' GROUP BY day, shop;
CREATE MATERIALIZED VIEW third TO t AS SELECT toDate(ts) AS day, 'all' AS shop, count() AS refunds FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: a target that a view of a Null table writes too
-- expect: unverified other=unverified
-- says: other writes the target too
DAILY;
CREATE TABLE stream AS made ENGINE = Null;
CREATE MATERIALIZED VIEW other TO daily AS SELECT toDate(ts) AS day, shop, count() AS sales, sum(cents) AS total FROM stream GROUP BY day, shop;
HALVES;
INSERT INTO stream SELECT * FROM made WHERE id > 450;

-- case: a shared target whose second source started later
-- expect: healthy other=healthy
DAILY;
CREATE TABLE late AS src;
CREATE MATERIALIZED VIEW other TO daily AS SELECT toDate(ts) AS day, shop, count() AS sales, sum(cents) AS total FROM late GROUP BY day, shop;
HALVES;
INSERT INTO late SELECT * FROM made WHERE id > 450;

-- case: a shared target, one of whose sources dropped its history
-- expect: healthy other=healthy
DAILY;
CREATE TABLE short AS src;
CREATE MATERIALIZED VIEW other TO daily AS SELECT toDate(ts) AS day, shop, count() AS sales, sum(cents) AS total FROM short GROUP BY day, shop;
HALVES;
INSERT INTO short SELECT * FROM made;
ALTER TABLE short DROP PARTITION '2026-03-01';
ALTER TABLE short DROP PARTITION '2026-03-02';

-- case: rows summed by the target alone
-- expect: failing/missing-rows
-- says: 1 source row of 2026-03-04
CREATE TABLE t (day Date, shop String, sales UInt64 DEFAULT 1, cents UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, cents FROM src;
LOAD id != 333;
LOSE id = 333;

-- case: a sorting key that is an expression
-- expect: at-risk/key-mismatch
CREATE TABLE t (ts DateTime('UTC'), cents UInt64) ENGINE = SummingMergeTree ORDER BY toStartOfDay(ts);
CREATE MATERIALIZED VIEW mv TO t AS SELECT ts, cents FROM src;
HALVES;
OPTIMIZE TABLE t FINAL;

-- case: a copy with a row twice
-- expect: failing/surplus-rows
-- says: counts 1 row at 2026-03-04 07:55:12 UTC
CREATE TABLE t AS made ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, ts, shop, buyer, cents FROM src;
HALVES;
INSERT INTO t SELECT * FROM made WHERE id = 333;

-- case: a copy with a changed value
-- expect: failing/value-mismatch
-- says: (cents)
CREATE TABLE t AS made ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, ts, shop, buyer, cents FROM src;
HALVES;
ALTER TABLE src UPDATE cents = 1 WHERE id = 333;

-- case: a Replacing target that lost the newest version of a key
-- expect: failing/missing-rows
CREATE TABLE t (buyer UInt32, id UInt64, cents UInt32) ENGINE = ReplacingMergeTree(id) ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, id, cents FROM src;
SELECT sleep(1.1);
LOAD id != 599;
LOSE id = 599;

-- case: a Replacing target that lost only an older version
-- expect: healthy
CREATE TABLE t (buyer UInt32, id UInt64, cents UInt32) ENGINE = ReplacingMergeTree(id) ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, id, cents FROM src;
LOAD id != 333;
LOSE id = 333;

-- case: a Replacing target without a version keeps any row of a key
-- expect: healthy
CREATE TABLE t (buyer UInt32, cents Nullable(UInt32), loaded DateTime64(6) DEFAULT now64(6)) ENGINE = ReplacingMergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, nullIf(cents, 100) AS cents FROM src;
LOAD id > 300;
LOAD id <= 300;

-- case: a Replacing target with a row that no source row gives
-- expect: failing/value-mismatch
CREATE TABLE t (buyer UInt32, cents UInt32) ENGINE = ReplacingMergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, cents FROM src;
HALVES;
INSERT INTO t VALUES (3, 1);

-- case: a Replacing target whose version is the clock
-- expect: healthy
CREATE TABLE t (buyer UInt32, cents UInt32, seen DateTime64(6)) ENGINE = ReplacingMergeTree(seen) ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, cents, now64(6) AS seen FROM src;
HALVES;

-- case: a Replacing target with is_deleted
-- expect: healthy
CREATE TABLE t (buyer UInt32, id UInt64, gone UInt8) ENGINE = ReplacingMergeTree(id, gone) ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, id, id % 3 = 0 AS gone FROM src;
HALVES;

-- case: the latest of each insert into a Replacing target
-- expect: healthy
CREATE TABLE t (buyer UInt32, last DateTime('UTC'), cents UInt32) ENGINE = ReplacingMergeTree(last) ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, max(ts) AS last, argMax(cents, ts) AS cents FROM src GROUP BY buyer;
HALVES;

-- case: sums of each insert into a Replacing target, not merged yet
-- expect: failing/unmergeable-aggregate
CREATE TABLE t (day Date, sales UInt64) ENGINE = ReplacingMergeTree ORDER BY day SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
HALVES;

-- case: distinct values into a Replacing target
-- expect: healthy
CREATE TABLE t (shop String, buyer UInt32) ENGINE = ReplacingMergeTree ORDER BY (shop, buyer);
CREATE MATERIALIZED VIEW mv TO t AS SELECT DISTINCT shop, buyer FROM src;
HALVES;

-- case: a Collapsing target, merged
-- expect: healthy
CREATE OR REPLACE TABLE src (id UInt64, cents UInt32, sign Int8) ENGINE = MergeTree ORDER BY id;
CREATE TABLE t (id UInt64, cents UInt32, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, cents, sign FROM src;
INSERT INTO src SELECT id, cents, 1 FROM made;
INSERT INTO src SELECT id, cents, -1 FROM made WHERE id < 200;
INSERT INTO src SELECT id, cents + 1, 1 FROM made WHERE id < 100;
OPTIMIZE TABLE t FINAL;

-- case: a VersionedCollapsing target that lost a cancelling row
-- expect: failing/surplus-rows
CREATE OR REPLACE TABLE src (id UInt64, version UInt8, sign Int8) ENGINE = MergeTree ORDER BY id;
CREATE TABLE t (id UInt64, version UInt8, sign Int8) ENGINE = VersionedCollapsingMergeTree(sign, version) ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, version, sign FROM src;
INSERT INTO src SELECT id, 1, 1 FROM made;
DETACH TABLE mv SYNC;
INSERT INTO src VALUES (5, 1, -1);
ATTACH TABLE mv;

-- case: a total without any key
-- expect: failing/surplus-rows
CREATE TABLE t (sales AggregateFunction(count)) ENGINE = AggregatingMergeTree ORDER BY tuple();
CREATE MATERIALIZED VIEW mv TO t AS SELECT countState() AS sales FROM src;
HALVES;
INSERT INTO t SELECT countState() FROM numbers(2);

-- case: nullable keys
-- expect: failing/missing-rows
-- says: NULL
CREATE TABLE t (day Nullable(Date), shop Nullable(String), sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop) SETTINGS allow_nullable_key = 1;
CREATE MATERIALIZED VIEW mv TO t AS SELECT if(id % 111 = 0, NULL, toDate(ts)) AS day, nullIf(shop, 'a') AS shop, count() AS sales FROM src GROUP BY day, shop;
SELECT sleep(1.1);
LOAD id != 333;
LOSE id = 333;

-- case: a Null target
-- expect: unverified
CREATE TABLE t AS made ENGINE = Null;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, ts, shop, buyer, cents FROM src;
HALVES;

-- case: names that look like SQL
-- expect: failing/missing-rows
CREATE TABLE `t'; DROP TABLE src; --` (`a%s\`b` Date, `'mvw?` String, `{n:UInt8}` UInt64) ENGINE = SummingMergeTree ORDER BY (`a%s\`b`, `'mvw?`);
CREATE MATERIALIZED VIEW mv TO `t'; DROP TABLE src; --` AS SELECT toDate(ts) AS `a%s\`b`, concat(shop, '\'\\%d') AS `'mvw?`, count() AS `{n:UInt8}` FROM src GROUP BY 1, 2;
LOAD id != 333;
LOSE id = 333;

-- case: outputs named like the comparison's own words
-- expect: healthy
CREATE TABLE t (slice Date, keys String, rows UInt64, position UInt64) ENGINE = SummingMergeTree ORDER BY (slice, keys);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS slice, shop AS keys, count() AS rows, sum(id) AS position FROM src GROUP BY ALL;
HALVES;
