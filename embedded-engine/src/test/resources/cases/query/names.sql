-- Literals and the names of result columns
SELECT 1, -1, -129, 255, 256, 65536, 4294967296, -2147483649, 18446744073709551615, 1.0, -0.0, 1e3, true, NULL, 'a\tb', dummy
SELECT 1 + 1 AS a, a + 1, (2 AS b) + b, [1, 2], (1, 2), [number], -number, t.number, number::String FROM numbers(1) AS t
SELECT count(*), COUNT(), SUM(number), count(DISTINCT number), sum(number) FILTER (WHERE number > 0) FROM numbers(2)
SELECT 1 IN (1, 2), arrayMap(x -> x + 1, [1]), CASE WHEN number = 0 THEN 'a' ELSE 'b' END FROM numbers(1)
SELECT number, number FROM numbers(2)
SELECT * FROM (SELECT number + 1, 2 FROM numbers(2))
SELECT `plus(number, 1)` FROM (SELECT number + 1 FROM numbers(2))
SELECT system.one.dummy, one.dummy FROM system.one

-- Aliases
SELECT number + 1 AS number, number + 2 FROM numbers(2)
SELECT number + 2, number + 1 AS number FROM numbers(2)
SELECT number + 1 AS number FROM numbers(4) WHERE number > 2
SELECT number + 1 AS number, t.number AS original FROM numbers(2) AS t
SELECT b + 1 AS a, a + 10 AS b FROM (SELECT 100 AS a, 1000 AS b)
SELECT a AS b, b AS a FROM (SELECT 1 AS a, 2 AS b)
SELECT x + 1 AS y, y * 2 AS z, x * 10 AS x FROM (SELECT 3 AS x)
SELECT a, b FROM (SELECT 1 AS a, 5 AS c) WHERE (c + 1 AS b) > 0
SELECT 1 AS a, x FROM (SELECT a AS x)
SELECT number + 1 AS a, number + 1 AS a FROM numbers(1)
SELECT *, x + 1 AS y FROM (SELECT 1 AS x)
SELECT sum(x) AS x FROM (SELECT number AS x FROM numbers(4))
SELECT intDiv(number, 2) AS number, count() FROM numbers(5) GROUP BY number
SELECT toString(x) AS x, length(x) FROM (SELECT 123 AS x)
SELECT (1, 2)::Tuple(a UInt8, b UInt8) AS t, t.b
refused: SELECT number + 1 AS a, a + 1 AS number FROM numbers(1)
refused: SELECT 1 AS x, 2 AS x
refused: SELECT sum(x) AS x, avg(x) FROM (SELECT 1 AS x)
refused: SELECT sum(x) AS x FROM (SELECT 1 AS x) WHERE x > 0
refused: SELECT missing FROM numbers(1)
refused: SELECT a + 1 AS a
refused: SELECT u.number FROM numbers(1) AS t

-- WITH
WITH 1 + 1 AS a, (SELECT 3) AS s SELECT a, a + 1, s, s + 1
WITH number + 1 AS y SELECT * FROM (SELECT y FROM numbers(2))
WITH 5 AS x SELECT * FROM (SELECT x FROM (SELECT 1 AS x))
WITH 5 AS x SELECT x FROM (SELECT 1 AS x)
WITH t AS (SELECT number AS n FROM numbers(3)), u AS (SELECT n + 1 AS n FROM t) SELECT t.n, u.n FROM t JOIN u ON t.n = u.n
WITH t AS (SELECT 1 AS n) SELECT * FROM t UNION ALL SELECT n + 1 FROM t
WITH 7 AS x SELECT x UNION ALL SELECT x + 1
WITH t AS (SELECT 1 AS n) SELECT * FROM (WITH t AS (SELECT n + 1 AS n FROM t) SELECT * FROM t)
WITH t(a, b) AS (SELECT 1, 2) SELECT b, a FROM t
WITH x -> x + 1 AS f SELECT f(number), arrayMap(f, [1, 2]) FROM numbers(2)
WITH sum(number) AS total SELECT total + 1 FROM numbers(4)
WITH missing AS unused SELECT 1
unsupported: WITH RECURSIVE t AS (SELECT 1 AS n UNION ALL SELECT n + 1 FROM t WHERE n < 3) SELECT * FROM t

-- Lambdas
SELECT arrayMap(number -> number + 1, [1, 2]), arrayMap(x -> x + number, range(number)) FROM numbers(3)
SELECT arrayMap(x -> arrayMap(y -> x * y + number, [1, 2]), [3, 4]) FROM numbers(2)
SELECT arrayMap(x -> arrayMap(x -> x + 1, [x + 1, x]), [number]) FROM numbers(2)
SELECT arrayMap(x -> x + 1, [number]) AS a, arrayMap(x -> x + 1 + a[1], [number + 5]) FROM numbers(2)
unsupported: SELECT x + 1 AS a, arrayMap(x -> x + a, [10]) FROM (SELECT 1 AS x)
SELECT arrayMap(x -> (x + 1 AS y) * y, [1, 2])
SELECT arrayMap(t -> t.a, [(1, 2)]::Array(Tuple(a UInt8, b UInt8)))
SELECT arrayMap(x -> if(x = 0, 0, intDiv(number, x)), [0, 1, 2]) FROM numbers(3)
SELECT arrayMap(x -> x + sum(number), [1, 2]) FROM numbers(4)
SELECT arrayMap(x -> x * 2, [number % 2]) AS k, arrayFilter(y -> has(k, y), [0, 2]), count() FROM numbers(5) GROUP BY k
refused: SELECT x -> x
refused: SELECT abs(x -> x)

-- Asterisks, untuple and subcolumns
SELECT * EXCEPT (b), t.* EXCEPT a FROM (SELECT 1 AS a, 2 AS b, 3 AS c) AS t
SELECT * EXCEPT '^b' FROM (SELECT 1 AS a, 2 AS b, 3 AS bc)
SELECT * REPLACE (a + 10 AS a) FROM (SELECT 1 AS a, 2 AS b)
SELECT * APPLY toString APPLY length, * APPLY (x -> x + 1) FROM (SELECT 10 AS a, 2 AS b)
SELECT * APPLY sum, COLUMNS('^n') APPLY quantile(0.5) FROM numbers(3)
SELECT COLUMNS('b'), COLUMNS(c, a) FROM (SELECT 1 AS a, 2 AS b, 3 AS c)
SELECT tuple(*) AS t, tuple(* EXCEPT a, 5) AS u FROM (SELECT 1 AS a, 2 AS b)
SELECT untuple((1, 2)), untuple((3, 4)) AS u, untuple(CAST((5, 6), 'Tuple(a Int8, b Int8)')) AS n
SELECT plus(untuple((number, 2))) AS s FROM numbers(2)
SELECT t.a, t.1, m.keys, m.values, r.size0, n.null, q.a, s.t.a
  FROM (SELECT CAST((1, 2), 'Tuple(a Int8, b Int8)') AS t, map(1, 2) AS m, [1] AS r, toNullable(1) AS n, [t] AS q) AS s
SELECT t.* FROM (SELECT CAST((1, 2), 'Tuple(a Int8, b Int8)') AS t)
SELECT n.a, `n.a`, s.n.a FROM (SELECT [1] AS `n.a`) AS s
refused: SELECT * EXCEPT STRICT (missing) FROM numbers(1)
refused: SELECT untuple(1)
refused: SELECT * EXCEPT number FROM numbers(1)
