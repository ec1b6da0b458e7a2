-- case: a gap at the top of a diamond
-- expect: failing/missing-rows
-- says: It reads what a failing view writes
DAILY;
CREATE TABLE weekly (week Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY week;
CREATE MATERIALIZED VIEW weekly_mv TO weekly AS SELECT toMonday(day) AS week, sum(sales) AS sales FROM daily GROUP BY week;
CREATE TABLE every (origin String, sales UInt64) ENGINE = SummingMergeTree ORDER BY origin;
CREATE MATERIALIZED VIEW from_days TO every AS SELECT 'days' AS origin, sum(sales) AS sales FROM daily GROUP BY origin;
CREATE MATERIALIZED VIEW from_weeks TO every AS SELECT 'weeks' AS origin, sum(sales) AS sales FROM weekly GROUP BY origin;
LOAD id NOT IN (133, 455);
LOSE id IN (133, 455);

-- case: a lower target that outlives its source is not rebuilt from it
-- expect: failing/missing-rows
DAILY;
CREATE TABLE monthly (month Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW monthly_mv TO monthly AS SELECT toStartOfMonth(day) AS month, sum(sales) AS sales FROM daily GROUP BY month;
LOAD id != 333;
LOSE id = 333;
ALTER TABLE daily DELETE WHERE day < '2026-03-02';
ALTER TABLE src DROP PARTITION '2026-03-01';

-- case: a lower view into a table that cannot be read back
-- expect: failing/missing-rows
DAILY;
CREATE TABLE sink (day Date) ENGINE = Null;
CREATE MATERIALIZED VIEW sink_mv TO sink AS SELECT day FROM daily;
LOAD id != 333;
LOSE id = 333;

-- case: a target with EPHEMERAL and MATERIALIZED columns
-- expect: failing/missing-rows
CREATE TABLE t (ts DateTime('UTC'), shop String EPHEMERAL, code String DEFAULT upper(shop), day Date MATERIALIZED toDate(ts)) ENGINE = MergeTree PARTITION BY day ORDER BY ts;
CREATE MATERIALIZED VIEW mv TO t AS SELECT ts, shop FROM src;
LOAD id != 333;
LOSE id = 333;

-- case: an inner table, whose alias hides the source's time
-- expect: failing/missing-rows
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY ts AS SELECT toStartOfHour(ts) AS ts, sum(cents) AS cents FROM src GROUP BY ts;
LOAD id != 333;
LOSE id = 333;

-- case: keys absent from a Replacing target without a version, above a count
-- expect: failing/missing-rows lower=healthy
CREATE TABLE t (id UInt64, ts DateTime('UTC'), cents UInt32) ENGINE = ReplacingMergeTree ORDER BY (ts, id);
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, ts, cents FROM src;
CREATE TABLE counts (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW lower TO counts AS SELECT toDate(ts) AS day, count() AS sales FROM t GROUP BY day;
LOAD id NOT IN (333, 350);
LOSE id IN (333, 350);
