-- case: a Buffer table
CREATE TABLE t (n UInt8, s String DEFAULT 'none') ENGINE = MergeTree ORDER BY n
CREATE TABLE b (n UInt8, own UInt8 DEFAULT 5) ENGINE = Buffer(currentDatabase(), t, 1, 10000, 10000, 100, 4, 1000000, 1000000)
CREATE MATERIALIZED VIEW above ENGINE = Memory AS SELECT min(n) AS first, count() AS rows FROM b
CREATE MATERIALIZED VIEW below ENGINE = Memory AS SELECT min(n) AS first, count() AS rows FROM t
INSERT INTO b (n) VALUES ${(1), (2) | (3)}
SELECT * FROM ${t | b | above | below} ORDER BY ALL
INSERT INTO b (n) VALUES (4), (5)
SELECT * FROM ${t | above | below} ORDER BY ALL
INSERT INTO b (n) SELECT number + 10 FROM numbers(5)
SELECT * FROM ${t | below} ORDER BY ALL
SELECT n FROM b ORDER BY n
OPTIMIZE TABLE b
SELECT * FROM below ORDER BY ALL
INSERT INTO b (n) VALUES (20)
DROP TABLE b
SELECT * FROM t ORDER BY n

-- case: a view writes to a Buffer table
CREATE TABLE s (n UInt8) ENGINE = Null
CREATE TABLE t (n UInt8, c UInt64) ENGINE = SummingMergeTree ORDER BY n
CREATE TABLE b AS t ENGINE = Buffer($database, 't', 1, 10000, 10000, 100, 100, 1000000, 1000000)
CREATE MATERIALIZED VIEW mv TO b AS SELECT n, count() AS c FROM s GROUP BY n
INSERT INTO s VALUES ${(1), (1) | (1)}
SELECT * FROM ${t | b | mv} ORDER BY ALL
ALTER TABLE b ADD COLUMN x UInt8
SELECT * FROM t

-- case: a Merge table
CREATE TABLE log_a (n UInt8, s String) ENGINE = ReplacingMergeTree ORDER BY n
CREATE TABLE log_b (n UInt8, extra UInt8) ENGINE = Memory
INSERT INTO log_a VALUES ${(1, 'old') | (1, 'new')}
INSERT INTO log_b VALUES (2, 7)
CREATE TABLE log_all (n UInt16, s String) ENGINE = Merge(REGEXP('^$database$'), '^log_')
SELECT *, _table FROM log_all ORDER BY ALL LIMIT 1 BY ALL
CREATE TABLE one ENGINE = Merge($database, '^log_a$')
SELECT * FROM one FINAL
SELECT * FROM log_all${ |  FINAL} ORDER BY ALL
CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT n FROM log_all
INSERT INTO log_b VALUES (3, 8)
SELECT count() FROM ${mv | log_all}
refused: INSERT INTO log_all VALUES (1, '')

-- case: the names of parts
CREATE TABLE t (p UInt8, n UInt8) ENGINE = MergeTree PARTITION BY p ORDER BY n
SYSTEM STOP MERGES t
INSERT INTO t VALUES ${(2, 1), (1, 2) | (1, 3)}
SELECT _part, _partition_id, _table, toTypeName(_part), * FROM t ORDER BY n
SYSTEM START MERGES t
OPTIMIZE TABLE t FINAL
SELECT _part, count() FROM t GROUP BY _part ORDER BY _part
ALTER TABLE t DELETE WHERE n = 1 SETTINGS mutations_sync = 2
unsupported: SELECT _part FROM t
CREATE TABLE r (n UInt8) ENGINE = ReplacingMergeTree ORDER BY n
INSERT INTO r VALUES (1)
SELECT _part FROM r
CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT _part AS part FROM r
refused: INSERT INTO r VALUES (2)
