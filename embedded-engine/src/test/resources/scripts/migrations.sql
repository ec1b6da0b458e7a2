-- case: statements about indexes, projections and caches change no rows
CREATE TABLE t (n UInt8, s String) ENGINE = MergeTree ORDER BY n
INSERT INTO t VALUES (1, 'a')
CREATE INDEX IF NOT EXISTS by_s ON t (s) TYPE bloom_filter GRANULARITY 1
ALTER TABLE t MATERIALIZE INDEX by_s SETTINGS mutations_sync = 2, alter_sync = 2
DROP INDEX IF EXISTS by_s ON t
ALTER TABLE t ADD PROJECTION p (SELECT s, count() GROUP BY s), MODIFY COMMENT 'x'
ALTER TABLE t MODIFY COLUMN s ${MODIFY SETTING max_compress_block_size = 8192 | RESET SETTING max_compress_block_size}
ALTER DATABASE $database MODIFY COMMENT 'x'
SYSTEM ${DROP MARK CACHE | STOP FETCHES t | STOP MOVES t | RELOAD FUNCTIONS}
SET enable_json_type = 1, enable_full_text_index = true, max_threads = DEFAULT, http_max_fields = 2000, transform_null_in = 0
SELECT * FROM t
TRUNCATE t
SELECT * FROM t

-- case: RENAME IF EXISTS
CREATE TABLE a (n UInt8) ENGINE = Memory
RENAME TABLE IF EXISTS none TO b
RENAME TABLE IF EXISTS a TO b, IF EXISTS a TO c
SHOW TABLES
SET create_if_not_exists = 1
CREATE TABLE b (s String) ENGINE = Memory
DESCRIBE b

-- case: RENAME DATABASE
CREATE DATABASE $database_a
CREATE TABLE $database_a.${s | t} (n UInt8) ENGINE = MergeTree ORDER BY n
CREATE TABLE ${s | t} (n UInt8) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW $database_a.within TO $database_a.t AS SELECT n FROM $database_a.s
CREATE MATERIALIZED VIEW $database_a.own ENGINE = Memory AS SELECT n FROM s
CREATE MATERIALIZED VIEW outside TO t AS SELECT n FROM $database_a.s
INSERT INTO ${$database_a.s | s} VALUES (1)
RENAME DATABASE $database_a TO $database_b
either: INSERT INTO ${$database_b.s | s} VALUES (2)
either: SELECT * FROM ${$database_b.s | $database_b.t | $database_b.own | $database_b.within | t} ORDER BY n
refused: ${SELECT * FROM $database_a.s | RENAME DATABASE $database_a TO x | RENAME DATABASE $database_b TO $database}
DROP DATABASE $database_b

-- case: keys as arguments of the engine
refused: CREATE TABLE t (day Date, k UInt8, n UInt8) ENGINE = MergeTree(day, k, 8192)
SET allow_deprecated_syntax_for_merge_tree = 1
CREATE TABLE t (day Date, k UInt8, n UInt8, m UInt8) ENGINE = SummingMergeTree(day, k, 8192, n)
CREATE MATERIALIZED VIEW mv ENGINE = ReplacingMergeTree(day, intHash32(k), (k, intHash32(k)), 8192) AS SELECT day, k, n FROM t
INSERT INTO t VALUES ('2024-01-01', 1, 1, 1), ('2024-01-09', 1, 2, 1), ('2024-02-01', 1, 4, 1)
SELECT *, _partition_id FROM ${t | mv} ORDER BY ALL

-- case: query parameters
refused: SELECT {n:UInt8}
SET param_n = 3, param_name = 'it\'s\\ta', param_list = '[1, 2]', param_table = 'events', param_day = '2024-05-06', param_none = '\\N'
SELECT {n:UInt8} AS n, toTypeName(n), {name:String}, {list:Array(UInt8)}, {day:Date} + 1, {none:Nullable(UInt8)}
SELECT {n:UInt8}, {name:String}, {n:Int64} FORMAT TSVWithNames
refused: SELECT {name:UInt8}
CREATE TABLE {table:Identifier} (n UInt8) ENGINE = Memory
CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT n + {n:UInt8} AS m FROM {table:Identifier}
INSERT INTO events VALUES (1), ({n:UInt8})
SELECT * FROM mv
CREATE VIEW above AS SELECT n FROM events WHERE n > {least:UInt8}
SELECT * FROM above(least = ${0 | 1 + 1})
refused: SELECT * FROM above(other = 1)

-- case: an ordinary view that the engine cannot run is declined only when it is read
CREATE VIEW v AS SELECT name FROM system.tables
CREATE TABLE t (n UInt8) ENGINE = Memory
SHOW TABLES
unsupported: SELECT count() > 0 FROM v
RENAME TABLE v TO w
CREATE OR REPLACE VIEW w AS SELECT 1
SELECT * FROM w

-- case: settings that the engine follows
SELECT splitByChar(',', 'a,b,c', 2), splitByString('', 'abc', 2) SETTINGS splitby_max_substrings_includes_remaining_string = ${0 | 1}
CREATE TABLE s (k UInt8, line String) ENGINE = ReplacingMergeTree ORDER BY k
CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT splitByChar('=', line, 2) AS pair FROM s SETTINGS splitby_max_substrings_includes_remaining_string = 1
INSERT INTO s VALUES ${(1, 'a=b=c') | (1, 'd')}
SELECT * FROM mv ORDER BY ALL
SELECT * FROM s SETTINGS final = 1
SET join_use_nulls = 1
SELECT number, k FROM numbers(2) AS n LEFT JOIN (SELECT DISTINCT k FROM s) AS r ON k = number ORDER BY number

-- case: an empty sorting key combines nothing
CREATE TABLE states (total AggregateFunction(sum, UInt64)) ENGINE = AggregatingMergeTree ORDER BY tuple()
CREATE TABLE sums (total UInt64) ENGINE = SummingMergeTree ORDER BY tuple()
INSERT INTO states SELECT sumState(number) FROM numbers(${6 | 3}) GROUP BY number % 3
INSERT INTO sums SELECT number FROM numbers(${4 | 2})
SELECT ${finalizeAggregation(total) FROM states | total FROM sums}${ |  FINAL} ORDER BY ALL
OPTIMIZE TABLE ${states | sums} FINAL
SELECT ${finalizeAggregation(total) FROM states | total FROM sums} ORDER BY ALL

-- case: the size of inserted blocks
CREATE TABLE s (n UInt16) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT min(n) AS first, count() AS rows, (SELECT max(n) FROM s) AS last FROM s
INSERT INTO s SETTINGS max_insert_block_size_rows = 2, min_insert_block_size_rows = 3 VALUES (1), (2), (3), (4), (5)
INSERT INTO s SELECT number + 10 FROM numbers(200) SETTINGS min_insert_block_size_rows = 150, max_insert_block_size = 150, max_block_size = 10
INSERT INTO s SELECT number + 300 FROM numbers(200) SETTINGS min_insert_block_size_rows = 150, max_insert_block_size = 150
INSERT INTO s SELECT number + 600 FROM numbers(5) SETTINGS max_block_size = 2, min_insert_block_size_bytes = 1
INSERT INTO s SELECT number + 700 FROM numbers(5) SETTINGS max_insert_block_size = 2, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0
INSERT INTO s SELECT * FROM values('n UInt16', 800, 801) SETTINGS max_block_size = 1, min_insert_block_size_rows = 1000, min_insert_block_size_bytes = 100000
INSERT INTO s SELECT number + 900 FROM numbers(20) SETTINGS min_insert_block_size_rows = 8, max_insert_block_size = 8, max_block_size = 3
SELECT * FROM mv ORDER BY ALL
unsupported: INSERT INTO s SELECT number FROM numbers(50) SETTINGS max_block_size = 2, min_insert_block_size_bytes = 20
unsupported: INSERT INTO s SELECT n FROM s SETTINGS min_insert_block_size_rows = 2

-- case: dropping a column that a view reads
CREATE TABLE s (k UInt8, a UInt8, b UInt8, c UInt8) ENGINE = MergeTree ORDER BY k
CREATE MATERIALIZED VIEW named ENGINE = Memory AS SELECT k FROM s WHERE a > 0
CREATE MATERIALIZED VIEW inner ENGINE = Memory AS SELECT k FROM (SELECT k, b FROM s)
either: ALTER TABLE s DROP COLUMN ${a | b | c}
CREATE TABLE ${m (k UInt8, a UInt8) ENGINE = Memory | n (k UInt8, a UInt8) ENGINE = Null}
CREATE MATERIALIZED VIEW ${of_m ENGINE = Memory AS SELECT k, a FROM m | of_n ENGINE = Memory AS SELECT k, a FROM n}
either: ALTER TABLE ${m | n} DROP COLUMN a
CREATE TABLE all (k UInt8, a UInt8) ENGINE = MergeTree ORDER BY k
CREATE MATERIALIZED VIEW of_all ENGINE = Memory AS SELECT * FROM all
either: ALTER TABLE all DROP COLUMN a

-- case: the settings of a SELECT reach the views that it reads
CREATE TABLE t (p UInt8, k UInt8, n UInt8) ENGINE = ReplacingMergeTree(n) PARTITION BY p ORDER BY k
INSERT INTO t VALUES ${(1, 1, 1), (2, 1, 2) | (1, 1, 3)}
CREATE VIEW merged AS SELECT * FROM t FINAL
CREATE VIEW plain AS SELECT * FROM t
SELECT * FROM ${t FINAL | merged} ORDER BY ALL SETTINGS do_not_merge_across_partitions_select_final = ${0 | 1}
SELECT * FROM plain ORDER BY ALL SETTINGS final = 1
SET session_timezone = 'UTC'
unsupported: SELECT 1 SETTINGS session_timezone = 'Asia/Tokyo'

-- case: grouping by the alias of untuple
CREATE TABLE s (tags Map(String, UInt8)) ENGINE = Null
CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT tag.keys AS name, tag.values AS value, rows
    FROM (SELECT untuple(arrayJoin(tags)) AS tag, count() AS rows FROM s GROUP BY tag)
INSERT INTO s VALUES ({'a': 1, 'b': 2}), ({'a': 1})
SELECT * FROM mv ORDER BY ALL
ALTER TABLE mv MODIFY COLUMN name COMMENT 'x'
DROP TABLE IF EXISTS `.inner.none`

-- case: an output that its target cannot take is refused at once
CREATE TABLE s (n UInt8) ENGINE = MergeTree ORDER BY n
ALTER TABLE s ADD COLUMN m UInt8
ALTER TABLE s ${ADD STATISTICS n, m TYPE uniq | DROP STATISTICS n, m}
CREATE TABLE t (total AggregateFunction(sum, Int32), list Array(UInt8)) ENGINE = Memory
refused: CREATE MATERIALIZED VIEW mv TO t AS SELECT ${sumState(n) AS total | n AS list} FROM s
CREATE MATERIALIZED VIEW mv TO t AS SELECT sumState(toInt32(n)) AS total FROM s
