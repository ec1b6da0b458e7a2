-- Sources
SELECT * FROM numbers(${0 | 3 | 5, 2 | 1, 10, 3 | 1e1})
SELECT count(), sum(number) FROM numbers(20000)
SELECT number FROM system.numbers LIMIT 3
SELECT * FROM values((1, 'a'), (300, 'b'))
SELECT * FROM values(1, NULL, -1)
SELECT * FROM values('a', 'b')
SELECT * FROM values('a Nullable(Int8), b LowCardinality(String), c Array(Date)', (NULL, 'x', []), (1, 'y', ['2020-01-01']))
SELECT * FROM values('t Tuple(UInt8, String)', ((1, 'a')), ((2, 'b')))
refused: SELECT * FROM missing
unsupported: SELECT count() FROM zeros(1)

-- WHERE
SELECT number FROM numbers(5) WHERE ${number % 2 | 0 | 1 | NULL | number / 4 | nullIf(number, 2) > 1 | toLowCardinality(number) > 2}
SELECT intDiv(6, number) FROM numbers(4) WHERE number > 0
SELECT number FROM numbers(4) WHERE number != 0 AND intDiv(6, number) > 2
SELECT if(0, intDiv(1, 0), 1) AS a, if(1, 2, missing) AS b
SELECT count() FROM (SELECT intDiv(1, number) AS unused FROM numbers(3))
SELECT count() FROM (SELECT rand() % 2 AS r FROM numbers(1000) WHERE r = 1) WHERE r = 0
refused: SELECT 1 WHERE 'a'
refused: SELECT 1 FROM numbers(1) WHERE count() > 0

-- GROUP BY
SELECT number % 3 AS k, count(), sum(number), min(number), max(number), avg(number) FROM numbers(20000) GROUP BY ${k | 1 | ALL | number % 3}
SELECT k, count() FROM (SELECT ${toString(number % 3) | number % 3 / 2 | nullIf(number % 3, 1) | toLowCardinality(toString(number % 3))
  | range(number % 3) | (number % 2, toString(number % 3)) | toInt256(number % 3) - 1 | map('a', number % 3) | toDate(number % 3) | NULL
  | [nullIf(toString(number % 3), '1'), 'x'] | [range(number % 3), []] | toDecimal64(number % 3, 2) | toFixedString(toString(number % 3), 2)} AS k FROM numbers(50)) GROUP BY k
SELECT count(), sum(c) FROM (SELECT toString(number % 30011) AS s, number % 2 AS p, count() AS c FROM numbers(70000) GROUP BY s, p)
SELECT number % 2 + count(), 'a' FROM numbers(4) GROUP BY ALL
SELECT number % 2 AS a, number % 3 AS b FROM numbers(12) GROUP BY (a, b)
SELECT (number % 2) + 1, toString(number % 2) FROM numbers(4) GROUP BY number % 2
SELECT count() FROM numbers(6) GROUP BY number % 2
SELECT count(), sum(number), max(toString(number)), avg(number) FROM numbers(0)
SELECT 1 AS k, count() FROM numbers(${0 | 2}) GROUP BY ${k | ALL}
SELECT toLowCardinality(toString(number)) AS k, any(k), max(k) FROM numbers(2) GROUP BY k
SELECT number % 3 AS k, sum(number) AS s FROM numbers(10) GROUP BY k HAVING ${s > 12 | k = 1 | count() = 4 | max(number) = 7 OR k = 0}
SELECT count() FROM numbers(3) HAVING count() > ${2 | 3}
SELECT number FROM numbers(3) HAVING number > 0
SELECT 1 FROM numbers(3) ORDER BY count()
SELECT sumMerge(s), uniqMerge(u) FROM (SELECT sumState(number) AS s, uniqState(number % 7) AS u FROM numbers(20) GROUP BY number % 3)
SELECT quantiles(0.5, 1)(number), quantile(1 / 2)(number), toTypeName(quantilesState(0.5, 1, 1.0)(number)) FROM numbers(5)
refused: SELECT number, count() FROM numbers(2)
refused: SELECT number FROM numbers(2) GROUP BY number % 2
refused: SELECT sum(count()) FROM numbers(2)
refused: SELECT count() FROM numbers(2) GROUP BY 1
refused: SELECT number FROM numbers(2) GROUP BY 2
unsupported: SELECT count() FROM numbers(2) GROUP BY number WITH TOTALS
SELECT number % 2 AS a, toString(number % 3) AS b, a + 1, count(), uniqExact(number) FROM numbers(${0 | 7})
  GROUP BY ${ROLLUP(a, b) | a, b WITH CUBE} ${HAVING count() > 1 | }
SELECT a, toDate(b), count() FROM (SELECT number % 2 AS a, number % 3 AS b FROM numbers(${0 | 7})) GROUP BY GROUPING SETS ((a, toDate(b)), a, (), (toDate(b)))

-- DISTINCT, ORDER BY and LIMIT
SELECT DISTINCT number % 3, nullIf(number % 2, 0) FROM numbers(20000)
SELECT DISTINCT ON (number % 3) number FROM numbers(9) ORDER BY number DESC
SELECT count() FROM (SELECT DISTINCT number % 3 AS a, number % 2 AS b FROM numbers(12))
SELECT x FROM values('x Nullable(Float64)', 1, NULL, nan, -inf, 0, inf) ORDER BY x ${ASC | DESC} ${NULLS FIRST | NULLS LAST}
SELECT x FROM values('x UInt64', 1, 18446744073709551615, 0) ORDER BY x
SELECT x FROM values('x String', 'b', 'é', '', 'ab', 'B') ORDER BY x DESC
SELECT x FROM values('x UUID', '00000000-0000-0001-0000-000000000000', '00000000-0000-0000-f000-000000000000', 'f0000000-0000-0000-0000-000000000001') ORDER BY x
SELECT x FROM values('x Array(Nullable(Int8))', [1], [], [NULL], [1, 2], [-1]) ORDER BY x ${ASC | DESC}
SELECT x FROM values('x Enum8(\'z\' = 1, \'a\' = 2)', 'a', 'z') ORDER BY x
SELECT number % 2 AS a, number AS b FROM numbers(5) ORDER BY ${a DESC, b | 1, 2 DESC | ALL | ALL DESC | (a, -b) | -1 DESC}
SELECT number FROM numbers(100000) ORDER BY number * 7919 % 100003 DESC LIMIT 3 OFFSET 2
SELECT number FROM numbers(20000) LIMIT ${0 | 2 | 8191, 3 | 2 OFFSET 19999 | 1 + 1}
SELECT number FROM numbers(5) OFFSET 3
SELECT number FROM numbers(12) ORDER BY number DESC LIMIT ${1 | 1, 2} BY number % 3 LIMIT 4
refused: SELECT number FROM numbers(2) LIMIT number
unsupported: SELECT number FROM numbers(5) LIMIT -2
unsupported: SELECT number FROM numbers(2) ORDER BY number WITH FILL
unsupported: SELECT number FROM numbers(2) ORDER BY number LIMIT 1 WITH TIES

-- UNION
SELECT 1 AS a, 'x' AS b UNION ALL SELECT -1, NULL UNION ALL SELECT 300, 'z'
SELECT toLowCardinality('a') AS x UNION ALL SELECT ${toLowCardinality('b') | 'b'}
SELECT number % 3 AS n FROM numbers(6) UNION DISTINCT SELECT 5 UNION DISTINCT SELECT 1
SELECT k, sum(v) FROM (SELECT 1 AS k, 2 AS v, 3 AS unused UNION ALL SELECT number, number, number FROM numbers(3)) GROUP BY k
(SELECT number FROM numbers(3) ORDER BY number DESC LIMIT 1) UNION ALL (SELECT 9)
refused: SELECT 1 UNION ALL SELECT 1, 2
refused: SELECT 1 UNION SELECT 2
unsupported: SELECT 1 UNION ALL SELECT 'a'
unsupported: SELECT 1 INTERSECT SELECT 1

-- Settings
SELECT 1 SETTINGS max_threads = 1, join_use_nulls = 0
unsupported: SELECT 1 SETTINGS ${prefer_column_name_to_alias = 1 | limit = 1}

-- ClickHouse moves arithmetic with a constant out of these aggregates, which changes the rounding.
-- from: values('k UInt8, i UInt32, f Float64, g Float32, d Decimal(9, 2), z Nullable(Int16)', (1, 1, 0.1, 0.1, 0.01, 1), (1, 7, 0.7, 0.7, 0.07, NULL), (1, 4000000000, 0.2, 0.2, 1.01, 9)) GROUP BY k
${sum | avg | min | max}(${i | f | g | d | z} ${/ 3 | * 7 / -3 | + 1 | - 3})
${sum | avg | min | max}(${3 * | 1 - | 3 /} ${i | f | z}), sum(f + 0.1), sum(i * 0.1), sumIf(f / 3, i > 1)
-- from:
SELECT min(number + 1) AS low, max(5 - number) AS high, sum(number / 3) AS total FROM numbers(0)
