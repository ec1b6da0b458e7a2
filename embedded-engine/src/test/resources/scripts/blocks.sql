-- case: the blocks that a view sees of INSERT SELECT
CREATE TABLE s (n UInt64) ENGINE = MergeTree PARTITION BY n % 2 ORDER BY n
CREATE TABLE t (c UInt64, m UInt64) ENGINE = MergeTree ORDER BY m
CREATE MATERIALIZED VIEW v TO t AS SELECT count() AS c, min(n) AS m FROM s
INSERT INTO s SELECT number FROM numbers(2500000)
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO s SELECT number FROM numbers(3500000) WHERE number % 2 = 0
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO s SELECT number FROM numbers(10) SETTINGS max_block_size = 3
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO s SELECT number FROM numbers(10) SETTINGS max_block_size = 3, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO s SELECT number FROM numbers(10) SETTINGS max_block_size = 2, min_insert_block_size_rows = 3
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO s SELECT number FROM numbers(10) SETTINGS min_insert_block_size_rows = 3
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO s SELECT number FROM numbers(10) SETTINGS max_insert_block_size = 3
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO s SETTINGS max_insert_block_size = 2 VALUES (1), (2), (3)
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO s SETTINGS max_insert_block_size = 2, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0 VALUES (1), (2), (3)
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO s SELECT number FROM numbers(3) UNION ALL SELECT 7
INSERT INTO s SELECT number FROM numbers(0)
SELECT * FROM t ORDER BY m, c
-- case: blocks of Null and Memory sources
CREATE TABLE s (n UInt64) ENGINE = Null
CREATE TABLE m (n UInt64) ENGINE = Memory
CREATE TABLE t (c UInt64, m UInt64) ENGINE = MergeTree ORDER BY m
CREATE MATERIALIZED VIEW v TO t AS SELECT count() AS c, min(n) AS m FROM s
CREATE MATERIALIZED VIEW w TO t AS SELECT count() AS c, min(n) AS m FROM m
INSERT INTO s SELECT number FROM numbers(1500000)
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO m SELECT number FROM numbers(150000)
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
INSERT INTO m SELECT number FROM numbers(3) UNION ALL SELECT 7
SELECT * FROM t ORDER BY m, c
-- case: a second level sees the first level's output of several blocks
CREATE TABLE s (n UInt64) ENGINE = MergeTree ORDER BY n
CREATE TABLE t (c UInt64) ENGINE = MergeTree ORDER BY c
CREATE TABLE u (c UInt64) ENGINE = MergeTree ORDER BY c
CREATE MATERIALIZED VIEW v TO t AS SELECT count() AS c FROM s
CREATE MATERIALIZED VIEW v2 TO t AS SELECT n AS c FROM s WHERE n < 100000
CREATE MATERIALIZED VIEW w TO u AS SELECT count() AS c FROM t
INSERT INTO s SELECT number FROM numbers(2500000)
SELECT * FROM u ORDER BY c
-- case: a view sees rows in the order of the insert, before the source folds them
CREATE TABLE s (k UInt8, n UInt8) ENGINE = ReplacingMergeTree ORDER BY k
CREATE TABLE t (a Array(UInt8)) ENGINE = Memory
CREATE MATERIALIZED VIEW v TO t AS SELECT groupArray(n) AS a FROM s
INSERT INTO s VALUES (2, 1), (1, 2), (2, 3), (0, 4)
SELECT * FROM t
SELECT * FROM s
-- case: a repeated block is dropped by a source that remembers blocks
CREATE TABLE s (n UInt8) ENGINE = MergeTree ORDER BY n SETTINGS non_replicated_deduplication_window = 10
CREATE TABLE t (n UInt8) ENGINE = MergeTree ORDER BY n
CREATE TABLE u (n UInt8) ENGINE = MergeTree ORDER BY n SETTINGS non_replicated_deduplication_window = 10
CREATE MATERIALIZED VIEW v TO t AS SELECT n FROM s
CREATE MATERIALIZED VIEW w TO u AS SELECT 1 AS n FROM s LIMIT 1
INSERT INTO s VALUES (1), (2)
INSERT INTO s VALUES (1), (2)
SELECT (SELECT count() FROM s), (SELECT count() FROM t), (SELECT count() FROM u) FORMAT TSV
INSERT INTO s VALUES (2), (1)
SELECT (SELECT count() FROM s), (SELECT count() FROM t), (SELECT count() FROM u) FORMAT TSV
INSERT INTO s SELECT number FROM numbers(3)
INSERT INTO s SELECT number FROM numbers(3)
SELECT (SELECT count() FROM s), (SELECT count() FROM t), (SELECT count() FROM u) FORMAT TSV
INSERT INTO s SETTINGS insert_deduplication_token = 'a' VALUES (7)
INSERT INTO s SETTINGS insert_deduplication_token = 'a' VALUES (8)
SELECT (SELECT count() FROM s), (SELECT count() FROM t), (SELECT count() FROM u) FORMAT TSV
INSERT INTO s SETTINGS insert_deduplicate = 0 VALUES (1), (2)
SELECT (SELECT count() FROM s), (SELECT count() FROM t), (SELECT count() FROM u) FORMAT TSV
INSERT INTO s SETTINGS deduplicate_blocks_in_dependent_materialized_views = 0 VALUES (1), (2)
SELECT (SELECT count() FROM s), (SELECT count() FROM t), (SELECT count() FROM u) FORMAT TSV
-- case: pieces pass through the only view of a Null table in the same blocks
CREATE TABLE s (n UInt64) ENGINE = Null
CREATE TABLE t (c UInt64, m UInt64) ENGINE = MergeTree ORDER BY m
CREATE MATERIALIZED VIEW v TO t AS SELECT count() AS c, min(n) AS m FROM s
INSERT INTO s SELECT number FROM numbers(10) SETTINGS max_block_size = ${2 | 3 | 5}, min_insert_block_size_rows = ${0 | 3 | 4}, min_insert_block_size_bytes = 0
INSERT INTO s SELECT number FROM numbers(3500000) WHERE number % 2 = 0
INSERT INTO s SELECT number FROM numbers(0)
INSERT INTO s SETTINGS max_insert_block_size = 2, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0 VALUES (1), (2), (3)
SELECT * FROM t ORDER BY m, c
TRUNCATE TABLE t
ALTER TABLE v MODIFY QUERY SELECT 1 AS c, n AS m FROM s LIMIT 1
INSERT INTO s SELECT number FROM numbers(20) SETTINGS max_block_size = 2, min_insert_block_size_rows = 6
SELECT * FROM t ORDER BY m, c
-- case: a view that reads the block of a Null table twice
CREATE TABLE s (n UInt64) ENGINE = Null
CREATE TABLE t (c UInt64, m UInt64) ENGINE = MergeTree ORDER BY m
CREATE MATERIALIZED VIEW v TO t AS SELECT count() AS c, n % 3 AS m FROM s GROUP BY m WITH ROLLUP
INSERT INTO s SELECT number FROM numbers(20)
ALTER TABLE v MODIFY QUERY SELECT count() AS c, max(n) AS m FROM s WHERE n IN (SELECT n + 5 FROM s)
INSERT INTO s SELECT number FROM numbers(20)
ALTER TABLE v MODIFY QUERY SELECT count() AS c, max(b.n) AS m FROM s AS a JOIN s AS b ON a.n = 2 * b.n
INSERT INTO s SELECT number FROM numbers(20)
SELECT * FROM t ORDER BY m, c
-- case: an insert into a Null table that fails midway is not the view's error
CREATE TABLE s (n UInt64) ENGINE = Null
CREATE TABLE t (c UInt64) ENGINE = MergeTree ORDER BY c
CREATE MATERIALIZED VIEW v TO t AS SELECT sum(intDiv(100, n)) AS c FROM s
refused: INSERT INTO s SELECT ${1 | 0} * intDiv(100, 7 - number) FROM numbers(10) SETTINGS max_block_size = 2, materialized_views_ignore_errors = ${0 | 1}
refused: INSERT INTO s SELECT number FROM numbers(10) SETTINGS max_block_size = 2
INSERT INTO s SELECT number FROM numbers(10) SETTINGS max_block_size = 2, materialized_views_ignore_errors = 1
SELECT * FROM t
