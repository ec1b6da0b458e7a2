-- from: (SELECT number AS n, number % 2 AS p, intDiv(number, 3) AS o, nullIf(number * 10, 30) AS v FROM numbers(9))
n, row_number() OVER (${ORDER BY n DESC | PARTITION BY p ORDER BY n})
n, ${rank | dense_rank | percent_rank | cume_dist}() OVER (${ORDER BY o | PARTITION BY p ORDER BY o DESC})
n, ntile(${1 | 4 | 20}) OVER (ORDER BY n)
n, ${lag | lead | lagInFrame | leadInFrame}(${v | n, 2 | n, 1, 99 | toString(n), p}) OVER (PARTITION BY p ORDER BY n)
n, ${lagInFrame(n, 2) | leadInFrame(v) | nth_value(n, 2) | first_value(v) | last_value(n)} OVER (ORDER BY n ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING)
n, ${sum(v) | count() | max(n) | uniqExact(o)} OVER (${PARTITION BY p | ORDER BY o | ORDER BY n ROWS 2 PRECEDING | ORDER BY n ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING
  | ORDER BY o RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING | ORDER BY o DESC RANGE BETWEEN 1 PRECEDING AND CURRENT ROW | PARTITION BY p ORDER BY n RANGE BETWEEN 2 PRECEDING AND 3 FOLLOWING})
n, groupArray(n) OVER (ORDER BY n), sum(n) OVER ()
n, finalizeAggregation(sumState(n) OVER (ORDER BY n))
refused: row_number()
refused: sum(row_number() OVER ())
refused: lagInFrame(toUInt8(n), 1, 300) OVER ()
refused: sum(n) OVER (ROWS BETWEEN 1 FOLLOWING AND 1 PRECEDING)
refused: sum(n) OVER missing

-- from:
SELECT number % 3 AS k, sum(number) AS s, sum(s) OVER (), rank() OVER (ORDER BY count() DESC, k) FROM numbers(10) GROUP BY k
SELECT number, sum(number) OVER w, count() OVER (w ROWS 1 PRECEDING) AS c FROM numbers(4) WINDOW w AS (ORDER BY number)
SELECT number, row_number() OVER (PARTITION BY number % 2 ORDER BY number DESC) AS place FROM numbers(6) QUALIFY place = 1
SELECT number, count() OVER () AS total FROM numbers(20000) ORDER BY number DESC LIMIT 2
SELECT sum(number) OVER () FROM numbers(0)
refused: SELECT number FROM numbers(2) WHERE row_number() OVER () = 1
