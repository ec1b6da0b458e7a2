-- Keys in long runs, in short ones, and in long ones that turn short
SELECT k, count(), sum(number / 7), uniq(number % 1000), uniq(toString(number)), uniqIf(number, number % 3 = 0) FROM numbers(30000)
    GROUP BY ${intDiv(number, 700) | intDiv(number, 9) % 50 | intDiv(number, 300) % 7 | if(number % 1024 < 20, 0, number % 60)} AS k ORDER BY k
SELECT a, b, c, count(), sum(number / 3) FROM numbers(20000)
    GROUP BY intDiv(number, 1000) AS a, toString(intDiv(number, 130) % 3) AS b, nullIf(intDiv(number, 470) % 2, 0) AS c ORDER BY a, b, c
SELECT count(), sum(b) FROM (SELECT intDiv(number, 100) AS a FROM numbers(20000)) AS l JOIN (SELECT 3 * number AS b FROM numbers(50)) AS r ON a = b
SELECT countIf(intDiv(number, 100) IN (SELECT 3 * number FROM numbers(50))) FROM numbers(20000)

-- Sets of uniq that are copied whole: below, at and past the size at which they are thinned
SELECT uniq(number % ${5 | 4096 | 65536 | 65537 | 300000}), arrayReduce('uniq', range(140000)) FROM numbers(400000)
SELECT uniqMerge(s), finalizeAggregation(uniqMergeState(s)), sum(finalizeAggregation(s))
    FROM (SELECT ${intDiv(number, 60000) | number < 100 | number < 200000 | number % 3 | intDiv(number, 7)} AS k, uniqState(number % ${3 | 70000 | 250000}) AS s
    FROM numbers(250000) GROUP BY k ORDER BY k ${ASC | DESC})

-- Times that stay in a bucket, leave it, and come back
SELECT toStartOfHour(toDateTime(${number * 1200 | 30000 - number * 1199 | number % 3 * 1800 | 4294967295 - number * 1000}, 'UTC')) AS a,
    toStartOfFiveMinutes(toDateTime64(number * 149.9995, 3, 'UTC')) AS b FROM numbers(20) ORDER BY number

-- Constant divisors, with and without a negative or very large dividend in the block
SELECT sum(n % ${7 | 256 | 100003 | 4294967296}), sum(intDiv(n, 10)), min(intDiv(n, 2))
    FROM (SELECT ${number * 7919 | toInt64(number) - 2 | number * 9223372036854775 | toUInt32(number * 2147483)} AS n FROM numbers(2000))
