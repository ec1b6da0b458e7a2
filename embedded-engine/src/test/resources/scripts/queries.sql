-- case: aliases that hide columns
CREATE TABLE s (ts DateTime, k String, n UInt8, z Nullable(Int8), xs Array(UInt8), a UInt8 ALIAS n + 1) ENGINE = MergeTree ORDER BY (k, ts)
INSERT INTO s VALUES (100000, 'a', 1, NULL, [1, 2]), (200000, 'a', 2, -1, []), (300000, 'B', 3, 1, [3]), (300000, 'b', 3, NULL, [3, 3])
SELECT n * 2 AS n, n + 1 AS m, a FROM s WHERE n > 2 ORDER BY ALL
SELECT lower(k) AS k, count() FROM s WHERE k = 'b' GROUP BY k
SELECT lower(k) AS k, count() FROM s GROUP BY s.k ORDER BY ALL
SELECT toDate(ts) AS ts, min(ts), max(s.ts) FROM s GROUP BY ts ORDER BY ts
SELECT sum(n) AS n, n / count() AS mean FROM s
SELECT sum(n) AS n, max(s.n) AS top FROM s HAVING n > 1
refused: SELECT sum(n) AS n, max(n) FROM s
refused: SELECT sum(n) AS n FROM s WHERE n > 1
refused: SELECT k, n FROM s GROUP BY k
either: SELECT n AS z, z AS n FROM s ORDER BY ALL
either: SELECT n + z AS z, z + n AS n FROM s ORDER BY ALL
SELECT n + 1 AS n, * EXCEPT xs FROM s ORDER BY ALL
SELECT * REPLACE (n * 10 AS n) FROM s ORDER BY k, ts
unsupported: SELECT * REPLACE (n * 10 AS n), n AS m FROM s WHERE n > 2 ORDER BY ALL
SELECT later + 1, n AS later FROM s ORDER BY 1 DESC, 2
WITH n * 2 AS twice, 5 AS n2 SELECT twice + n2 FROM s ORDER BY twice
WITH 7 AS n SELECT n, s.n FROM s ORDER BY ALL
WITH 7 AS n SELECT * FROM (SELECT n FROM s) ORDER BY ALL
WITH 7 AS q SELECT * FROM (SELECT q + n AS r FROM s) ORDER BY ALL
WITH s AS (SELECT n + 1 AS n FROM s) SELECT n FROM s ORDER BY n
SELECT (n AS m) + m, (m + 1 AS o) * o FROM s ORDER BY m
SELECT arrayJoin(xs) AS xs, n FROM s ORDER BY ALL
SELECT xs, length(s.xs) FROM s ARRAY JOIN [7, 8] AS other ORDER BY ALL
SELECT n + 1 AS n, xs FROM s ARRAY JOIN xs WHERE xs > 1 ORDER BY ALL
SELECT x * 2 AS x FROM s ARRAY JOIN xs AS x ORDER BY ALL
SELECT arrayMap(n -> n + 1, xs), arrayFilter(x -> x = n, xs) FROM s ORDER BY ALL
SELECT arrayMap(x -> x + 1, xs) AS xs, arraySum(x -> x * 2, xs) AS total FROM s ORDER BY ALL
SELECT 1 AS n, count() FROM s GROUP BY n
SELECT 'all' AS k, sum(n) FROM s WHERE ${1 | 0} GROUP BY ${k | ALL | 1}
SELECT k, n % 2 + count() AS c, length(k) FROM s GROUP BY ALL ORDER BY ALL
SELECT k AS key FROM s GROUP BY ALL ORDER BY key DESC
SELECT z, count(z), count(DISTINCT k), sum(z) FROM s GROUP BY z ORDER BY z ${ASC | DESC | NULLS FIRST | DESC NULLS FIRST}
SELECT count(), sum(n), min(k), avg(n), sum(z), groupArray(n) FROM s WHERE 0
SELECT DISTINCT ON (n) n, ts FROM s ORDER BY n, ts LIMIT 1, 5
SELECT n FROM s ORDER BY n OFFSET 1 ROW FETCH FIRST 2 ROWS ONLY
SELECT n FROM s WHERE z ORDER BY n
SELECT n FROM s WHERE NOT z OR z IS NULL ORDER BY n
SELECT n FROM s WHERE n != 1 AND intDiv(6, n - 1) > 3
SELECT n FROM s PREWHERE n != 1 WHERE intDiv(6, n - 1) > 3
SELECT q FROM (SELECT intDiv(6, n - 1) AS q FROM s WHERE n != 1) ORDER BY q
SELECT n, z IN (1, NULL), z NOT IN (1), k IN ('a'), (k, n) IN (('a', 1), ('b', 3)), n IN xs, ts IN ('1970-01-02 03:46:40') FROM s ORDER BY k, n
SELECT * FROM (SELECT n, z FROM s UNION ALL SELECT -1, NULL UNION ALL SELECT 0.5, 1) ORDER BY ALL
SELECT * FROM (SELECT k FROM s UNION DISTINCT SELECT 'c') ORDER BY ALL
refused: SELECT k, n, row_number() OVER w, rank() OVER (ORDER BY n), dense_rank() OVER (ORDER BY n), sum(n) OVER (ORDER BY n), leadInFrame(z, 1, 0) OVER (w ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM s WINDOW w AS (PARTITION BY k ORDER BY ts) ORDER BY k, n
SELECT k, sum(n) AS total, total / sum(total) OVER () FROM s GROUP BY k ORDER BY k
SELECT k, lag(n) OVER w, lead(n, 1, 9) OVER w, first_value(z) OVER w, last_value(z) OVER w, nth_value(n, 2) OVER w FROM s WINDOW w AS (ORDER BY k, ts) ORDER BY k, ts
SELECT k, n FROM s QUALIFY row_number() OVER (PARTITION BY k ORDER BY ts DESC) = 1 ORDER BY k
SELECT n, ntile(2) OVER (ORDER BY k, ts), percent_rank() OVER (ORDER BY n) FROM s ORDER BY k, ts
SELECT countIf(n > 1), count() FILTER (WHERE z IS NULL), sumIf(n, z > 0), max(n) - min(n) FROM s
SELECT CASE WHEN n = 1 THEN 'one' END, CASE n WHEN 2 THEN 0.5 ELSE z END, n BETWEEN 1 AND 2, n > 1 ? 'y' : 'n', k || '!', -n, n::String, ts + INTERVAL n DAY FROM s ORDER BY k, ts
-- case: names in joins
CREATE TABLE l (k UInt8, v String, ts DateTime) ENGINE = MergeTree ORDER BY k
CREATE TABLE r (k UInt64, v LowCardinality(String), w Nullable(UInt8), a UInt8 ALIAS k + 1, d UInt8 DEFAULT 9) ENGINE = MergeTree ORDER BY k
INSERT INTO l VALUES (1, 'a', 10), (2, 'b', 20), (2, 'c', 30), (4, 'd', 40)
INSERT INTO r (k, v, w) VALUES (2, 'b', 1), (2, 'x', NULL), (3, 'y', 2)
SELECT * FROM l ${JOIN | LEFT JOIN | LEFT OUTER JOIN | ANY LEFT JOIN | LEFT ANY JOIN | INNER ANY JOIN | FULL JOIN | GLOBAL LEFT JOIN} r ${USING k | USING (k, v) | ON l.k = r.k | ON r.k = l.k AND l.v = r.v} ORDER BY ALL FORMAT TSVWithNamesAndTypes
SELECT l.k, r.v, r.w, r.a, d FROM l LEFT JOIN r ON l.k = r.k ORDER BY ALL FORMAT TSVWithNames
SELECT l.k AS k, r.v AS v, count() FROM l LEFT JOIN r ON l.k = r.k GROUP BY k, v ORDER BY ALL
SELECT l.k + 1 AS k, w FROM l JOIN r ON k = r.k ORDER BY ALL
SELECT l.k + 1 AS next, w FROM l LEFT JOIN r ON next = r.k AND w > 1 ORDER BY ALL
SELECT x.v, y.v FROM l x LEFT JOIN r y ON x.k = y.k WHERE y.v = '' ORDER BY ALL
SELECT l.v FROM l LEFT ANTI JOIN r ON l.k = r.k ORDER BY ALL
SELECT l.v, r.v FROM l JOIN r ON l.k = r.k AND l.ts > r.w * 25 ORDER BY ALL
SELECT l.v, r.v, t.v FROM l JOIN r ON l.k = r.k LEFT JOIN l AS t ON t.v = r.v ORDER BY ALL FORMAT TSVWithNames
SELECT v, x FROM l JOIN r USING k ARRAY JOIN [l.k, w] AS x ORDER BY ALL
SELECT v, (SELECT max(k) FROM r) AS top, toTypeName(top) FROM l WHERE k GLOBAL NOT IN (SELECT k FROM r) ORDER BY v
SELECT toUInt64(1) AS k FROM l JOIN r USING k LIMIT 1
SELECT v FROM l JOIN r ON l.k = r.k ORDER BY v
