-- case: a Distributed table is its local table
CREATE TABLE t (k UInt8, n UInt8 DEFAULT 1 TTL toDate('2100-01-01') + k, m UInt8 MATERIALIZED n + 1, a UInt8 ALIAS n + 2) ENGINE = ReplacingMergeTree ORDER BY k
CREATE TABLE d AS t ENGINE = Distributed(one, currentDatabase(), t, rand())
CREATE TABLE bare ENGINE = Distributed('one', '$database', 't')
CREATE TABLE narrow (k UInt8, n UInt8 DEFAULT 9) ENGINE = Distributed(one, $database, t, k)
CREATE MATERIALIZED VIEW above ENGINE = Memory AS SELECT k, m FROM d
CREATE MATERIALIZED VIEW below ENGINE = Memory AS SELECT k, m FROM t
INSERT INTO ${d | narrow | t} (k) VALUES (1)
INSERT INTO bare VALUES (2, 2)
SELECT * FROM ${above | below} ORDER BY ALL
SELECT *, m, a FROM ${d | bare | t} FINAL ORDER BY ALL
ALTER TABLE d ADD COLUMN x UInt8 CODEC(ZSTD(1))
refused: ${INSERT INTO d (k) VALUES (3) | SELECT x FROM d | ALTER TABLE d DELETE WHERE 1 | OPTIMIZE TABLE d}
ALTER TABLE t ADD COLUMN x UInt8
INSERT INTO d (k, x) VALUES (3, 3)
TRUNCATE TABLE d
SELECT k, x FROM d FINAL ORDER BY k
SYSTEM FLUSH DISTRIBUTED d

-- case: a view writes to a Distributed table that was made before its local one
CREATE TABLE s (k UInt8) ENGINE = Null
CREATE TABLE d (k UInt8, rows UInt64) ENGINE = Distributed(one, currentDatabase(), t)
CREATE MATERIALIZED VIEW mv TO d AS SELECT k, count() AS rows FROM s GROUP BY k
refused: INSERT INTO s VALUES (1)
CREATE TABLE t (k UInt8, rows UInt64) ENGINE = SummingMergeTree ORDER BY k
INSERT INTO s VALUES ${(1), (1), (2) | (1)}
SELECT k, sum(rows) FROM ${mv | d | t} GROUP BY k ORDER BY k
