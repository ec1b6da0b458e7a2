-- case: Summing keeps the first of what it does not sum
CREATE TABLE t (k UInt8, p UInt8, s String, a Int8, f Float32, d Decimal(9, 2), n Nullable(Int32), day Date, b Bool, l Array(UInt8), w Int128, u Tuple(UInt8, UInt8)) ENGINE = SummingMergeTree PARTITION BY p ORDER BY k
INSERT INTO t VALUES (1, 1, 'x', 100, 0.1, 1.5, NULL, '2020-01-01', true, [1], 1, (1, 1)), (1, 1, 'y', 100, 0.2, 1.5, 2, '2020-01-02', true, [2], 2, (2, 2))
INSERT INTO t VALUES (1, 1, 'z', 1, 0.7, 1.5, 3, '2020-01-03', false, [3], 3, (3, 3)), (1, 2, 'q', 1, 0, 0, NULL, '2020-01-03', false, [], 0, (4, 4))
INSERT INTO t VALUES (2, 1, 'zero', 0, 0, 0, NULL, '2020-01-03', false, [3], 0, (3, 3)), (3, 1, 'zero', 0, 0, 0, 0, '2020-01-03', false, [3], 0, (3, 3))
SELECT * FROM t FINAL ORDER BY k, p
OPTIMIZE TABLE t FINAL
SELECT * FROM t ORDER BY k, p
-- case: Summing with a list, and rows of zeros
CREATE TABLE t (k UInt8, a Int8, b Int8, c Int8) ENGINE = SummingMergeTree((a, b)) ORDER BY k
SYSTEM STOP MERGES t
INSERT INTO t VALUES (1, 1, 1, 1), (2, 0, 0, 5), (3, 1, 0, 1)
INSERT INTO t VALUES (1, -1, 1, 2), (3, -1, 0, 1)
SELECT * FROM t ORDER BY k, a
SELECT * FROM t FINAL ORDER BY k
SELECT k, a FROM t FINAL ORDER BY k
SELECT k, c FROM t FINAL ORDER BY k
SELECT count() FROM t FINAL
refused: OPTIMIZE TABLE t FINAL
CREATE TABLE u (k UInt8, s String) ENGINE = SummingMergeTree ORDER BY k
INSERT INTO u VALUES (1, 'a'), (1, 'b')
SELECT * FROM u
CREATE TABLE w (k UInt8, a UInt8) ENGINE = SummingMergeTree ORDER BY k % 2
INSERT INTO w VALUES (1, 1), (3, 1), (2, 0)
SELECT * FROM w ORDER BY k
refused: CREATE TABLE x (k UInt8, a UInt8) ENGINE = SummingMergeTree(k) ORDER BY k
CREATE TABLE y (k UInt8, a String, b UInt8) ENGINE = SummingMergeTree(a) ORDER BY k
INSERT INTO y VALUES (1, 'a', 1), (1, 'b', 1)
SELECT * FROM y
refused: CREATE TABLE z (k UInt8, a UInt8) ENGINE = SummingMergeTree(nope) ORDER BY k
-- case: Summing of maps, states and simple aggregates
CREATE TABLE t (k UInt8, hitsMap Nested(id UInt8, n Int16), m Map(String, UInt8), x SimpleAggregateFunction(max, UInt8), c AggregateFunction(count)) ENGINE = SummingMergeTree ORDER BY k
INSERT INTO t SELECT 1, [2, 1], [5, 5], map('a', 1), 3, countState()
INSERT INTO t SELECT 1, [2, 3], [-5, 1], map('a', 1), 2, countState()
INSERT INTO t SELECT 2, [2, 1, 1, 4], [5, 5, 1, 0], map('a', 1), 0, countState()
OPTIMIZE TABLE t FINAL
SELECT k, hitsMap.id, hitsMap.n, m, x, finalizeAggregation(c) FROM t ORDER BY k
CREATE TABLE u (k UInt8, hitsMap Nested(id String, n Int16), x SimpleAggregateFunction(max, UInt8)) ENGINE = SummingMergeTree ORDER BY k
INSERT INTO u VALUES (1, ['a'], [1], 0), (1, ['a'], [-1], 0), (2, [], [], 0), (3, [], [], 1)
SELECT * FROM u ORDER BY k
CREATE TABLE w (k UInt8, a UInt8, x SimpleAggregateFunction(max, UInt8), c AggregateFunction(count), hitsMap Nested(id String, n Int16)) ENGINE = SummingMergeTree(a) ORDER BY k
INSERT INTO w SELECT 1, 0, number, countState(), ['a'], [1] FROM numbers(3) GROUP BY number ORDER BY number
SELECT k, a, x, finalizeAggregation(c), hitsMap.n FROM w
CREATE TABLE z (k UInt8, hitsMap Nested(id String, n Int16)) ENGINE = SummingMergeTree ORDER BY k
INSERT INTO z VALUES (1, ['a'], [1]), (1, ['a'], [-1]), (2, [], [])
SELECT * FROM z ORDER BY k
CREATE TABLE y (k UInt8, a UInt8, x SimpleAggregateFunction(max, String)) ENGINE = SummingMergeTree ORDER BY k
INSERT INTO y VALUES (1, 0, 'a'), (1, 0, 'b'), (2, 0, '')
SELECT * FROM y ORDER BY k
-- case: Aggregating
CREATE TABLE t (k UInt8, plain UInt8, l SimpleAggregateFunction(anyLast, Nullable(String)), s SimpleAggregateFunction(sum, UInt64), g SimpleAggregateFunction(groupArrayArray, Array(UInt8))) ENGINE = AggregatingMergeTree ORDER BY k SETTINGS allow_dimensions_outside_sorting_key = 1
INSERT INTO t VALUES (1, 1, 'a', 0, [1]), (1, 2, 'b', 0, [2])
INSERT INTO t VALUES (1, 3, NULL, 0, [3])
SELECT * FROM t FINAL
OPTIMIZE TABLE t FINAL
SELECT * FROM t
refused: CREATE TABLE u (k UInt8, s SimpleAggregateFunction(sum, UInt8)) ENGINE = AggregatingMergeTree ORDER BY k
refused: CREATE TABLE w (k UInt8, s SimpleAggregateFunction(avg, Float64)) ENGINE = AggregatingMergeTree ORDER BY k
-- case: Replacing
CREATE TABLE t (k UInt8, p UInt8, v UInt8, gone UInt8, s String) ENGINE = ReplacingMergeTree(v, gone) PARTITION BY p ORDER BY k SETTINGS allow_experimental_replacing_merge_with_cleanup = 1
INSERT INTO t VALUES (1, 1, 2, 0, 'a'), (1, 1, 1, 0, 'b'), (2, 1, 1, 0, 'c'), (3, 1, 1, 0, 'd'), (4, 2, 1, 0, 'x')
INSERT INTO t VALUES (1, 1, 2, 0, 'e'), (2, 1, 2, 1, 'f'), (3, 2, 1, 0, 'g'), (4, 1, 1, 0, 'y')
SELECT * FROM t FINAL ORDER BY k, p
OPTIMIZE TABLE t FINAL
SELECT * FROM t ORDER BY k, p
OPTIMIZE TABLE t FINAL CLEANUP
SELECT * FROM t ORDER BY k, p
refused: INSERT INTO t VALUES (9, 1, 1, 2, 'a')
refused: CREATE TABLE u (k UInt8, v String) ENGINE = ReplacingMergeTree(v) ORDER BY k
refused: CREATE TABLE w (k Nullable(UInt8)) ENGINE = ReplacingMergeTree ORDER BY k
CREATE TABLE x (k UInt8) ENGINE = ReplacingMergeTree
CREATE TABLE y (k UInt8) ENGINE = ReplacingMergeTree ORDER BY tuple()
CREATE TABLE y2 (k UInt8) ENGINE = MergeTree
CREATE TABLE y3 (k UInt8)
refused: CREATE TABLE y4 (k UInt8, j UInt8) ENGINE = MergeTree PRIMARY KEY j ORDER BY (k, j)
-- case: Collapsing
CREATE TABLE t (k UInt8, s String, sign Int8) ENGINE = CollapsingMergeTree(sign) ORDER BY k
SYSTEM STOP MERGES t
INSERT INTO t VALUES (1, 'a', 1), (1, 'b', -1), (2, 'c', -1), (2, 'd', 1), (3, 'e', 1), (3, 'f', 1), (4, 'g', -1), (4, 'h', -1), (5, 'i', 1)
SELECT * FROM t ORDER BY s
INSERT INTO t VALUES (5, 'j', -1), (5, 'k', 1), (3, 'l', -1)
SELECT * FROM t FINAL ORDER BY s
SYSTEM START MERGES t
OPTIMIZE TABLE t FINAL
SELECT * FROM t ORDER BY s
refused: INSERT INTO t VALUES (1, 'a', 0)
-- case: VersionedCollapsing
CREATE TABLE t (k UInt8, s String, sign Int8, v UInt8) ENGINE = VersionedCollapsingMergeTree(sign, v) ORDER BY k
SYSTEM STOP MERGES t
INSERT INTO t VALUES (1, 'a', -1, 1), (1, 'b', 1, 2), (2, 'c', 1, 1), (2, 'd', 1, 1), (3, 'x', -1, 1)
INSERT INTO t VALUES (1, 'e', 1, 1), (2, 'f', -1, 1)
SELECT * FROM t FINAL ORDER BY s
SYSTEM START MERGES t
OPTIMIZE TABLE t FINAL
SELECT * FROM t ORDER BY s
-- case: TTL
CREATE TABLE t (d Date, n UInt8, x UInt8 DEFAULT 7 TTL d + INTERVAL 1 DAY) ENGINE = MergeTree ORDER BY n TTL d + INTERVAL 10 DAY, d + INTERVAL 2 DAY DELETE WHERE n = 3
SYSTEM STOP MERGES t
INSERT INTO t VALUES (today() - 20, 1, 1), (today() - 5, 2, 1), (today() - 5, 3, 1), (today(), 4, 1), (0, 5, 1)
SELECT n, x FROM t ORDER BY n
SYSTEM START MERGES t
OPTIMIZE TABLE t FINAL
SELECT n, x FROM t ORDER BY n
ALTER TABLE t MODIFY TTL d + INTERVAL 3 DAY SETTINGS mutations_sync = 1
SELECT n, x FROM t ORDER BY n
CREATE TABLE u (d Date, n UInt8) ENGINE = MergeTree ORDER BY n TTL d + INTERVAL 1 DAY SETTINGS ttl_only_drop_parts = 1
INSERT INTO u VALUES (today() - 5, 1), (today(), 2)
OPTIMIZE TABLE u FINAL
SELECT n FROM u ORDER BY n
CREATE TABLE g (d Date, k UInt8, j UInt8, n UInt64, s String) ENGINE = MergeTree ORDER BY (k, j) TTL d + INTERVAL 1 DAY GROUP BY k SET n = sum(n)
INSERT INTO g VALUES (today() - 5, 1, 1, 1, 'a'), (today() - 5, 1, 2, 2, 'b'), (today(), 1, 3, 4, 'c'), (today() - 5, 2, 1, 8, 'd')
OPTIMIZE TABLE g FINAL
SELECT k, j, n, s FROM g ORDER BY k, j
-- case: columns added to a table that has rows
CREATE TABLE t (k UInt8, n UInt8, m UInt8 MATERIALIZED n + 1) ENGINE = MergeTree ORDER BY k
INSERT INTO t VALUES (1, 1)
ALTER TABLE t ADD COLUMN d UInt8 DEFAULT n * 10
ALTER TABLE t UPDATE n = 2 WHERE 1 SETTINGS mutations_sync = 1
SELECT *, m FROM t
ALTER TABLE t ADD COLUMN e UInt8 DEFAULT 1
ALTER TABLE t MODIFY COLUMN e DEFAULT 2
SELECT * FROM t
refused: ALTER TABLE t UPDATE k = 2 WHERE 1
refused: ALTER TABLE t UPDATE m = 2 WHERE 1
refused: ALTER TABLE t DROP COLUMN n
ALTER TABLE t RENAME COLUMN n TO n2
refused: ALTER TABLE t RENAME COLUMN k TO k2
refused: ALTER TABLE t MODIFY COLUMN k UInt16
ALTER TABLE t MODIFY COLUMN d String
DESCRIBE t
ALTER TABLE t ADD COLUMN j UInt8, MODIFY ORDER BY (k, j)
refused: ALTER TABLE t MODIFY ORDER BY (k, j, e)
DELETE FROM t WHERE k = 1
SELECT count() FROM t
-- case: sets of uniq under keys with one row and with several
CREATE TABLE t (k UInt8, u AggregateFunction(uniq, UInt64), unset AggregateFunction(uniq, UInt8)) ENGINE = AggregatingMergeTree ORDER BY k
INSERT INTO t (k, u) SELECT [0, 0, 1, 2, 2, 2, 3, 4, 4][number % 9 + 1], uniqState(toUInt64(number % 600)) FROM numbers(1000) GROUP BY number % 9
SELECT k, finalizeAggregation(u), finalizeAggregation(unset) FROM t ORDER BY k
INSERT INTO t (k, u) SELECT number % 3 + 3 AS k, uniqState(number) FROM numbers(2000) GROUP BY k
SELECT k, finalizeAggregation(u), finalizeAggregation(unset) FROM t FINAL ORDER BY k
