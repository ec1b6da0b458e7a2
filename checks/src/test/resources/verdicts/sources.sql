-- case: a Replacing source whose rows came once
-- expect: healthy
SOURCE ReplacingMergeTree ORDER BY id;
CREATE TABLE t (buyer UInt32, last SimpleAggregateFunction(max, DateTime('UTC'))) ENGINE = AggregatingMergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, max(ts) AS last FROM src GROUP BY buyer;
HALVES;
LOAD id < 50;

-- case: a Replacing source whose rows came twice
-- expect: failing/surplus-rows
-- says: counted each time
SOURCE ReplacingMergeTree ORDER BY id;
DAILY;
HALVES;
LOAD id BETWEEN 250 AND 260;

-- case: a change log of a Replacing source keeps the replaced rows
-- expect: healthy
SOURCE ReplacingMergeTree(ts) ORDER BY buyer;
CREATE TABLE t AS made ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, ts, shop, buyer, cents FROM src;
HALVES;
OPTIMIZE TABLE src FINAL;

-- case: a Replacing source into a Replacing target with another key keeps rows under their old keys
-- expect: at-risk/surplus-rows
SOURCE ReplacingMergeTree(ts) ORDER BY buyer;
CREATE TABLE t (shop String, buyer UInt32, ts DateTime('UTC'), cents UInt32) ENGINE = ReplacingMergeTree(ts) ORDER BY (shop, buyer);
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, buyer, ts, cents FROM src;
HALVES;
OPTIMIZE TABLE src FINAL;

-- case: a Summing source, merged, under a second level
-- expect: healthy top=healthy
DAILY;
CREATE TABLE totals (shop String, sales UInt64, days AggregateFunction(uniq, Date)) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW top TO totals AS SELECT shop, sum(sales) AS sales, uniqState(day) AS days FROM daily GROUP BY shop;
HALVES;
OPTIMIZE TABLE daily FINAL;

-- case: a Summing source copied row by row into a coarser Summing target
-- expect: healthy top=healthy
DAILY;
CREATE TABLE totals (month Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW top TO totals AS SELECT toStartOfMonth(day) AS month, sales FROM daily;
HALVES;
OPTIMIZE TABLE daily FINAL;

-- case: the largest daily total, taken from partial totals
-- expect: healthy top=failing/block-dependent
DAILY;
CREATE TABLE best (shop String, total SimpleAggregateFunction(max, UInt64)) ENGINE = AggregatingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW top TO best AS SELECT shop, max(total) AS total FROM daily GROUP BY shop;
HALVES;

-- case: a second level that lost an insert of states
-- expect: failing/missing-rows first=healthy
CREATE TABLE hourly (hour DateTime('UTC'), sales AggregateFunction(count), mean AggregateFunction(avg, UInt32)) ENGINE = AggregatingMergeTree ORDER BY hour;
CREATE MATERIALIZED VIEW first TO hourly AS SELECT toStartOfHour(ts) AS hour, countState() AS sales, avgState(cents) AS mean FROM src GROUP BY hour;
CREATE TABLE t (day Date, sales AggregateFunction(count), mean AggregateFunction(avg, UInt32)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(hour) AS day, countMergeState(sales) AS sales, avgMergeState(mean) AS mean FROM hourly GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: a Collapsing source summed by its sign
-- expect: healthy
CREATE OR REPLACE TABLE src (id UInt64, shop String, cents Int64, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY id;
CREATE TABLE t (shop String, total Int64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, sum(cents * sign) AS total FROM src GROUP BY shop;
INSERT INTO src SELECT id, shop, cents, 1 FROM made;
INSERT INTO src SELECT id, shop, cents, -1 FROM made WHERE shop = 'a' OR id < 90;
OPTIMIZE TABLE src FINAL;

-- case: a Null source with a sibling that renames its columns
-- expect: failing/missing-rows keeper=unverified
-- says: another view's copy
SOURCE Null;
CREATE TABLE kept (sold DateTime('UTC'), shop String, price UInt32) ENGINE = MergeTree ORDER BY sold;
CREATE MATERIALIZED VIEW keeper TO kept AS SELECT ts AS sold, shop, cents AS price FROM src;
DAILY;
LOAD id != 333;
LOSE id = 333;

-- case: a Null source whose sibling filters
-- expect: unverified
SOURCE Null;
CREATE TABLE kept AS made ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW keeper TO kept AS SELECT id, ts, shop, buyer, cents FROM src WHERE cents > 100;
DAILY;
HALVES;

-- case: a Null source whose sibling came later
-- expect: healthy
SOURCE Null;
DAILY;
LOAD id < 250;
CREATE TABLE kept AS made ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW keeper TO kept AS SELECT id, ts, shop, buyer, cents FROM src;
LOAD id >= 250;

-- case: an empty source
-- expect: unverified
-- says: holds no rows
DAILY;

-- case: a truncated source
-- expect: unverified
DAILY;
HALVES;
TRUNCATE TABLE src;

-- case: a Memory source
-- expect: failing/missing-rows
SOURCE Memory;
DAILY;
LOAD id != 333;
LOSE id = 333;

-- case: MATERIALIZED and ALIAS columns of the source
-- expect: healthy
ALTER TABLE src ADD COLUMN day Date MATERIALIZED toDate(ts), ADD COLUMN euros Float64 ALIAS cents / 100;
CREATE TABLE t (day Date, euros Float64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT day, sum(euros) AS euros FROM src GROUP BY day;
HALVES;

-- case: ARRAY JOIN with a lost row
-- expect: failing/missing-rows
-- says: 2 array-joined rows
CREATE TABLE t (day Date, tag String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, tag);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, tag, count() AS sales FROM src ARRAY JOIN [shop, toString(buyer % 2)] AS tag GROUP BY day, tag;
LOAD id != 333;
LOSE id = 333;

-- case: a subquery and WITH in front of the source
-- expect: healthy
CREATE TABLE t (day Date, total Int64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS WITH 3 AS fee SELECT toDate(at) AS day, sum(net) AS total FROM (SELECT ts AS at, cents - fee AS net FROM src WHERE shop != 'b') GROUP BY day;
HALVES;

-- case: a join with a table that never changed, and a lost row
-- expect: failing/missing-rows
CREATE TABLE shops (shop String, town String) ENGINE = MergeTree ORDER BY shop;
INSERT INTO shops VALUES ('a', 'x'), ('b', 'y');
CREATE TABLE t (day Date, town String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, town);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, town, count() AS sales FROM src JOIN shops USING shop GROUP BY day, town;
LOAD id != 333;
LOSE id = 333;

-- case: a joined row that arrived late
-- expect: failing/missing-rows/stale-join
CREATE TABLE shops (shop String, town String) ENGINE = MergeTree ORDER BY shop;
INSERT INTO shops VALUES ('a', 'x');
CREATE TABLE t (day Date, town String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, town);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, town, count() AS sales FROM src JOIN shops USING shop GROUP BY day, town;
LOAD id < 300;
INSERT INTO shops VALUES ('b', 'y');
LOAD id >= 300;

-- case: a dictionary that changed leaves only its column out
-- expect: healthy
-- says: column town
CREATE TABLE towns (buyer UInt64, town String) ENGINE = MergeTree ORDER BY buyer;
INSERT INTO towns SELECT number, 'old' FROM numbers(17);
CREATE DICTIONARY town_of (buyer UInt64, town String) PRIMARY KEY buyer SOURCE(CLICKHOUSE(TABLE 'towns')) LAYOUT(FLAT()) LIFETIME(0);
CREATE TABLE t (day Date, town String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, town);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, dictGet('town_of', 'town', toUInt64(buyer)) AS town, count() AS sales FROM src GROUP BY day, town;
LOAD id < 300;
ALTER TABLE towns UPDATE town = 'new' WHERE buyer < 9;
SYSTEM RELOAD DICTIONARY town_of;
LOAD id >= 300;

-- case: a key that only the view's filter keeps from throwing
-- expect: healthy
CREATE OR REPLACE TABLE src (kind String, at String) ENGINE = MergeTree ORDER BY kind;
CREATE TABLE t (day Date, events UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(at) AS day, count() AS events FROM src WHERE kind = 'dated' GROUP BY day;
INSERT INTO src VALUES ('dated', '2026-03-01'), ('other', 'never');

-- case: NULL for a column that cannot hold it
-- expect: failing/view-errors
CREATE TABLE t (id UInt64, cents UInt32) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, nullIf(cents + id, 300 + 100 + 6 * 25) AS cents FROM src;
INSERT INTO src SETTINGS materialized_views_ignore_errors = 1 SELECT * FROM made;

-- case: first and last sightings remember rows that the source has replaced
-- expect: healthy
SOURCE ReplacingMergeTree(ts) ORDER BY buyer;
CREATE TABLE t (buyer UInt32, first SimpleAggregateFunction(min, DateTime('UTC')), shops AggregateFunction(uniq, String), paid AggregateFunction(argMin, UInt32, DateTime('UTC')), last AggregateFunction(argMax, UInt32, DateTime('UTC'))) ENGINE = AggregatingMergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, min(ts) AS first, uniqState(shop) AS shops, argMinState(cents, ts) AS paid, argMaxState(cents, ts) AS last FROM src GROUP BY buyer;
LOAD id < 300;
LOAD id >= 300;

-- case: a last sighting that never arrived from a Replacing source
-- expect: failing/value-mismatch
-- says: differs from the source in 1 key (last)
SOURCE ReplacingMergeTree(ts) ORDER BY buyer;
CREATE TABLE t (buyer UInt32, last SimpleAggregateFunction(max, DateTime('UTC'))) ENGINE = AggregatingMergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, max(ts) AS last FROM src GROUP BY buyer;
LOAD id < 599;
LOSE id = 599;

-- case: a view that skips what its target already has
-- expect: healthy
CREATE TABLE seen (shop String) ENGINE = ReplacingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO seen AS SELECT shop FROM src WHERE shop NOT IN (SELECT shop FROM seen);
HALVES;

-- case: a path in a JSON column of the source
-- expect: healthy
CREATE TABLE raw (ts DateTime('UTC'), body JSON) ENGINE = MergeTree ORDER BY ts;
CREATE TABLE t (day Date, shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, toString(body.shop) AS shop, count() AS sales FROM raw GROUP BY day, shop;
INSERT INTO raw SELECT ts, concat('{"shop":"', shop, '"}') FROM made;

-- case: a whole copy of a Replacing source that a backfill has doubled
-- expect: failing/surplus-rows
-- says: 100 rows
SOURCE ReplacingMergeTree ORDER BY (ts, id);
CREATE TABLE t AS made ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv TO t AS SELECT * FROM src;
HALVES;
INSERT INTO t SELECT * FROM made WHERE id BETWEEN 200 AND 299;

-- case: a whole copy of a Replacing source whose rows were updated
-- expect: healthy
SOURCE ReplacingMergeTree ORDER BY (ts, id);
CREATE TABLE t AS made ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv TO t AS SELECT * FROM src;
HALVES;
INSERT INTO src SELECT * REPLACE (cents + 1 AS cents) FROM made WHERE id BETWEEN 200 AND 299;

-- case: a log of a Replacing source without a version, whose rows return to an earlier state
-- expect: healthy
SOURCE ReplacingMergeTree ORDER BY id;
CREATE TABLE t AS made ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv TO t AS SELECT * FROM src;
HALVES;
INSERT INTO src SELECT * REPLACE (cents + 1 AS cents) FROM made WHERE id BETWEEN 200 AND 299;
LOAD id BETWEEN 200 AND 299;
