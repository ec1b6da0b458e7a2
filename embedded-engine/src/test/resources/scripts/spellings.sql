-- case: other spellings of a schema
create table `my table` ("a b" Int32 not null, `c.d` text default 'x', e Decimal(10,2) codec(ZSTD), f Enum('a','b'), g boolean, h Nullable(DateTime64), `index` UInt8, `key` UInt8, `values` UInt8) engine MergeTree order by ("a b") settings index_granularity=8192
create table target ("a b" Int64, total Decimal(38, 2), cnt UInt32) engine=SummingMergeTree(total) primary key `a b`
create materialized view if not exists mv to target as select t."a b", SUM(e) total, COUNT(1) cnt from `my table` t where not g and f in ('a') group by 1
insert into `my table` (`a b`, e, f) values (1, 1.25, 'a'), (1, 2, 'a') , (2, 0, 'a')
insert into `my table` values (1, 'y', 3, 1, false, null, 1, 2, 3);
optimize table target final settings optimize_throw_if_noop = 0
select * from target order by 1
SELECT * FROM `my table` ORDER BY e
alter table `my table` add column if not exists z UInt8 default 3 codec(LZ4) after e, modify comment 'c'
alter table `my table` modify setting merge_with_ttl_timeout = 3600
alter table `my table` modify column z codec(ZSTD)
alter table `my table` modify column z remove codec
alter table `my table` add projection p (select * order by e)
alter table `my table` materialize projection p settings mutations_sync = 2
alter table `my table` drop projection p
alter table mv modify comment 'x'
alter table mv modify sql security definer definer = current_user
delete from `my table` where e = 0 settings lightweight_deletes_sync = 2
SELECT count() FROM `my table`
system stop ttl merges target
system start ttl merges target
system flush logs
truncate table target sync
-- case: settings that writers use
CREATE TABLE s (n UInt64) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW v ENGINE = MergeTree ORDER BY c AS SELECT count() AS c FROM s
INSERT INTO s SETTINGS async_insert = 1, wait_for_async_insert = 1, async_insert_busy_timeout_ms = 10 VALUES (1), (2)
INSERT INTO s SETTINGS parallel_view_processing = 1, max_insert_threads = 1, insert_quorum = 0 VALUES (3)
INSERT INTO s SETTINGS optimize_on_insert = 0 VALUES (3)
INSERT INTO s SETTINGS max_block_size = 2, min_insert_block_size_rows = 2, min_insert_block_size_bytes = 1 SELECT number FROM numbers(5)
INSERT INTO s SELECT n FROM s WHERE n > 3 SETTINGS max_threads = 1
SELECT * FROM v ORDER BY c
TRUNCATE TABLE v
SET allow_experimental_refreshable_materialized_view = 1, allow_experimental_alter_materialized_view_structure = 1
SET date_time_input_format = 'best_effort'
SET max_block_size = 4, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0
INSERT INTO s SELECT * FROM numbers(10) WHERE number % 3 != 1
SELECT * FROM v ORDER BY c
TRUNCATE TABLE v
INSERT INTO s SELECT arrayJoin(range(9))
SELECT * FROM v ORDER BY c
TRUNCATE TABLE v
INSERT INTO s SELECT number FROM numbers(9) ORDER BY number DESC
SELECT * FROM v ORDER BY c
TRUNCATE TABLE v
unsupported: INSERT INTO s SELECT * FROM values('n UInt8', 1, 2, 3, 4, 5, 6)
unsupported: INSERT INTO s SELECT number FROM system.numbers LIMIT 6
unsupported: INSERT INTO s SELECT number FROM numbers(10) WHERE number != 1
-- case: optimize_on_insert = 0
CREATE TABLE s (k UInt8, n UInt8) ENGINE = SummingMergeTree ORDER BY k
SYSTEM STOP MERGES s
INSERT INTO s SETTINGS optimize_on_insert = 0 VALUES (1, 1), (1, 2), (2, 0)
SELECT * FROM s ORDER BY ALL
SELECT * FROM s FINAL ORDER BY ALL
-- case: TTL merges that are stopped
CREATE TABLE t (d Date, n UInt8) ENGINE = MergeTree ORDER BY n TTL d + INTERVAL 1 DAY
SYSTEM STOP TTL MERGES t
INSERT INTO t VALUES (today() - 5, 1), (today(), 2)
OPTIMIZE TABLE t FINAL
SELECT n FROM t ORDER BY n
SYSTEM START TTL MERGES t
OPTIMIZE TABLE t FINAL
SELECT n FROM t ORDER BY n
-- case: lookups
CREATE TABLE s (k UInt64) ENGINE = MergeTree ORDER BY k
CREATE TABLE allowed (k UInt64) ENGINE = Memory
CREATE MATERIALIZED VIEW v ENGINE = MergeTree ORDER BY k AS SELECT k FROM s WHERE k IN allowed
CREATE MATERIALIZED VIEW w ENGINE = MergeTree ORDER BY k AS SELECT k, (SELECT count() FROM allowed) AS c, (SELECT groupArray(k) FROM allowed) AS a FROM s
INSERT INTO s VALUES (1)
INSERT INTO allowed VALUES (1), (2)
INSERT INTO s VALUES (2), (3)
SELECT * FROM v
SELECT * FROM w ORDER BY k
DROP TABLE allowed
refused: INSERT INTO s VALUES (4)
-- case: unnamed outputs and expression keys
CREATE TABLE s (ts DateTime, k LowCardinality(String), n Nullable(UInt8)) ENGINE = MergeTree ORDER BY tuple()
CREATE MATERIALIZED VIEW v ENGINE = SummingMergeTree ORDER BY (k, `toDate(ts)`) AS SELECT k, toDate(ts), count(), sum(n), count(DISTINCT n), sum(n * 2 + 1), max(n IN (1, 2)), sum(CAST(n AS Nullable(Int8))), countIf(k LIKE 'a%'), sum(if(n > 1, -1, 0.5)) FROM s GROUP BY k, toDate(ts)
CREATE MATERIALIZED VIEW w ENGINE = ReplacingMergeTree(ts) PARTITION BY (toYYYYMM(ts), length(k) % 2) ORDER BY (lower(k), -toInt8(ifNull(n, 0) > 1)) AS SELECT s.* FROM s
INSERT INTO s VALUES (100, 'a', 1), (200, 'A', NULL), (50, 'a', 2)
INSERT INTO s VALUES (100, 'a', 1), (10, 'A', 3)
OPTIMIZE TABLE v FINAL
OPTIMIZE TABLE w FINAL
SELECT * FROM v ORDER BY ALL FORMAT TSVWithNamesAndTypes
SELECT * FROM w ORDER BY ALL
-- case: states outside AggregatingMergeTree, and simple aggregates of every kind
CREATE TABLE s (k UInt8, n Int32, t String, m Map(String, UInt64)) ENGINE = Null
CREATE TABLE t (k UInt8, a SimpleAggregateFunction(any, String), l SimpleAggregateFunction(anyLast, LowCardinality(String)), lo SimpleAggregateFunction(min, Nullable(Int32)), b SimpleAggregateFunction(groupBitOr, Int32), u SimpleAggregateFunction(groupUniqArrayArray, Array(String)), sm SimpleAggregateFunction(sumMap, Map(String, UInt64)), tm SimpleAggregateFunction(maxMap, Tuple(Array(String), Array(Int32))), o SimpleAggregateFunction(sumWithOverflow, Int8), tu SimpleAggregateFunction(max, Tuple(Int32, String)), d SimpleAggregateFunction(sum, Decimal(38, 2)), f SimpleAggregateFunction(sum, Double)) ENGINE = AggregatingMergeTree ORDER BY k
CREATE MATERIALIZED VIEW v TO t AS SELECT k, t AS a, t AS l, nullIf(n, 1) AS lo, n AS b, [t] AS u, m AS sm, ([t], [n]) AS tm, n * 50 AS o, (n, t) AS tu, n / 4 AS d, n AS f FROM s
CREATE MATERIALIZED VIEW r ENGINE = ReplacingMergeTree ORDER BY k AS SELECT k, sumState(n) AS x FROM s GROUP BY k
CREATE MATERIALIZED VIEW p ENGINE = MergeTree ORDER BY k AS SELECT k, sumState(n) AS x, sumMapState(m) AS y, groupArrayState(3)(t) AS z, sumForEachState([n, 1]) AS e FROM s GROUP BY k
CREATE MATERIALIZED VIEW i ENGINE = SummingMergeTree ORDER BY k AS SELECT k, initializeAggregation('uniqState', t) AS x, arrayReduce('sumState', [n, n]) AS y FROM s
INSERT INTO s VALUES (1, 1, 'a', {'x': 1}), (1, 2, 'b', {'y': 0, 'x': 2}), (2, 1, '', {})
INSERT INTO s VALUES (1, 4, 'a', {'z': 1})
OPTIMIZE TABLE ${t | r | p | i} FINAL
SELECT * REPLACE (arraySort(u) AS u) FROM t ORDER BY k
SELECT k, finalizeAggregation(x) FROM r ORDER BY k
SELECT k, finalizeAggregation(x), finalizeAggregation(y), finalizeAggregation(z), finalizeAggregation(e) FROM p ORDER BY 1, 2
SELECT k, finalizeAggregation(x), finalizeAggregation(y) FROM i ORDER BY k
-- case: views and sources that are exchanged
CREATE TABLE s (n UInt8) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW a ENGINE = MergeTree ORDER BY n AS SELECT n FROM s
CREATE MATERIALIZED VIEW b ENGINE = MergeTree ORDER BY n AS SELECT n + 100 AS n FROM s
INSERT INTO s VALUES (1)
EXCHANGE TABLES a AND b
INSERT INTO s VALUES (2)
SELECT * FROM a ORDER BY n
SELECT * FROM b ORDER BY n
CREATE OR REPLACE MATERIALIZED VIEW a ENGINE = MergeTree ORDER BY n POPULATE AS SELECT n + 50 AS n FROM s
INSERT INTO s VALUES (3)
SELECT * FROM a ORDER BY n
ALTER TABLE s MODIFY COLUMN n LowCardinality(UInt8) SETTINGS allow_suspicious_low_cardinality_types = 1
refused: ALTER TABLE b MODIFY ORDER BY n
CREATE TABLE s2 (n UInt8) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW c ENGINE = MergeTree ORDER BY n AS SELECT n FROM s2
EXCHANGE TABLES s AND s2
INSERT INTO s VALUES (4)
INSERT INTO s2 VALUES (5)
SELECT * FROM a ORDER BY n
SELECT * FROM c ORDER BY n
RENAME TABLE s TO tmp, s2 TO s, tmp TO s2
INSERT INTO s VALUES (6)
INSERT INTO s2 VALUES (7)
SELECT * FROM a ORDER BY n
SELECT * FROM c ORDER BY n
-- case: a source column changes its type
CREATE TABLE s (k UInt8, n UInt8, e Enum8('a' = 1)) ENGINE = MergeTree ORDER BY k
CREATE MATERIALIZED VIEW v ENGINE = SummingMergeTree ORDER BY k AS SELECT k, n, toString(e) AS e FROM s
INSERT INTO s VALUES (1, 200, 'a')
ALTER TABLE s MODIFY COLUMN n Float64, MODIFY COLUMN e Enum8('a' = 1, 'b' = 2)
INSERT INTO s VALUES (2, 300.7, 'b')
ALTER TABLE s MODIFY COLUMN n Nullable(String)
INSERT INTO s VALUES (3, '9', 'b')
ALTER TABLE s MODIFY COLUMN e Enum8('renamed' = 1, 'b' = 2)
SELECT * FROM s ORDER BY k
SELECT * FROM v ORDER BY k
-- case: the second branch of a union is read inside a subquery
CREATE TABLE a (n UInt8) ENGINE = MergeTree ORDER BY n
CREATE TABLE b (n Int16) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW v ENGINE = MergeTree ORDER BY n AS WITH u AS (SELECT n FROM a UNION ALL SELECT n FROM b) SELECT n FROM u
CREATE MATERIALIZED VIEW w ENGINE = MergeTree ORDER BY n AS (SELECT n FROM a) UNION DISTINCT (SELECT n FROM b)
CREATE MATERIALIZED VIEW x ENGINE = MergeTree ORDER BY n AS WITH c AS (SELECT n FROM b) SELECT n FROM c WHERE n IN (SELECT n FROM a)
INSERT INTO b VALUES (-1)
INSERT INTO a VALUES (1), (1)
INSERT INTO b VALUES (1)
SELECT * FROM ${v | w | x} ORDER BY n
