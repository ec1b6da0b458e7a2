SELECT (SELECT 1) AS a, (SELECT 1, 'b') AS b, (SELECT [1]) AS c, (SELECT 1 WHERE 0) AS d, (SELECT toLowCardinality('a')) AS e
SELECT (SELECT 1, 2 WHERE 0) AS a, (SELECT (1, 2)) AS b, (SELECT 1 AS x, 2 AS y).y AS c
SELECT number FROM numbers(5) WHERE number > (SELECT avg(number) FROM numbers(5))
SELECT number FROM numbers(5) LIMIT (SELECT 2)
SELECT exists(SELECT 1) AS a, exists(SELECT 1 WHERE 0) AS b
refused: SELECT (SELECT number FROM numbers(2))
refused: SELECT (SELECT [1] WHERE 0)
unsupported: SELECT number FROM numbers(2) AS t WHERE exists(SELECT 1 FROM system.one WHERE dummy = t.number)

-- from: values('n Nullable(Int32), u UInt8, s LowCardinality(String), f Float32, d Date, e Enum8(\'a\' = 1, \'b\' = 2), m Decimal(9, 1), t DateTime',
  (1, 1, 'a', 0.1, '2020-01-01', 'a', 1.5, '2020-01-01 00:00:00'), (NULL, 255, '', 0.5, '1970-01-01', 'b', 0, '2020-01-01 01:00:00'),
  (-1, 0, '1', 2, '2020-01-02', 'a', 2, '1970-01-01 00:00:00'))
${n | u} ${IN | NOT IN | GLOBAL IN} ${(1) | (1, NULL) | (-1, 257) | [0, 255] | (1.0, 0.5) | ('1') | (NULL) | [] | tuple()}
${n | u} ${IN | NOT IN} (SELECT ${1 | -1 | 257 | 1.5 | NULL | nullIf(number, 0) FROM numbers(2) | 1 WHERE 0})
s ${IN | NOT IN} ${('a', '') | ['1'] | (1) | (SELECT 'a') | (SELECT toLowCardinality(''))}
f IN (0.1, 0.5, 2)
m IN ${(1.5, 2) | (1.55) | ('1.5')}
d IN ${('2020-01-01', '1970-01-01') | (toDate('2020-01-02')) | (SELECT toDate(0)) | (18262)}
t IN ${('2020-01-01 01:00:00') | (toDate('2020-01-01')) | (0)}
e IN ${('a') | ('b', 'c') | (2, 3) | (SELECT 'a')}
(n, s) ${IN | NOT IN} ${(1, 'a') | ((1, 'a'), (NULL, '')) | [(-1, '1')] | (SELECT 1, 'a')}
[u] IN ${([1], [0]) | [[255]] | (SELECT [1])}
${n | u} ${IN | NOT IN} ${(u, 255) | [u + 1, 1]}
NULL IN (1, NULL)
arrayFilter(x -> x IN (1, 2), [u, 2])
refused: (u, s) IN (SELECT 1)
refused: u IN ('a')

-- from:
WITH t AS (SELECT number * 2 AS n FROM numbers(3)) SELECT number FROM numbers(6) WHERE number IN t
WITH (1, 3) AS odd SELECT number FROM numbers(6) WHERE number IN odd
SELECT number IN (1, 2) AS k, count() FROM numbers(5) GROUP BY number IN (1, 2)
SELECT count() FROM numbers(30000) WHERE toString(number) IN (SELECT toString(number * 3) FROM numbers(20000))
