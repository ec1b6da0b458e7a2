-- case: partitions
CREATE TABLE s (d Date, k String, n UInt8) ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY n
CREATE TABLE other AS s
CREATE MATERIALIZED VIEW v ENGINE = SummingMergeTree PARTITION BY (k, d) ORDER BY k AS SELECT k, d, sum(n) AS n FROM s GROUP BY k, d
INSERT INTO s VALUES ('2026-01-01', 'a', 1), ('2026-02-01', 'a', 2), ('2026-03-01', 'b', 3), ('2026-04-01', 'b', 4), ('2026-05-01', 'b', 5)
ALTER TABLE s DROP PARTITION 202601
ALTER TABLE s DROP PARTITION '202602', DETACH PARTITION ID '202603'
ALTER TABLE s DROP PARTITION tuple(toYYYYMM(toDate('2026-04-09')))
SELECT n FROM s ORDER BY n
ALTER TABLE s ATTACH PARTITION 202603
ALTER TABLE other ATTACH PARTITION 202603 FROM s
ALTER TABLE s MOVE PARTITION 202605 TO TABLE other
SELECT n FROM other ORDER BY n
ALTER TABLE other UPDATE k = 'c' IN PARTITION 202603 WHERE 1 SETTINGS mutations_sync = 1
ALTER TABLE s REPLACE PARTITION 202603 FROM other
refused: ALTER TABLE s REPLACE PARTITION 202609 FROM other
SELECT * FROM s ORDER BY n
ALTER TABLE v DROP PARTITION ('a', '2026-01-01')
ALTER TABLE v DELETE WHERE n = 5 SETTINGS mutations_sync = 1
SELECT * FROM v ORDER BY n
refused: ALTER TABLE v DROP PARTITION 'a'
ALTER TABLE s DROP PARTITION ALL
SELECT count() FROM s
-- case: mutations
CREATE TABLE t (k UInt8, a UInt8, b Nullable(String), d Date, m UInt16 MATERIALIZED a * 2, mm UInt16 MATERIALIZED m + 1, l UInt8 ALIAS a + 1, f UInt8 DEFAULT a) ENGINE = MergeTree ORDER BY k TTL d + INTERVAL 5 DAY
CREATE TABLE keys (k UInt8) ENGINE = Memory
INSERT INTO keys VALUES (2)
INSERT INTO t (k, a, b, d) VALUES (1, 0, 'x', today()), (2, 5, NULL, today()), (3, 6, 'z', today()), (4, 7, 'w', today())
SET mutations_sync = 2
ALTER TABLE t UPDATE a = intDiv(600, a), b = toString(a) WHERE a > 0 AND k < 4
SELECT k, a, b, m, mm, l, f FROM t ORDER BY k
ALTER TABLE t UPDATE f = (SELECT max(k) FROM keys) WHERE k IN (SELECT k FROM keys), DELETE WHERE b = 'x'
ALTER TABLE t UPDATE d = today() - 9 WHERE k = 3
SELECT k, a, b, m, mm, l, f FROM t ORDER BY k
DELETE FROM t WHERE l = 8
ALTER TABLE t ADD COLUMN late UInt8 DEFAULT a + 1 AFTER k
ALTER TABLE t UPDATE a = 1 WHERE 1
SELECT k, late FROM t ORDER BY k
ALTER TABLE t UPDATE a = 2 WHERE 1
SELECT k, late FROM t ORDER BY k
ALTER TABLE t MATERIALIZE COLUMN late
ALTER TABLE t UPDATE a = 3 WHERE 1
SELECT k, late FROM t ORDER BY k
ALTER TABLE t MODIFY COLUMN m UInt16 MATERIALIZED a * 10
ALTER TABLE t MATERIALIZE COLUMN m
ALTER TABLE t CLEAR COLUMN f
ALTER TABLE t MODIFY COLUMN b String DEFAULT 'none' FIRST
SELECT * EXCEPT d, m, mm FROM t ORDER BY k
ALTER TABLE t MODIFY COLUMN f REMOVE DEFAULT, RENAME COLUMN IF EXISTS absent TO other
ALTER TABLE t DROP COLUMN IF EXISTS absent, ADD COLUMN IF NOT EXISTS k String, COMMENT COLUMN k 'key'
ALTER TABLE t ADD INDEX i a TYPE minmax GRANULARITY 1
SELECT * EXCEPT d FROM t ORDER BY k
ALTER TABLE t REMOVE TTL
ALTER TABLE t UPDATE d = today() - 9 WHERE 1
ALTER TABLE t MODIFY TTL d + INTERVAL 1 DAY SETTINGS materialize_ttl_after_modify = 0, mutations_sync = 2
SELECT count() < 9 FROM t
ALTER TABLE t MATERIALIZE TTL
SELECT count() FROM t
-- case: a column that is added, and then changed before a merge stores it
CREATE TABLE t (k UInt8, a UInt8) ENGINE = MergeTree ORDER BY k
INSERT INTO t VALUES (1, 1)
ALTER TABLE t ADD COLUMN b UInt8 DEFAULT 5, ADD COLUMN c UInt8 DEFAULT 6, ADD COLUMN e UInt8 DEFAULT a
ALTER TABLE t MODIFY COLUMN b REMOVE DEFAULT
ALTER TABLE t MODIFY COLUMN c String
SELECT * FROM t
ALTER TABLE t MODIFY COLUMN c DEFAULT 'new'
ALTER TABLE t DELETE WHERE k = 9 SETTINGS mutations_sync = 1
ALTER TABLE t MODIFY COLUMN e DEFAULT 77
SELECT * FROM t
OPTIMIZE TABLE t FINAL
ALTER TABLE t MODIFY COLUMN e DEFAULT 78
ALTER TABLE t DROP COLUMN a
ALTER TABLE t ADD COLUMN a UInt8
SELECT * FROM t
-- case: OPTIMIZE
CREATE TABLE t (p UInt8, k UInt8, n UInt8) ENGINE = SummingMergeTree PARTITION BY p ORDER BY k SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1
INSERT INTO t VALUES (1, 1, 1), (2, 1, 1)
INSERT INTO t VALUES (1, 1, 2), (2, 1, 2)
OPTIMIZE TABLE t PARTITION 1 FINAL
SELECT * FROM t ORDER BY ALL
CREATE TABLE d (k UInt8, a UInt8, b UInt8) ENGINE = MergeTree ORDER BY k
INSERT INTO d VALUES (1, 1, 1), (1, 1, 1), (1, 2, 1), (1, 1, 1), (2, 1, 1), (2, 1, 2)
OPTIMIZE TABLE d FINAL DEDUPLICATE
SELECT * FROM d ORDER BY ALL
OPTIMIZE TABLE d FINAL DEDUPLICATE BY * EXCEPT b
SELECT * FROM d ORDER BY ALL
refused: OPTIMIZE TABLE d FINAL DEDUPLICATE BY a
-- case: FINAL across partitions whose ids are hashes
CREATE TABLE t (p String, k UInt8, n UInt8) ENGINE = ReplacingMergeTree(n) PARTITION BY p ORDER BY k
INSERT INTO t VALUES ('a', 1, 1), ('b', 1, 3), ('c', 1, 2)
SELECT * FROM t FINAL
CREATE TABLE u (p String, k UInt8) ENGINE = ReplacingMergeTree PARTITION BY p ORDER BY k
INSERT INTO u VALUES ('a', 1), ('b', 1), ('c', 1), ('a', 2), ('b', 2), ('d', 3), ('e', 3), ('a', 4), ('f', 4)
SELECT * FROM u FINAL ORDER BY k
CREATE TABLE w (p String, d Date, i Int8, k UInt8) ENGINE = ReplacingMergeTree PARTITION BY (p, d, i) ORDER BY k
INSERT INTO w SELECT toString(number), number, -number, number % 5 FROM numbers(30)
SELECT * FROM w FINAL ORDER BY k
-- case: FINAL filters after it merges, and PREWHERE before
CREATE TABLE t (k UInt8, n UInt8) ENGINE = ReplacingMergeTree ORDER BY k
SYSTEM STOP MERGES t
INSERT INTO t VALUES (1, 1)
INSERT INTO t VALUES (1, 2)
SELECT * FROM t FINAL WHERE n = 1
unsupported: SELECT * FROM t FINAL PREWHERE n = 1
SELECT * FROM t AS x FINAL JOIN t AS y ON x.k = y.k ORDER BY ALL
SELECT * FROM t SETTINGS final = 1
-- case: definitions as projects write them
CREATE TABLE IF NOT EXISTS events (
  `ts` DateTime64(9, 'UTC') COMMENT 'when' CODEC(DoubleDelta, LZ4), id UUID DEFAULT toUUID('00000000-0000-0000-0000-000000000001'),
  name LowCardinality(String) CODEC(ZSTD(1)), tags Map(LowCardinality(String), String), n INT NULL, big BIGINT NOT NULL DEFAULT 3,
  day DEFAULT toDate(ts), host String MATERIALIZED tags['host'],
  INDEX by_name name TYPE bloom_filter(0.01) GRANULARITY 4, INDEX by_keys mapKeys(tags) TYPE tokenbf_v1(1024, 2, 0) GRANULARITY 1,
  PROJECTION per_name (SELECT name, count() GROUP BY name))
  ENGINE = MergeTree() PARTITION BY toDate(ts) PRIMARY KEY (name) ORDER BY (name, toUnixTimestamp(ts), cityHash64(id))
  TTL toDateTime(ts) + toIntervalYear(50) SETTINGS index_granularity = 1024, ttl_only_drop_parts = 1 COMMENT 'raw'
CREATE TABLE totals (name String, host String, c SimpleAggregateFunction(sum, UInt64), u AggregateFunction(uniqExact, Nullable(Int32)), PRIMARY KEY (name, host)) ENGINE = AggregatingMergeTree
CREATE MATERIALIZED VIEW IF NOT EXISTS totals_mv TO totals (name String, host String, c UInt64, u AggregateFunction(uniqExact, Nullable(Int32)))
  AS (SELECT name, host, count(*) AS c, uniqExactState(n) AS u FROM events GROUP BY ALL ORDER BY name SETTINGS max_threads = 1) COMMENT 'rollup'
CREATE MATERIALIZED VIEW IF NOT EXISTS totals_mv TO totals AS SELECT 'never' AS name FROM events
INSERT INTO TABLE events (ts, name, tags, n) VALUES ('2026-01-01 00:00:00.123456789', 'a', {'host': 'h'}, 1) ('2026-01-02 00:00:00', 'a', {'host': 'h'}, NULL),
INSERT INTO events (* EXCEPT (id, day, big)) SELECT ts, 'b', tags, 2 FROM events
INSERT INTO events (ts, name) WITH 'c' AS letter SELECT toDateTime('2026-03-01 00:00:00'), letter
INSERT INTO events (ts, name) (SELECT toDateTime('2026-03-01 00:00:00'), 'd')
WITH 'e' AS letter INSERT INTO events (ts, name) SELECT toDateTime('2026-03-01 00:00:00'), letter
SELECT *, host FROM events ORDER BY name, ts
SELECT name, host, sum(c), uniqExactMerge(u) FROM totals GROUP BY ALL ORDER BY ALL
SHOW TABLES
refused: CREATE TABLE totals (n UInt8) ENGINE = Memory
refused: DROP VIEW totals
DROP TABLE IF EXISTS totals_mv, absent
refused: DROP TABLE absent
TRUNCATE totals
TRUNCATE TABLE IF EXISTS absent
SELECT count() FROM totals
-- case: DROP and DETACH of views
CREATE TABLE s (n UInt8) ENGINE = MergeTree ORDER BY n
CREATE TABLE t (n UInt8) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW outer_view TO t AS SELECT n FROM s
CREATE MATERIALIZED VIEW inner_view ENGINE = MergeTree ORDER BY n AS SELECT n FROM s
INSERT INTO s VALUES (1)
DETACH VIEW inner_view PERMANENTLY SYNC
INSERT INTO s VALUES (2)
refused: SELECT * FROM inner_view
refused: CREATE TABLE inner_view (n UInt8) ENGINE = Memory
ATTACH TABLE inner_view
INSERT INTO s VALUES (3)
SELECT * FROM inner_view ORDER BY n
RENAME TABLE inner_view TO renamed
INSERT INTO s VALUES (4)
SELECT * FROM renamed ORDER BY n
DROP VIEW outer_view
DROP TABLE renamed SYNC
INSERT INTO s VALUES (5)
SELECT * FROM t ORDER BY n
SHOW TABLES
-- case: tables made from queries
CREATE TABLE s (n UInt8, m UInt8 MATERIALIZED n + 1) ENGINE = MergeTree ORDER BY n
INSERT INTO s VALUES (1)
CREATE TABLE a ENGINE = MergeTree ORDER BY n AS SELECT n, m, toLowCardinality('x') AS l, n + 1 FROM s
DESCRIBE a
CREATE TABLE b (x UInt8, n String) ENGINE = Log AS SELECT n, m FROM s
SELECT * FROM b
refused: CREATE TABLE c (x UInt8) ENGINE = Memory AS SELECT n, m FROM s
CREATE TABLE d ENGINE = Memory EMPTY AS SELECT n FROM s
SELECT count() FROM d
CREATE TABLE e AS s ENGINE = ReplacingMergeTree
INSERT INTO e VALUES (1), (1), (2)
SELECT n, m FROM e ORDER BY n
CREATE MATERIALIZED VIEW v TO d AS SELECT n FROM e
CREATE OR REPLACE TABLE e ENGINE = Memory AS SELECT n + 10 AS n FROM e
SELECT * FROM e ORDER BY n
SELECT * FROM d
DROP TABLE e SYNC
CREATE TABLE e ENGINE = Memory AS SELECT 9 AS n
SELECT * FROM d
CREATE TABLE f AS v ENGINE = Memory
DESCRIBE f
CREATE TABLE g AS numbers(3)
unsupported: SELECT * FROM g
refused: CREATE TABLE z ENGINE = Memory AS SELECT NULL AS n
-- case: ordinary views and functions
CREATE TABLE s (n UInt8) ENGINE = MergeTree ORDER BY n
INSERT INTO s VALUES (0), (2)
CREATE VIEW v AS SELECT n, intDiv(4, n) AS q FROM s
SELECT n FROM v ORDER BY n
SELECT count() FROM v
CREATE OR REPLACE VIEW v (n String) AS SELECT n FROM s
SELECT n, toTypeName(n) FROM v ORDER BY n
CREATE VIEW star AS SELECT * FROM s
ALTER TABLE s ADD COLUMN x UInt8
SELECT * FROM star ORDER BY n
refused: INSERT INTO v VALUES ('1')
CREATE OR REPLACE FUNCTION engine_test_twice AS (x) -> x * 2
CREATE MATERIALIZED VIEW m ENGINE = Memory AS SELECT engine_test_twice(n) AS n FROM s
INSERT INTO s VALUES (3, 3)
SELECT * FROM m
DROP TABLE m
DROP FUNCTION engine_test_twice
-- case: data after FORMAT
CREATE TABLE t (k UInt8, s String DEFAULT 'none', n Nullable(UInt8) DEFAULT 9, a Array(String), d DateTime) ENGINE = MergeTree ORDER BY k
INSERT INTO t FORMAT CSV⏎1,"a ""b""",2,"['x']",2026-01-01 00:00:00⏎2,,,,1700000000⏎3,"",\N,[],"2026-01-01"⏎4, padded , 4 ,[],2026-01-01T10:00:00Z
INSERT INTO t FORMAT CSV⏎s,k,n,a,d⏎header,5,1,[],2026-01-01 00:00:00
INSERT INTO t FORMAT CSVWithNames⏎s,extra,k⏎named,x,6
INSERT INTO t (k, s) FORMAT CSV⏎7,'single quoted'
INSERT INTO t (k, s, n) FORMAT TSV⏎8	tab\there	\N⏎9		3⏎10	\N	4
INSERT INTO t FORMAT JSONEachRow {"k": 11, "s": {"a": [1, 2]}, "other": [1]} {"k": "12", "s": null, "n": null, "a": ["é"], "d": 1700000000}
INSERT INTO t FORMAT JSONEachRow [{"k": 13, "s": 1.50, "n": true}, {"K": 14}]
refused: INSERT INTO t FORMAT JSONEachRow {"k": "x"}
refused: INSERT INTO t FORMAT JSONEachRow {"k": 1
refused: INSERT INTO t FORMAT CSV⏎1,a
SELECT * FROM t ORDER BY k
-- case: output formats
CREATE TABLE t (k UInt64, `a"/b` String, n Nullable(Float64), a Array(Nullable(String)), t Tuple(x Date, y Bool), m Map(UInt8, Decimal(9, 2)), e Enum8('it''s' = 1), f FixedString(2)) ENGINE = Memory
INSERT INTO t VALUES (18446744073709551615, 'tab\t"quote" \\ \xFF é /', NULL, ['a\'', NULL], ('2026-01-01', true), {1: 1.50}, 1, 'a'), (0, '', inf, [], (0, 0), {}, 1, '')
SELECT * FROM t FORMAT ${TSV | TabSeparatedWithNames | TSVWithNamesAndTypes | CSV | CSVWithNames | JSONEachRow | Null}
SELECT * FROM t WHERE 0 FORMAT ${TSVWithNames | JSONEachRow}
