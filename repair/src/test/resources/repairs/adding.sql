-- case: sums, through a cascade that lacks the rows too
-- mends: add
DAILY;
MONTHLY;
LOAD id < 300 OR id >= 450;
LOSE id BETWEEN 300 AND 449;

-- case: a cascade whose lower target has the rows
-- mends: add
DAILY;
MONTHLY;
LOAD 1;
FAULT ALTER TABLE t DELETE WHERE day IN ('2026-03-04', '2026-03-05') SETTINGS mutations_sync = 2;

-- case: states of counts, sums, means, extremes and sets
-- mends: add
CREATE TABLE t (day Date, shop Nullable(String), sales AggregateFunction(count), total AggregateFunction(sum, UInt32), net AggregateFunction(sum, Float64),
  money AggregateFunction(sum, Decimal(9, 2)), some AggregateFunction(sum, Nullable(Int64)), big AggregateFunction(countIf, UInt8),
  mean AggregateFunction(avg, UInt32), drift AggregateFunction(avg, Float64), low SimpleAggregateFunction(min, UInt64),
  buyers AggregateFunction(uniq, UInt32), last AggregateFunction(argMax, UInt32, UInt64), plain SimpleAggregateFunction(sum, Int64))
ENGINE = AggregatingMergeTree ORDER BY (day, shop) SETTINGS allow_nullable_key = 1;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, nullIf(toString(src.shop), 'a') AS shop, countState() AS sales, sumState(cents) AS total, sumState(delta) AS net,
  sumState(toDecimal32(cents, 2)) AS money, sumState(nullIf(toInt32(id % 3) - 1, 0)) AS some, countIfState(cents > 200) AS big, avgState(cents) AS mean, avgState(delta) AS drift,
  min(id) AS low, uniqState(buyer) AS buyers, argMaxState(cents, id) AS last, sum(toInt64(id % 5) - 3) AS plain FROM src GROUP BY day, shop;
LOAD id % 3 != 0 AND id < 900;
LOSE id % 3 = 0 OR id >= 900;

-- case: quantiles of absent keys, which a view below merges into absent keys
-- mends: add
CREATE TABLE t (day Date, shop String, median AggregateFunction(quantileExact(0.5), UInt32)) ENGINE = AggregatingMergeTree ORDER BY (day, shop);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, quantileExactState(0.5)(cents) AS median FROM src GROUP BY day, shop;
CREATE TABLE m (day Date, median AggregateFunction(quantileExact(0.5), UInt32)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW m_mv TO m AS SELECT day, quantileExactMergeState(0.5)(median) AS median FROM t GROUP BY day;
LOAD id < 300 OR id >= 400;
LOSE id BETWEEN 300 AND 399;

-- case: only extremes and sets, with no time key
-- mends: add
CREATE TABLE t (buyer UInt32, first SimpleAggregateFunction(min, DateTime('UTC')), ids AggregateFunction(uniqExact, UInt64)) ENGINE = AggregatingMergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, min(ts) AS first, uniqExactState(id) AS ids FROM src GROUP BY buyer;
LOSE id < 20;
LOAD id >= 20;

-- case: equal rows of a view without GROUP BY, beside a column that an operator fills
-- mends: add
CREATE TABLE t (day Date, shop String, note String DEFAULT 'new', tag String MATERIALIZED upper(shop), loaded_at DateTime DEFAULT now()) ENGINE = MergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop FROM src;
LOAD id % 10 != 3;
ALTER TABLE t UPDATE note = 'seen' WHERE shop = 'b' SETTINGS mutations_sync = 2;
LOSE id % 10 = 3;

-- case: a view without GROUP BY into a Summing table with a counter by default
-- mends: add
CREATE TABLE t (day Date, shop String, cents UInt64, sales UInt32 DEFAULT 1) ENGINE = SummingMergeTree ORDER BY (day, shop);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, cents FROM src;
LOAD id NOT BETWEEN 250 AND 420;
LOSE id BETWEEN 250 AND 420;

-- case: a name that was looked up stays with its key, though the look-up has changed
-- mends: add
CREATE TABLE plans (shop String, plan String) ENGINE = Join(ANY, LEFT, shop);
INSERT INTO plans VALUES ('a', 'free'), ('b', 'paid');
CREATE TABLE t (day Date, shop String, plan String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop, plan);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, joinGet('$db.plans', 'plan', toString(shop)) AS plan, count() AS sales FROM src GROUP BY day, shop, plan;
LOAD id NOT BETWEEN 310 AND 330;
LOSE id BETWEEN 310 AND 330;
TRUNCATE TABLE plans;
INSERT INTO plans VALUES ('a', 'paid'), ('b', 'free');

-- case: a sum whose source column has expired keeps its stored value
-- mends: add
DAILY;
LOAD id != 333;
FAULT LOSE id = 333;
TWIN INSERT INTO t VALUES ('2026-03-04', 'b', 1, 0);
FAULT ALTER TABLE src MODIFY COLUMN cents UInt32 TTL ts + INTERVAL 1 DAY SETTINGS mutations_sync = 2;

-- case: absent keys and newer versions in a Replacing table
-- mends: add
CREATE TABLE t (buyer UInt32, id UInt64, cents UInt32) ENGINE = ReplacingMergeTree(id) ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, id, cents FROM src;
LOAD id < 990 AND buyer != 5;
LOSE id >= 990 OR buyer = 5;

-- case: absent keys in a Collapsing table
-- mends: add
CREATE TABLE t (id UInt64, cents UInt32, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, cents, toInt8(1) AS sign FROM src;
LOAD id % 50 != 0;
LOSE id % 50 = 0;

-- case: more partitions than one insert may write
-- mends: add
CREATE TABLE t (hour DateTime('UTC'), sales UInt64) ENGINE = SummingMergeTree PARTITION BY hour ORDER BY hour;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toStartOfHour(ts) AS hour, count() AS sales FROM src GROUP BY hour;
LOSE id < 300;
LOSE id BETWEEN 300 AND 449;
LOAD id BETWEEN 450 AND 460;

-- case: a target that two views share
-- mends: add
DAILY;
CREATE MATERIALIZED VIEW other_mv TO t AS SELECT toDate(ts) AS day, shop, count() AS sales, sum(buyer) AS total FROM src WHERE id % 2 = 0 GROUP BY day, shop;
LOAD id NOT BETWEEN 250 AND 420;
LOSE id BETWEEN 250 AND 420;

-- case: names that need quoting, in a table that deduplicates
-- mends: add
CREATE TABLE `t's; --` (`the day` Date, `select` UInt64) ENGINE = SummingMergeTree ORDER BY `the day` SETTINGS non_replicated_deduplication_window = 100;
CREATE MATERIALIZED VIEW mv TO `t's; --` AS SELECT toDate(ts) AS `the day`, count() AS `select` FROM src GROUP BY `the day`;
LOAD id < 150;
LOSE id BETWEEN 150 AND 199;

-- case: a key with several looked-up values, none of which has changed
-- mends: add
CREATE TABLE towns (shop String, town String) ENGINE = Join(ANY, LEFT, shop);
INSERT INTO towns VALUES ('a', 'x'), ('b', 'y');
CREATE TABLE t (day Date, town LowCardinality(String), sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, town);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, joinGet('$db.towns', 'town', toString(shop)) AS town, count() AS sales FROM src GROUP BY day, town;
LOAD id NOT BETWEEN 310 AND 330;
LOSE id BETWEEN 310 AND 330;

-- case: a mean with no count beside it
-- mends: add
CREATE TABLE t (day Date, mean AggregateFunction(avg, UInt32)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, avgState(cents) AS mean FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: a maximum over a Replacing source
-- mends: add
CREATE TABLE src (id UInt64, ts DateTime('UTC'), shop String, buyer UInt32, cents UInt32, delta Float64) ENGINE = ReplacingMergeTree(ts) ORDER BY buyer;
CREATE TABLE t (buyer UInt32, last SimpleAggregateFunction(max, DateTime('UTC'))) ENGINE = AggregatingMergeTree ORDER BY buyer;
CREATE MATERIALIZED VIEW mv TO t AS SELECT buyer, max(ts) AS last FROM src GROUP BY buyer;
LOAD id < 999;
LOSE id = 999;

-- case: a lower target behind a Null table
-- mends: add
CREATE TABLE t (day Date, id UInt64) ENGINE = MergeTree ORDER BY (day, id);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, id FROM src;
CREATE TABLE pipe (day Date) ENGINE = Null;
CREATE MATERIALIZED VIEW pipe_mv TO pipe AS SELECT day FROM t;
CREATE TABLE m (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW m_mv TO m AS SELECT day, count() AS sales FROM pipe GROUP BY day;
LOAD id NOT BETWEEN 250 AND 420;
LOSE id BETWEEN 250 AND 420;

-- case: a last value in a key that lies in two parts
-- mends: add
CREATE TABLE t (day Date, sales SimpleAggregateFunction(sum, UInt64), last SimpleAggregateFunction(anyLast, UInt64)) ENGINE = AggregatingMergeTree ORDER BY day;
SYSTEM STOP MERGES t;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales, anyLast(id) AS last FROM src GROUP BY day;
LOAD id < 50;
LOSE id = 50;
LOAD id = 77;
