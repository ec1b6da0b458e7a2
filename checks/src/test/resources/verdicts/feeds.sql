-- case: a change feed whose deletes reach the target
-- expect: healthy
CREATE TABLE feed (id UInt64, version UInt64, gone UInt8, shop String) ENGINE = ReplacingMergeTree(version, gone) ORDER BY id;
CREATE TABLE t (id UInt64, version UInt64, gone UInt8, shop String) ENGINE = ReplacingMergeTree(version, gone) ORDER BY (shop, id);
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, version, gone, shop FROM feed;
INSERT INTO feed SELECT id, 1, 0, shop FROM made;
INSERT INTO feed SELECT id, 2, 1, shop FROM made WHERE id % 10 = 0;

-- case: a change feed whose batch of deletes was lost
-- expect: failing/surplus-rows
CREATE TABLE feed (id UInt64, version UInt64, gone UInt8, shop String) ENGINE = ReplacingMergeTree(version, gone) ORDER BY id;
CREATE TABLE t (id UInt64, version UInt64, gone UInt8, shop String) ENGINE = ReplacingMergeTree(version, gone) ORDER BY (shop, id);
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, version, gone, shop FROM feed;
INSERT INTO feed SELECT id, 1, 0, shop FROM made;
DETACH TABLE mv SYNC;
INSERT INTO feed SELECT id, 2, 1, shop FROM made WHERE id % 10 = 0;
ATTACH TABLE mv;

-- case: a change feed whose delete marker is a plain column that the view filters on
-- expect: failing/surplus-rows
CREATE TABLE feed (id UInt64, version UInt64, gone UInt8, shop String) ENGINE = ReplacingMergeTree(version) ORDER BY id;
CREATE TABLE t (id UInt64, version UInt64, shop String) ENGINE = ReplacingMergeTree(version) ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, version, shop FROM feed WHERE gone = 0;
INSERT INTO feed SELECT id, 1, 0, shop FROM made;
INSERT INTO feed SELECT id, 2, 1, shop FROM made WHERE id % 10 = 0;

-- case: a change feed whose delete marker the view leaves behind
-- expect: failing/surplus-rows
CREATE TABLE feed (id UInt64, version UInt64, gone UInt8, shop String) ENGINE = ReplacingMergeTree(version, gone) ORDER BY id;
CREATE TABLE t (id UInt64, version UInt64, shop String) ENGINE = ReplacingMergeTree(version) ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, version, shop FROM feed;
INSERT INTO feed SELECT id, 1, 0, shop FROM made;
INSERT INTO feed SELECT id, 2, 1, shop FROM made WHERE id % 10 = 0;

-- case: a Collapsing source whose view multiplies by the sign
-- expect: healthy
CREATE TABLE feed (id UInt64, day Date, cents UInt32, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY id;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT day, sum(sign) AS sales, sum(cents * sign) AS total FROM feed GROUP BY day;
INSERT INTO feed SELECT id, ts, cents, 1 FROM made;
INSERT INTO feed SELECT id, ts, cents, -1 FROM made WHERE id % 10 = 0;
OPTIMIZE TABLE feed FINAL;

-- case: a Collapsing source whose view ignores the sign
-- expect: failing/surplus-rows
-- says: does not read sign
CREATE TABLE feed (id UInt64, day Date, cents UInt32, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY id;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT day, count() AS sales FROM feed GROUP BY day;
INSERT INTO feed SELECT id, ts, cents, 1 FROM made;
INSERT INTO feed SELECT id, ts, cents, -1 FROM made WHERE id % 10 = 0;

-- case: states of the older days were left empty by a new column
-- expect: failing/value-mismatch
CREATE TABLE t (day Date, sales AggregateFunction(count)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, countState() AS sales FROM src GROUP BY day;
LOAD id < 300;
ALTER TABLE t ADD COLUMN spread AggregateFunction(quantilesBFloat16(0.5, 0.9), Float64);
ALTER TABLE mv MODIFY QUERY SELECT toDate(ts) AS day, countState() AS sales, quantilesBFloat16State(0.5, 0.9)(cents / 3) AS spread FROM src GROUP BY day;
LOAD id >= 300;

-- case: a Null source parsed into rows and dead letters, beside a counter of all messages
-- expect: healthy dead=healthy counter=healthy
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = MergeTree ORDER BY ts AS SELECT ts, id FROM src WHERE buyer != 0;
CREATE MATERIALIZED VIEW dead ENGINE = MergeTree ORDER BY ts AS SELECT ts, id FROM src WHERE buyer = 0;
CREATE MATERIALIZED VIEW counter ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales, countIf(buyer != 0) AS good, countIf(buyer = 0) AS bad FROM src GROUP BY day;
HALVES;

-- case: the rows of a Null source lack what a counter with a condition has
-- expect: failing/missing-rows
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = MergeTree ORDER BY ts AS SELECT ts, id FROM src WHERE buyer != 0;
CREATE MATERIALIZED VIEW counter ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales, countIf(buyer != 0) AS good FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: a filtered view of a Null source lacks what a counter by that column has
-- expect: failing/missing-rows
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = MergeTree ORDER BY ts AS SELECT ts, id FROM src WHERE shop = 'a';
CREATE MATERIALIZED VIEW counter ENGINE = SummingMergeTree ORDER BY (day, shop) AS SELECT toDate(ts) AS day, shop, count() AS sales FROM src GROUP BY day, shop;
LOAD id != 333;
LOSE id = 333;

-- case: two views of a Null source under different filters share nothing
-- expect: unverified other=unverified
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE shop = 'a' GROUP BY day;
CREATE MATERIALIZED VIEW other ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE buyer > 3 GROUP BY day;
HALVES;

-- case: two views of a Null source share only a sum of floats
-- expect: failing/missing-rows
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, sum(cents / 7) AS total FROM src GROUP BY day;
CREATE MATERIALIZED VIEW other ENGINE = SummingMergeTree ORDER BY (hour, shop) AS SELECT toStartOfHour(ts) AS hour, shop, sum(cents / 7) AS total FROM src GROUP BY hour, shop;
LOAD id != 333;
LOSE id = 333;

-- case: two views of a Null source agree on a sum of floats and one of decimals
-- expect: healthy other=healthy
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, sum(cents / 7) AS total, sum(toDecimal64(cents, 2)) AS exact FROM src GROUP BY day;
CREATE MATERIALIZED VIEW other ENGINE = SummingMergeTree ORDER BY (hour, shop) AS SELECT toStartOfHour(ts) AS hour, shop, sum(cents / 7) AS total, sum(toDecimal64(cents, 2)) AS exact FROM src GROUP BY hour, shop;
HALVES;

-- case: a sibling of a Null source with a shorter TTL
-- expect: healthy minutes=healthy
RECENT;
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
CREATE TABLE short (minute DateTime('UTC'), sales UInt64) ENGINE = SummingMergeTree ORDER BY minute TTL minute + INTERVAL 3 DAY;
CREATE MATERIALIZED VIEW minutes TO short AS SELECT toStartOfMinute(ts) AS minute, count() AS sales FROM src GROUP BY minute;
HALVES;
OPTIMIZE TABLE short FINAL;

-- case: views of a Null source that stamp their rows with the clock
-- expect: failing/missing-rows
SOURCE Null;
CREATE MATERIALIZED VIEW mv ENGINE = MergeTree ORDER BY ts AS SELECT ts, toString(id) AS name FROM src;
CREATE MATERIALIZED VIEW counter ENGINE = SummingMergeTree ORDER BY minute AS SELECT toStartOfMinute(now()) AS minute, count() AS sales FROM src GROUP BY minute;
LOAD id % 2 = 0;
LOSE id % 2 = 1;

-- case: two views of a Null source lost a batch that a third has
-- expect: failing/missing-rows a_first=failing/missing-rows
SOURCE Null;
CREATE MATERIALIZED VIEW a_first ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
DAILY;
CREATE MATERIALIZED VIEW third ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
LOAD id != 333;
DETACH TABLE a_first SYNC;
LOSE id = 333;
ATTACH TABLE a_first;

-- case: of two negative sums on a Null source, the one nearer to zero has lost rows
-- expect: failing/missing-rows other=unverified
SOURCE Null;
CREATE TABLE t (day Date, balance Int64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, sum(-toInt64(cents)) AS balance FROM src GROUP BY day;
CREATE MATERIALIZED VIEW other ENGINE = SummingMergeTree ORDER BY (day, shop) AS SELECT toDate(ts) AS day, shop, sum(-toInt64(cents)) AS balance FROM src GROUP BY day, shop;
LOAD id != 333;
LOSE id = 333;
