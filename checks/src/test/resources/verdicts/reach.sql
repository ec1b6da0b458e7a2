-- case: a filtered copy and a counter of a Null source agree
-- expect: healthy counter=healthy
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = MergeTree ORDER BY ts AS SELECT ts, id FROM src WHERE shop != 'a';
CREATE MATERIALIZED VIEW counter ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE shop != 'a' GROUP BY day;
HALVES;

-- case: a filtered copy of a Null source lacks what its counter has
-- expect: failing/missing-rows counter=unverified
-- says: 1 source row of 2026-03-04
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = MergeTree ORDER BY ts AS SELECT ts, id FROM src WHERE shop != 'a';
CREATE MATERIALIZED VIEW counter ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE shop != 'a' GROUP BY day;
LOAD id != 334;
LOSE id = 334;

-- case: hourly and daily sums of a Null source are rolled up to days
-- expect: failing/missing-rows
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = AggregatingMergeTree ORDER BY (hour, shop) AS SELECT toStartOfHour(ts) AS hour, shop, sumState(cents) AS total FROM src GROUP BY hour, shop;
CREATE MATERIALIZED VIEW days ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, sum(cents) AS total FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: the only view of a Null source is told how to count it
-- expect: unverified
-- says: mv_count ENGINE = SummingMergeTree
SOURCE Null;
DAILY;
HALVES;

-- case: a view behind a Null table is compared with the table above
-- expect: healthy
CREATE TABLE middle (ts DateTime('UTC'), cents UInt32) ENGINE = Null;
CREATE MATERIALIZED VIEW upper TO middle AS SELECT ts, cents FROM src WHERE shop != 'a';
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM middle GROUP BY day;
HALVES;

-- case: a loss behind a Null table is found from the table above
-- expect: failing/missing-rows
-- says: the hop at fault is one of
CREATE TABLE middle (ts DateTime('UTC'), cents UInt32) ENGINE = Null;
CREATE MATERIALIZED VIEW upper TO middle AS SELECT ts, cents FROM src WHERE shop != 'a';
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM middle GROUP BY day;
LOAD id != 334;
LOSE id = 334;

-- case: a rollup outlives the table between it and the raw rows
-- expect: healthy lower=healthy
RECENT;
CREATE TABLE hours (hour DateTime('UTC'), sales UInt64) ENGINE = SummingMergeTree ORDER BY hour TTL hour + INTERVAL 3 DAY;
CREATE MATERIALIZED VIEW mv TO hours AS SELECT toStartOfHour(ts) AS hour, count() AS sales FROM src GROUP BY hour;
CREATE MATERIALIZED VIEW lower ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(hour) AS day, sum(sales) AS sales FROM hours GROUP BY day;
HALVES;
OPTIMIZE TABLE hours FINAL;

-- case: a loss that the table between has forgotten is found from the raw rows
-- expect: healthy lower=failing/missing-rows
RECENT;
CREATE TABLE hours (hour DateTime('UTC'), sales UInt64) ENGINE = SummingMergeTree ORDER BY hour TTL hour + INTERVAL 3 DAY;
CREATE MATERIALIZED VIEW mv TO hours AS SELECT toStartOfHour(ts) AS hour, count() AS sales FROM src GROUP BY hour;
CREATE MATERIALIZED VIEW lower ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(hour) AS day, sum(sales) AS sales FROM hours GROUP BY day;
LOAD id != 133;
LOSE id = 133;
OPTIMIZE TABLE hours FINAL;

-- case: a Buffer target whose rows are still in memory
-- expect: healthy
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE TABLE buffered AS t ENGINE = Buffer(currentDatabase(), t, 1, 3600, 3600, 1000000, 1000000, 100000000, 100000000);
CREATE MATERIALIZED VIEW mv TO buffered AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
HALVES;

-- case: a Buffer target that lacks a row
-- expect: failing/missing-rows
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE TABLE buffered AS t ENGINE = Buffer(currentDatabase(), t, 1, 3600, 3600, 1000000, 1000000, 100000000, 100000000);
CREATE MATERIALIZED VIEW mv TO buffered AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: a Buffer source whose rows are still in memory
-- expect: healthy
CREATE TABLE buffered AS src ENGINE = Buffer(currentDatabase(), src, 1, 3600, 3600, 1000000, 1000000, 100000000, 100000000);
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM buffered GROUP BY day;
INSERT INTO buffered SELECT * FROM made;

-- case: a row that went past a Buffer source, straight into the table behind it
-- expect: failing/missing-rows
CREATE TABLE buffered AS src ENGINE = Buffer(currentDatabase(), src, 1, 3600, 3600, 1000000, 1000000, 100000000, 100000000);
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM buffered GROUP BY day;
INSERT INTO buffered SELECT * FROM made WHERE id != 333;
LOAD id = 333;

-- case: a failing view is named above one that joins its target through a plain view
-- expect: failing/missing-rows joining=healthy
-- says: It reads what a failing view writes
DAILY;
CREATE VIEW busy AS SELECT DISTINCT shop FROM daily;
CREATE TABLE visits (day Date, shop String) ENGINE = MergeTree ORDER BY day;
CREATE MATERIALIZED VIEW joining ENGINE = MergeTree ORDER BY day AS SELECT day, shop FROM visits WHERE shop IN (SELECT shop FROM busy);
LOAD id != 333;
LOSE id = 333;
INSERT INTO visits VALUES ('2026-03-01', 'a');
