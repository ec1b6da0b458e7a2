-- case: a cascade of states
CREATE TABLE raw (ts DateTime('Europe/Berlin'), who UInt32, kind LowCardinality(String), ms Nullable(Float64)) ENGINE = Null
CREATE TABLE hourly (hour DateTime, kind String, c AggregateFunction(count), u AggregateFunction(uniq, UInt32), a AggregateFunction(avg, Nullable(Float64)), l AggregateFunction(argMax, UInt32, DateTime('Europe/Berlin')), q AggregateFunction(quantiles(0.5, 0.9), UInt32), i AggregateFunction(sumIf, UInt32, UInt8)) ENGINE = AggregatingMergeTree ORDER BY (kind, hour)
CREATE MATERIALIZED VIEW hourly_mv TO hourly AS SELECT toStartOfHour(ts) AS hour, kind, countState() AS c, uniqState(who) AS u, avgState(ms) AS a, argMaxState(who, ts) AS l, quantilesState(0.5, 0.9)(who) AS q, sumIfState(who, who > 5) AS i FROM raw GROUP BY hour, kind
CREATE MATERIALIZED VIEW daily ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(day) ORDER BY day AS SELECT toDate(hour) AS day, countMergeState(c) AS c, uniqMergeState(u) AS u, avgMergeState(a) AS a FROM hourly GROUP BY day
INSERT INTO raw SELECT toDateTime('2026-03-28 00:00:00') + number * 977, number % 13, ['a', 'b'][number % 2 + 1], if(number % 5 = 0, NULL, number) FROM numbers(${0, 200 | 150, 200})
SELECT kind, countMerge(c), uniqMerge(u), avgMerge(a), argMaxMerge(l), quantilesMerge(0.5, 0.9)(q), sumIfMerge(i) FROM hourly GROUP BY kind ORDER BY kind
OPTIMIZE TABLE daily FINAL
SELECT day, finalizeAggregation(c), finalizeAggregation(u), finalizeAggregation(a) FROM daily ORDER BY day
-- case: states whose types differ a little from the target's
CREATE TABLE s (k UInt8, n UInt32, l LowCardinality(String), z Nullable(UInt8), ts DateTime('UTC')) ENGINE = Null
CREATE TABLE t (k UInt8, c AggregateFunction(count, UInt64), u AggregateFunction(uniq, String), i AggregateFunction(sum, UInt32), q AggregateFunction(quantiles(0.1, 0.5), UInt32), m AggregateFunction(max, DateTime), w AggregateFunction(sum, UInt64), cz AggregateFunction(count)) ENGINE = AggregatingMergeTree ORDER BY k
CREATE MATERIALIZED VIEW a TO t AS SELECT k, countState() AS c, uniqState(l) AS u, sumStateIf(n, n > 1) AS i, quantileState(0.9)(n) AS q, maxState(ts) AS m, countState(z) AS cz FROM s GROUP BY k
INSERT INTO s VALUES (1, 1, 'a', NULL, 5), (1, 2, 'b', 1, 6)
SELECT k, countMerge(c), uniqMerge(u), sumMerge(i), quantilesMerge(0.1, 0.5)(q), maxMerge(m), sumMerge(w), countMerge(cz) FROM t GROUP BY k
CREATE MATERIALIZED VIEW b TO t AS SELECT k, sumIfState(n, n > 1) AS i FROM s GROUP BY k
INSERT INTO s VALUES (1, 3, 'a', NULL, 5)
SELECT sumMerge(i) FROM t
-- case: casts into the target
CREATE TABLE s (n Int64, f Float64, s String, ts DateTime64(3, 'Asia/Tokyo'), a Array(Int32), t Tuple(a UInt8, b UInt8)) ENGINE = MergeTree ORDER BY n
CREATE TABLE t (n UInt8, f Int16, d Decimal(9, 2), s Nullable(UInt8), e Enum8('7' = 1, 'x' = 2), day Date, ts DateTime, text String, a Array(String), t Tuple(b UInt8, a UInt8), b Bool, x FixedString(2)) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW v TO t AS SELECT t, a, ts, ts AS day, ts AS text, s AS e, s, f AS d, f, n, n AS b, s AS x FROM s
INSERT INTO s VALUES (-1, 2.789, '7', '2026-01-01 01:02:03.999', [1, -2], (1, 2)), (300, -7.5, 'x', 0, [], (3, 4))
SELECT * FROM t ORDER BY n
refused: INSERT INTO s (s) VALUES ('y')
-- case: joins read the right side at insert time
CREATE TABLE s (k UInt8, n UInt8) ENGINE = MergeTree ORDER BY k
CREATE TABLE names (k UInt8, name String, v UInt8) ENGINE = ReplacingMergeTree(v) ORDER BY k
SYSTEM STOP MERGES names
CREATE TABLE t (how String, k UInt8, name String) ENGINE = MergeTree ORDER BY (how, k, name)
CREATE MATERIALIZED VIEW a TO t AS SELECT 'inner' AS how, k, name FROM s JOIN names USING k
CREATE MATERIALIZED VIEW b TO t AS SELECT 'left' AS how, s.k AS k, names.name AS name FROM s LEFT JOIN names FINAL ON s.k = names.k
CREATE MATERIALIZED VIEW c TO t AS SELECT 'any' AS how, l.k, r.name FROM s l ANY LEFT JOIN (SELECT k, max(name) AS name FROM names GROUP BY k) r ON l.k = r.k
CREATE MATERIALIZED VIEW d TO t AS SELECT 'in' AS how, k FROM s WHERE k IN (SELECT k FROM names WHERE v = 1)
CREATE MATERIALIZED VIEW e TO t AS SELECT 'right' AS how, names.k AS k, toString(n) AS name FROM s RIGHT JOIN names ON s.k = names.k
CREATE MATERIALIZED VIEW f TO t AS WITH (SELECT max(name) FROM names) AS top SELECT 'scalar' AS how, k, top AS name FROM s
CREATE MATERIALIZED VIEW g TO t AS WITH known AS (SELECT k, name FROM names) SELECT 'with' AS how, k, name FROM s INNER JOIN known USING (k)
CREATE MATERIALIZED VIEW h TO t AS SELECT 'nulls' AS how, s.k AS k, ifNull(names.name, 'unknown') AS name FROM s LEFT JOIN names ON s.k = names.k SETTINGS join_use_nulls = 1
CREATE MATERIALIZED VIEW i TO t AS SELECT 'comma' AS how, s.k AS k, name FROM s, names WHERE s.k = names.k
INSERT INTO s VALUES (1, 1)
INSERT INTO names VALUES (1, 'one', 1), (3, 'three', 1)
INSERT INTO names VALUES (1, 'uno', 2)
INSERT INTO s VALUES (1, 2), (2, 3)
SELECT * FROM t ORDER BY ALL
-- case: what depends on the block
CREATE TABLE s (k UInt8, n UInt8) ENGINE = MergeTree ORDER BY k
CREATE TABLE t (how String, k UInt8, n Int64) ENGINE = MergeTree ORDER BY (how, k, n)
CREATE MATERIALIZED VIEW a TO t AS SELECT 'having' AS how, k, count() AS n FROM s GROUP BY k HAVING n > 1
CREATE MATERIALIZED VIEW b TO t AS SELECT DISTINCT 'distinct' AS how, k FROM s
CREATE MATERIALIZED VIEW c TO t AS SELECT 'limit' AS how, k, n FROM s ORDER BY n DESC LIMIT 1
CREATE MATERIALIZED VIEW d TO t AS SELECT 'limit by' AS how, k, n FROM s ORDER BY n LIMIT 1 BY k
CREATE MATERIALIZED VIEW e TO t AS SELECT 'window' AS how, k, s.n - lagInFrame(s.n) OVER (PARTITION BY k ORDER BY s.n) AS n FROM s
CREATE MATERIALIZED VIEW f TO t AS SELECT 'nested' AS how, max(c) AS n FROM (SELECT count() AS c FROM s GROUP BY k)
CREATE MATERIALIZED VIEW g TO t AS SELECT 'rollup' AS how, k, count() AS n FROM s GROUP BY k WITH ROLLUP
CREATE MATERIALIZED VIEW i TO t AS SELECT 'constant key' AS how, count() AS n FROM s WHERE k > 9 GROUP BY how
CREATE MATERIALIZED VIEW j TO t AS SELECT 'all' AS how, count() AS n FROM s WHERE k > 9 GROUP BY ALL
CREATE MATERIALIZED VIEW k TO t AS SELECT 'sets' AS how, k, count() AS n FROM s GROUP BY GROUPING SETS ((k), ())
INSERT INTO s VALUES (1, 1), (1, 4), (2, 2)
INSERT INTO s VALUES (1, 9), (2, 5)
SELECT * FROM t ORDER BY ALL
-- case: arrays and maps unfolded
CREATE TABLE s (id UInt8, tags Map(String, String), xs Array(UInt8), e Nested(name String, ms UInt16), json String) ENGINE = MergeTree ORDER BY id
CREATE TABLE t (how String, id UInt8, k String, v String) ENGINE = MergeTree ORDER BY (how, id, k, v)
CREATE MATERIALIZED VIEW a TO t AS SELECT 'map' AS how, id, k, v FROM s ARRAY JOIN mapKeys(tags) AS k, mapValues(tags) AS v
CREATE MATERIALIZED VIEW b TO t AS SELECT 'pair' AS how, id, p.1 AS k, p.2 AS v FROM s LEFT ARRAY JOIN tags AS p
CREATE MATERIALIZED VIEW c TO t AS SELECT 'nested' AS how, id, e.name AS k, e.ms AS v FROM s ARRAY JOIN e
CREATE MATERIALIZED VIEW d TO t AS SELECT 'function' AS how, id, arrayJoin(xs) AS k, arrayJoin(arrayMap(x -> x + id, xs)) AS v FROM s
CREATE MATERIALIZED VIEW e TO t AS SELECT 'grouped' AS how, arrayJoin(tags.keys) AS k, count() AS v FROM s GROUP BY k
CREATE MATERIALIZED VIEW f TO t AS SELECT 'numbered' AS how, id, x AS k, i AS v FROM s ARRAY JOIN xs AS x, arrayEnumerate(xs) AS i WHERE x > 1
CREATE MATERIALIZED VIEW g TO t AS SELECT 'json' AS how, id, (arrayJoin(JSONExtractKeysAndValues(json, 'String')) AS kv).1 AS k, kv.2 AS v FROM s
INSERT INTO s VALUES (1, {'a': 'x', 'b': 'y'}, [1, 2], ['p', 'q'], [5, 6], '{"j":"1"}'), (2, {}, [], [], [], '')
INSERT INTO s (id, e.name) VALUES (3, ['r'])
refused: INSERT INTO s (id, e.name, e.ms) VALUES (3, ['r'], [])
SELECT * FROM t ORDER BY ALL
-- case: computed columns of the target
CREATE TABLE s (n UInt64) ENGINE = MergeTree ORDER BY n
CREATE TABLE t (n UInt8, a UInt8 ALIAS n, m UInt8 MATERIALIZED n + 3, e UInt8 EPHEMERAL 1, d UInt8 DEFAULT e + a, bare String EPHEMERAL, l UInt8 DEFAULT length(bare), en Enum8('z' = 5, 'y' = -3)) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW v TO t AS SELECT n FROM s
CREATE MATERIALIZED VIEW w TO t AS SELECT n + 1 AS n, 20 AS e, 'abc' AS bare FROM s
CREATE MATERIALIZED VIEW x TO t AS SELECT s.n + 2 AS n, n AS m, 99 AS a FROM s SETTINGS allow_materialized_view_with_bad_select = 1
INSERT INTO s VALUES (7)
SELECT n, a, m, d, l, en FROM t ORDER BY n
-- case: a diamond, and a target that is also read on the right
CREATE TABLE s (n UInt8) ENGINE = Null
CREATE TABLE l (n UInt8) ENGINE = Null
CREATE TABLE r (n UInt8) ENGINE = SummingMergeTree ORDER BY n
CREATE TABLE t (n UInt64) ENGINE = MergeTree ORDER BY n
CREATE TABLE fresh (n UInt8) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW sl TO l AS SELECT n FROM s
CREATE MATERIALIZED VIEW sr TO r AS SELECT n FROM s
CREATE MATERIALIZED VIEW lt TO t AS SELECT count() AS n FROM l
CREATE MATERIALIZED VIEW rt TO t AS SELECT count() * 10 AS n FROM r
CREATE MATERIALIZED VIEW once TO fresh AS SELECT n FROM s WHERE n NOT IN (SELECT n FROM fresh)
INSERT INTO s VALUES (1), (1)
INSERT INTO s VALUES (1), (2), (3)
SELECT * FROM t ORDER BY n
SELECT * FROM fresh ORDER BY n
INSERT INTO t SELECT n + 1 FROM t
SELECT count() FROM t
-- case: a failing refresh keeps the last rows
CREATE TABLE s (n UInt8) ENGINE = MergeTree ORDER BY n
INSERT INTO s VALUES (2)
CREATE MATERIALIZED VIEW r REFRESH AFTER 1 DAY RANDOMIZE FOR 1 HOUR SETTINGS refresh_retries = 0 ENGINE = MergeTree ORDER BY q AS SELECT intDiv(4, n) AS q FROM s UNION ALL SELECT 9
SYSTEM WAIT VIEW r
INSERT INTO s VALUES (0)
SYSTEM REFRESH VIEW r
refused: SYSTEM WAIT VIEW r
SELECT * FROM r ORDER BY q
ALTER TABLE r MODIFY QUERY SELECT count() AS q FROM s
SYSTEM REFRESH VIEW r
SYSTEM WAIT VIEW r
SELECT * FROM r
DETACH TABLE r SYNC
INSERT INTO s VALUES (1)
ATTACH TABLE r
SYSTEM WAIT VIEW r
SELECT * FROM r
