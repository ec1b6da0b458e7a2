-- from: values('k Nullable(UInt8), x String', (1, 'a'), (2, 'b'), (2, 'c'), (NULL, 'd'), (4, 'e')) AS l
  ${INNER | LEFT | RIGHT | FULL | ANY LEFT | ANY INNER | LEFT SEMI} JOIN
  values('k Int16, y Array(UInt8), e Enum8(\'p\' = 3, \'q\' = 5), z Nullable(String)', (2, [1], 'q', 'u'), (2, [2], 'p', NULL), (3, [3], 'q', 'w'), (1, [], 'q', 'x')) AS r
  ${ON l.k = r.k | USING (k)}
*
k, l.k, r.k, x, z

-- from: (SELECT number AS k, number * 10 AS x FROM numbers(5)) AS l ${INNER | LEFT | RIGHT | FULL} JOIN (SELECT number % 3 AS k, number AS y FROM numbers(7)) AS r
  ON ${l.k = r.k AND y > 2 | r.k + 1 = l.k AND x > y * 5 | l.k = r.k OR l.k = y | l.k = r.k AND x = y * 10}
l.k, x, r.k, y

-- from:
SELECT a.number, b.number, a.number + 1, b.number + 1 FROM numbers(2) AS a JOIN numbers(2) AS b ON a.number = b.number
SELECT * FROM (SELECT 2 AS x, 1 AS k, 4 AS z) AS a JOIN (SELECT 1 AS k, 3 AS x, 5 AS y) AS b USING k
SELECT a.*, b.* FROM (SELECT 1 AS k, 2 AS x) AS a JOIN (SELECT 1 AS k, 3 AS x) AS b USING k
SELECT * FROM (SELECT 1 AS k, 2 AS x) AS a JOIN (SELECT 1 AS k, 3 AS x, 5 AS y) AS b ON a.k = b.k JOIN (SELECT 1 AS k, 7 AS w) AS c ON c.k = a.k
SELECT k, x, y, w FROM (SELECT 1 AS k, 2 AS x) AS a FULL JOIN (SELECT 2 AS k, 5 AS y) AS b USING k FULL JOIN (SELECT 2 AS k, 7 AS w) AS c USING k
SELECT * FROM numbers(2) AS a, numbers(3) AS b WHERE a.number < b.number
SELECT count(), sum(a.number * b.number) FROM numbers(300) AS a CROSS JOIN numbers(200) AS b
SELECT count(), sum(b.number) FROM numbers(30000) AS a LEFT JOIN numbers(20000) AS b ON a.number = b.number * 2
SELECT a.number FROM numbers(5) AS a LEFT ANTI JOIN numbers(3) AS b ON a.number = b.number
SELECT * FROM numbers(2) AS a ${LEFT | INNER | FULL} JOIN (SELECT 1 AS k, toLowCardinality('a') AS s WHERE 0) AS b ON a.number = b.k
SELECT a.number + 1 AS next, b.number FROM numbers(3) AS a JOIN numbers(3) AS b ON next = b.number
SELECT * FROM (SELECT toLowCardinality('a') AS k) AS a LEFT JOIN (SELECT ${'a' | toLowCardinality('a')} AS k, 1 AS y) AS b USING k
SELECT * FROM (SELECT 1 AS k, 'a' AS j) AS a JOIN (SELECT 1 AS k, 'a' AS j, 2 AS y) AS b ON (a.k, a.j) = (b.k, b.j)
refused: SELECT * FROM (SELECT 1 AS k) AS a JOIN (SELECT 1 AS j) AS b USING k
SELECT * FROM (SELECT 1 AS k, 1 AS t) AS a ASOF JOIN (SELECT 1 AS k, 1 AS t) AS b USING (k, t)

-- ARRAY JOIN
SELECT ${* | number, r} FROM (SELECT number, range(number) AS r FROM numbers(4)) ${ARRAY JOIN | LEFT ARRAY JOIN} ${r | r AS x}
SELECT x, y, r FROM (SELECT range(number) AS r FROM numbers(3)) ${ARRAY JOIN | LEFT ARRAY JOIN} r AS x, arrayMap(z -> toString(z), r) AS y
SELECT r, t.r AS qualified FROM (SELECT [1, 2] AS r) AS t ARRAY JOIN t.r
SELECT r FROM (SELECT [1, 2] AS r) ARRAY JOIN arrayMap(x -> x * 2, r) AS r
SELECT n.a, n.b, n.a + 1 FROM (SELECT [1, 2] AS `n.a`, [3, 4] AS `n.b`) ARRAY JOIN n
SELECT x.a, x.b, n.a FROM (SELECT [1, 2] AS `n.a`, [3, 4] AS `n.b`) ARRAY JOIN n AS x
SELECT m, m.1, m.values FROM (SELECT map('a', 1, 'b', 2) AS m) ARRAY JOIN m
SELECT k, v FROM (SELECT map('a', 1, 'b', 2) AS m) ARRAY JOIN mapKeys(m) AS k, m.values AS v
SELECT r + 1 AS next, x FROM (SELECT 1 AS r) ARRAY JOIN [next, 5] AS x
SELECT x, y FROM (SELECT [[1], [2, 3]] AS r) ARRAY JOIN r AS x ARRAY JOIN x AS y
SELECT x + 1 AS x FROM numbers(1) ARRAY JOIN [1, 2] AS x WHERE x > 2
SELECT x, count() FROM numbers(3) ARRAY JOIN [toLowCardinality('a'), toLowCardinality('b')] AS x GROUP BY x
SELECT x, y FROM (SELECT [1, 2] AS r) AS a ARRAY JOIN r AS x JOIN (SELECT 2 AS y) AS b ON x = y
refused: SELECT x FROM numbers(1) ARRAY JOIN [1] AS x, [1, 2] AS y WHERE y > 0
refused: SELECT x FROM numbers(1) ARRAY JOIN number AS x

-- arrayJoin
SELECT number, arrayJoin(range(number)) FROM numbers(4)
SELECT arrayJoin([1, 2]), arrayJoin([1, 2]) + 1, arrayJoin(['a', 'b'])
SELECT arrayJoin(arrayJoin([[1], [], [2, 3]]))
SELECT arrayJoin([1, 2, 3]) AS x WHERE x > 1
SELECT count() FROM (SELECT arrayJoin([1, 2, 3]) AS unused)
SELECT arrayJoin([1, 2, 2]) AS k, sum(number), sum(k) FROM numbers(3) GROUP BY ${k | ALL}
SELECT arrayJoin([count(), 1]) FROM numbers(3)
SELECT arrayJoin(map('a', 1)) AS entry, entry.1
SELECT arrayJoin([3, 1, 2]) AS x ORDER BY x LIMIT 2
SELECT arrayMap(x -> x + arrayJoin([1, 2]), [10])
SELECT arrayJoin(range(0)) AS x, x + 1 AS y
refused: SELECT arrayJoin(1)

SELECT l.k, x, r.k, y, z, toTypeName(l.k + r.k) AS t FROM (SELECT number AS k, toLowCardinality('x') AS x FROM numbers(3)) AS l
  ${INNER | LEFT | RIGHT | FULL | ANY LEFT} JOIN (SELECT number + 2 AS k, [number] AS y, 'z' AS z FROM numbers(2)) AS r ON l.k = r.k SETTINGS join_use_nulls = 1

-- ASOF takes the closest row of the same key.
SELECT * FROM values('k UInt8, t UInt8', (1, 0), (1, 5), (1, 6), (1, 20), (2, 5)) AS a ASOF ${LEFT | INNER} JOIN values('k UInt8, t UInt8, v String', (1, 9, 'c'), (1, 2, 'a'), (1, 5, 'b'), (3, 1, 'd')) AS b
    ${ON a.k = b.k AND a.t >= b.t | ON a.k = b.k AND a.t > b.t | ON a.t <= b.t AND a.k = b.k | ON a.k = b.k AND b.t > a.t + 1 | USING (k, t)}
SELECT * FROM values('k UInt8, t Nullable(Date)', (1, '2024-01-05'), (1, NULL), (2, '2024-01-05')) AS a ASOF LEFT JOIN values('k UInt8, t Date', (1, '2024-01-01')) AS b
    ON a.k = b.k AND a.t >= b.t SETTINGS join_use_nulls = ${0 | 1}
