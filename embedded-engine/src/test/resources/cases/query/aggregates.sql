-- from: numbers(0)
count(), sum(number), avg(number), min(toString(number)), max(toNullable(number)), uniq(number), groupArray(number), quantile(number), sumOrNull(number)
-- from: numbers(20000)
count(DISTINCT number % 7), countDistinct(number % 7), COUNT(*), SUM(DISTINCT number % 7), median(number), countIf(number % 3 = 0), uniq(number % 5, number % 7)
count(NULL), sum(NULL), max(NULL), uniq(NULL), countIf(NULL), sumIf(number, NULL)
max(toLowCardinality(toString(number))), any(1), argMax(toLowCardinality('a'), number), min((number % 5, -number))
refused: sum(toString(number))
refused: sumIf(number, number)
refused: quantile(2)(number)
refused: avgSimpleState(number)
-- from:
SELECT number % 5 AS k, count(), sum(toDecimal64(number, 2)), min(toString(number)), argMax(number, -number), uniq(number), uniqExact(intDiv(number, 9)),
    sumMap([number % 3], [number]), sumForEach(range(number % 4)), groupUniqArray(toString(number % 11)), sumIf(nullIf(number, 1), k > 1) FROM numbers(30000) GROUP BY k
SELECT sumMerge(s), avgMerge(a), uniqMerge(u), argMinMerge(m), quantilesMerge(0.5, 0.9)(q), sumMapMerge(p), countMerge(c)
    FROM (SELECT sumState(number) AS s, avgState(number) AS a, uniqState(number) AS u, argMinState(toString(number), -number) AS m,
    quantilesState(0.5, 0.9)(number) AS q, sumMapState([number % 2], [number]) AS p, countStateIf(number > 5) AS c FROM numbers(3000) GROUP BY number % 9)
SELECT finalizeAggregation(avgMergeState(a)), sumIfMergeIf(s, k > 2) FROM (SELECT number % 9 AS k, avgState(number) AS a, sumIfState(number, number > 50) AS s FROM numbers(300) GROUP BY k)
SELECT max(m), sum(s) FROM (SELECT maxSimpleState(number) AS m, sumSimpleState(number) AS s FROM numbers(9) GROUP BY number % 2)
SELECT number, uniq(number % 3) OVER w, groupArray(number) OVER w, quantile(number) OVER w FROM numbers(6) WINDOW w AS (ORDER BY number) ORDER BY number
SELECT finalizeAggregation(deltaSumTimestampStateIf(number % 7 / 2, toDateTime(number), number > 2)), groupArrayArraySimpleState([number % 2]), anyLastSimpleState(toString(number)),
    finalizeAggregation(quantilesStateIf(0.5, 0.9)(number, number > 2)), finalizeAggregation(sumForEachState([number, 1])), finalizeAggregation(groupArrayState(toString(number))),
    finalizeAggregation(quantileDeterministicState(0.5)(number, number)), finalizeAggregation(varSampStableState(number)), finalizeAggregation(anyState(number)),
    finalizeAggregation(sumMapState(map('a', number))), finalizeAggregation(quantilesTDigestStateIf(0.5)(number, number > 2)), minSimpleState(toDate(number)) FROM numbers(30)
SELECT finalizeAggregation(quantilesTDigestMergeState(0.5, 0.9)(s)), finalizeAggregation(quantileTDigestMergeState(0.9)(o))
    FROM (SELECT quantilesTDigestState(0.5, 0.9)(number) AS s, quantileTDigestState(0.9)(number / 3) AS o FROM numbers(60) GROUP BY number % 3)
