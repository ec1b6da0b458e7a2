-- The shapes of data for which the engine has a faster way.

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

-- Many keys that lie close together: scattered, growing, shrinking, around the ends of Int64, and with a late outlier
SELECT count(), sum(cityHash64(k, c, s)) FROM (SELECT ${number * 7919 % 50000 | number | -toInt64(number) | number % 70000 + 9223372036854750000
    | toInt64(number % 60000) - 30000 | if(number = 90000, 1000000000000, number % 40000) | number * 40} AS k, count() AS c, sum(number) AS s FROM numbers(120000) GROUP BY k)
SELECT countIf(number * 3 IN (SELECT number * 2 + 30000 FROM numbers(40000))), countIf(bitNot(number) IN (SELECT number FROM numbers(40000))) FROM numbers(90000)

-- Numbers of every length, in blocks with and without one that is negative or too long
SELECT sum(cityHash64(number, toString(${number | number * 9973 | number * 499999999979 | toInt64(number) - 1 | number * 500000000000000 | number % 2 = 0 | toBool(number % 2)}))) FROM numbers(20000)
SELECT toString(toUInt64(intExp10(intDiv(number, 2)) - number % 2)) FROM numbers(${16 | 32 | 34}) ORDER BY number

-- Strings around the lengths of one and two words, with any number of separators in a word
-- from: (SELECT number AS n, substring(repeat(['a/bc', '/', 'é/', 'abcdefg', '\0/ÿ.'][number % 5 + 1], 20), number % 3 + 1, number % ${9 | 23}) AS s FROM numbers(300))
splitByChar(${'/' | '\0' | 'g'}, s), splitByChar('/', s)[${1 | 3 | -1}]
s LIKE ${'%/%' | '%fga%' | '%c%/b%'}, position(s, ${'/' | 'bc' | 'ÿ'}), position(s, 'a', n % 12 + 1)
substring(s, ${2 | 9}, ${5 | 12}), concat(s, '-', toString(n % 7), s), [s, '', toString(n)]
map(s, 1, 'a/c', 2)[${'a/b' | 'a/c' | '' | substring(s, 1, 7)}]
-- from:

-- A subquery's columns that the condition does not need are computed for the rows that pass
SELECT n, q, t FROM (SELECT n, q, concat(toString(n), s) AS t, s FROM (SELECT number AS n, intDiv(60, number) AS q, toString(number % 4) AS s FROM numbers(12)))
    WHERE ${n > 0 | n > 0 AND s != '2' | n > 99} ORDER BY n
SELECT n, a FROM (SELECT number AS n, arrayMap(x -> x + n, [1, n]) AS a, toString(n) AS s FROM numbers(12)) WHERE ${s LIKE '1%' | s != '' | a[1] % 2} ORDER BY n
SELECT count() FROM (SELECT rand64() AS r, r AS same FROM numbers(1000)) WHERE r % 2 = 0 HAVING max(same % 2) = 1
refused: SELECT q FROM (SELECT number AS n, intDiv(60, number) AS q FROM numbers(12)) WHERE n < 5

-- Constants beside columns
-- from: numbers(70)
map('', toString(number), 'a longer key', 'x'), ['', '', toString(number)], mapKeys(map('', number))
${number | toInt8(number - 5) | toUInt32(number * 60000000)} ${+ | - | *} ${3 | -128 | 18446744073709551615}
length(splitByChar('/', repeat('/', number * 50))), position(concat(repeat('a', number), 'b'), 'b'), position(repeat('a', number), 'b')
