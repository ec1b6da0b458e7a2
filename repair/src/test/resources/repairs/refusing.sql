-- case: a query that throws on a row
-- mends: none
-- says: view-errors
CREATE TABLE t (id UInt64, share UInt32) ENGINE = MergeTree ORDER BY id;
FAULT CREATE MATERIALIZED VIEW mv TO t AS SELECT id, intDiv(cents, id - 555) AS share FROM src;
FAULT LOAD id < 500;
FAULT LOSE id >= 500;

-- case: a sum over a Replacing source
-- mends: none
CREATE TABLE src (id UInt64, ts DateTime('UTC'), shop String, buyer UInt32, cents UInt32, delta Float64) ENGINE = ReplacingMergeTree ORDER BY (ts, id);
DAILY;
LOAD 1;
FAULT LOAD id < 50;

-- case: looked-up keys that a replacement would lose
-- mends: none
-- says: the stored values of plan cannot be computed again
CREATE TABLE plans (buyer UInt32, plan String) ENGINE = Join(ANY, LEFT, buyer);
INSERT INTO plans VALUES (1, 'free'), (2, 'paid');
CREATE TABLE t (day Date, plan String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, plan);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, joinGet('$db.plans', 'plan', buyer) AS plan, count() AS sales FROM src GROUP BY day, plan;
LOAD 1;
FAULT INSERT INTO t VALUES ('2026-03-04', 'free', 5);

-- case: a lower target that is right, below one that has lost rows
-- mends: none
-- says: further up: repair
CREATE TABLE u (day Date, shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop);
CREATE MATERIALIZED VIEW u_mv TO u AS SELECT toDate(ts) AS day, shop, count() AS sales FROM src GROUP BY day, shop;
CREATE TABLE t (month Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toStartOfMonth(day) AS month, sum(sales) AS sales FROM u GROUP BY month;
LOAD 1;
FAULT ALTER TABLE u UPDATE sales = sales - 1 WHERE day = '2026-03-04' SETTINGS mutations_sync = 2;

-- case: a target without parts that a view reads
-- mends: none
-- says: which a Memory table does not have
CREATE TABLE t (id UInt64) ENGINE = Memory;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id FROM src;
CREATE TABLE m (id UInt64) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW m_mv TO m AS SELECT id FROM t;
LOAD id < 900;
LOSE id >= 900;

-- case: a short key whose looked-up values have moved
-- mends: none
-- says: the stored values of town cannot be computed again
CREATE TABLE towns (shop String, town String) ENGINE = Join(ANY, LEFT, shop);
INSERT INTO towns VALUES ('a', 'x'), ('b', 'y');
CREATE TABLE t (day Date, town String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, town);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, joinGet('$db.towns', 'town', toString(shop)) AS town, count() AS sales FROM src GROUP BY day, town;
LOAD id != 333;
LOSE id = 333;
INSERT INTO towns VALUES ('c', 'y');

-- case: a lower target still has the prices of rows that the upper one has lost
-- mends: none
-- says: with values that cannot be computed again
CREATE TABLE prices (shop String, price UInt64) ENGINE = Join(ANY, LEFT, shop) SETTINGS join_any_take_last_row = 1;
INSERT INTO prices VALUES ('a', 1);
CREATE TABLE t (day Date, id UInt64, price UInt64) ENGINE = MergeTree ORDER BY (day, id);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, id, joinGet('$db.prices', 'price', toString(shop)) AS price FROM src;
CREATE TABLE m (month Date, total UInt64) ENGINE = SummingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW m_mv TO m AS SELECT toStartOfMonth(day) AS month, sum(price) AS total FROM t GROUP BY month;
LOAD id < 400;
INSERT INTO prices VALUES ('a', 9);
FAULT ALTER TABLE t DELETE WHERE day = '2026-03-02' SETTINGS mutations_sync = 2;

-- case: a lower target with a gap, below one with a surplus in the same month
-- mends: none
-- says: further up explains: repair
CREATE TABLE u (day Date, shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop);
CREATE MATERIALIZED VIEW u_mv TO u AS SELECT toDate(ts) AS day, shop, count() AS sales FROM src GROUP BY day, shop;
CREATE TABLE t (month Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toStartOfMonth(day) AS month, sum(sales) AS sales FROM u GROUP BY month;
LOAD id != 333;
LOSE id = 333;
FAULT ALTER TABLE u UPDATE sales = 2 * sales WHERE day = '2026-03-02' SETTINGS mutations_sync = 2;

-- case: a surplus against another view's copy of a Null source
-- mends: none
-- says: only another view's copy of the rows
CREATE TABLE src (id UInt64, ts DateTime('UTC'), shop String, buyer UInt32, cents UInt32, delta Float64) ENGINE = Null;
CREATE TABLE u AS src ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW u_mv TO u AS SELECT * FROM src;
DAILY;
LOAD 1;
FAULT INSERT INTO t (day, shop, sales) VALUES ('2026-03-04', 'a', 5);

-- case: a whole copy of a Replacing source that holds rows twice
-- mends: none
-- says: rightly keeps rows that its source has replaced
CREATE TABLE src (id UInt64, ts DateTime('UTC'), shop String, buyer UInt32, cents UInt32, delta Float64) ENGINE = ReplacingMergeTree ORDER BY (ts, id);
CREATE TABLE t AS src ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv TO t AS SELECT * FROM src;
LOAD 1;
FAULT LOAD id < 50;
