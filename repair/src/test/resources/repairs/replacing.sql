-- case: a double load that flowed into the level below
-- mends: replace
DAILY;
MONTHLY;
LOAD 1;
FAULT INSERT INTO t SELECT * FROM t WHERE day = '2026-03-04';

-- case: a source that was updated, and lost rows on another day
-- mends: replace
DAILY;
FAULT LOAD id != 777;
FAULT LOSE id = 777;
FAULT ALTER TABLE src UPDATE shop = 'z' WHERE id = 333 SETTINGS mutations_sync = 2;
FAULT ALTER TABLE src UPDATE cents = cents - 25 WHERE id = 777 SETTINGS mutations_sync = 2;
TWIN LOAD id NOT IN (333, 777);
TWIN INSERT INTO src VALUES (333, '2026-03-04 08:00:00', 'z', 0, 300, 0), (777, '2026-03-08 18:00:00', 'b', 0, 75, 0);

-- case: quantiles of keys that are there in part, at two levels
-- mends: replace
CREATE TABLE t (day Date, shop String, sales SimpleAggregateFunction(sum, UInt64), median AggregateFunction(quantileExact(0.5), UInt64)) ENGINE = AggregatingMergeTree ORDER BY (day, shop);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, count() AS sales, quantileExactState(0.5)(id) AS median FROM src GROUP BY day, shop;
CREATE TABLE m (month Date, sales SimpleAggregateFunction(sum, UInt64), median AggregateFunction(quantileExact(0.5), UInt64)) ENGINE = AggregatingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW m_mv TO m AS SELECT toStartOfMonth(day) AS month, sum(sales) AS sales, quantileExactMergeState(0.5)(median) AS median FROM t GROUP BY month;
LOAD id NOT BETWEEN 300 AND 360;
LOSE id BETWEEN 300 AND 360;

-- case: doubled and updated rows keep what an operator has noted
-- mends: replace
CREATE TABLE t (ts DateTime('UTC'), id UInt64, cents UInt32, note String) ENGINE = MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id);
CREATE MATERIALIZED VIEW mv TO t AS SELECT ts, id, cents FROM src;
LOAD 1;
ALTER TABLE t UPDATE note = toString(id) WHERE id % 3 = 0 SETTINGS mutations_sync = 2;
FAULT INSERT INTO t SELECT * FROM t WHERE id BETWEEN 310 AND 320;
ALTER TABLE src UPDATE cents = 1 WHERE id IN (333, 336) SETTINGS mutations_sync = 2;
TWIN ALTER TABLE t UPDATE cents = 1 WHERE id IN (333, 336) SETTINGS mutations_sync = 2;

-- case: a foreign row in a Replacing table without a version
-- mends: replace
CREATE TABLE t (id UInt64, cents UInt32, note String) ENGINE = ReplacingMergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, cents FROM src;
LOAD 1;
ALTER TABLE t UPDATE note = 'seen' WHERE id < 10 SETTINGS mutations_sync = 2;
FAULT INSERT INTO t VALUES (5, 1, 'seen'), (5000, 1, '');

-- case: a double load beside a sum that was looked up, with no time key
-- mends: replace
CREATE TABLE fees (shop String, fee UInt32) ENGINE = Join(ANY, LEFT, shop);
INSERT INTO fees VALUES ('a', 1), ('b', 2);
CREATE TABLE t (shop String, sales UInt64, fees UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales, sum(joinGet('$db.fees', 'fee', toString(shop))) AS fees FROM src GROUP BY shop;
LOAD 1;
FAULT INSERT INTO t VALUES ('a', 5, 0);
TRUNCATE TABLE fees;

-- case: quantiles with no count beside them
-- mends: replace
CREATE TABLE t (day Date, median AggregateFunction(quantile(0.5), UInt64)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, quantileState(0.5)(id) AS median FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;
