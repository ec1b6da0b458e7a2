-- case: float sums that cancel out
-- expect: healthy
CREATE TABLE t (shop String, balance Float64, mean AggregateFunction(avg, Float64), small Float32) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, sum(if(id < 300, 1, -1) * (1e9 + (id % 300) / 7)) AS balance, avgState(if(id < 300, 1, -1) * (1e9 + (id % 300) / 7)) AS mean, sum(cents / 7) AS small FROM src GROUP BY shop;
LOAD id % 7 < 3;
LOAD id % 7 >= 3;
OPTIMIZE TABLE t FINAL;

-- case: a float sum that is off by a millionth
-- expect: failing/value-mismatch
CREATE TABLE t (day Date, sales UInt64, euros Float64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales, sum(cents / 100) AS euros FROM src GROUP BY day;
HALVES;
INSERT INTO t VALUES ('2026-03-03', 0, 0.0002);

-- case: NaN, infinity and NULL equal themselves
-- expect: healthy
CREATE TABLE t (shop String, odd SimpleAggregateFunction(sum, Float64), none SimpleAggregateFunction(max, Nullable(UInt32)), mean AggregateFunction(avg, Nullable(UInt32))) ENGINE = AggregatingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, sum(multiIf(shop = 'a', nan, shop = 'b', inf, 1)) AS odd, max(if(shop = 'a', NULL, cents)) AS none, avgState(if(shop = 'a', NULL, cents)) AS mean FROM src GROUP BY shop;
HALVES;

-- case: the same mean of more rows
-- expect: failing/surplus-rows
CREATE TABLE t (day Date, mean AggregateFunction(avg, UInt32)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, avgState(cents) AS mean FROM src GROUP BY day;
HALVES;
INSERT INTO t SELECT toDate(ts) AS day, avgState(cents) FROM src WHERE day = '2026-03-03' GROUP BY day;

-- case: a set that lacks a member
-- expect: failing/missing-rows
CREATE TABLE t (day Date, ids AggregateFunction(uniqExact, UInt64)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, uniqExactState(id) AS ids FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: conditional states
-- expect: healthy
CREATE TABLE t (day Date, dear AggregateFunction(sumIf, UInt32, UInt8), buyers AggregateFunction(uniq, UInt32), none AggregateFunction(countIf, UInt8), mean AggregateFunction(avg, UInt32)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, sumIfState(cents, cents > 150) AS dear, uniqStateIf(buyer, shop = 'a') AS buyers, countIfState(shop = 'z') AS none, avgStateIf(cents, shop = 'b') AS mean FROM src GROUP BY day;
HALVES;

-- case: sketches, lists and spreads
-- expect: healthy
CREATE TABLE t (shop String, a AggregateFunction(uniqCombined, UInt64), b AggregateFunction(uniqHLL12, UInt64), c AggregateFunction(topK(3), UInt32), d AggregateFunction(groupArray, UInt32), e SimpleAggregateFunction(groupUniqArrayArray, Array(UInt32)), f AggregateFunction(varSampStable, UInt32), g AggregateFunction(quantiles(0.5, 0.99), UInt32), h AggregateFunction(quantilesTDigest(0.1, 0.9), UInt64), i AggregateFunction(quantileExact(0.3), UInt32), j AggregateFunction(quantileTiming, UInt32), k AggregateFunction(groupArray(3), UInt64)) ENGINE = AggregatingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, uniqCombinedState(id) AS a, uniqHLL12State(id) AS b, topKState(3)(buyer) AS c, groupArrayState(cents) AS d, groupUniqArray(buyer) AS e, varSampStableState(cents) AS f, quantilesState(0.5, 0.99)(cents) AS g, quantilesTDigestState(0.1, 0.9)(id) AS h, quantileExactState(0.3)(cents) AS i, quantileTimingState(cents) AS j, groupArrayState(3)(id) AS k FROM src GROUP BY shop;
LOAD id > 300;
LOAD id <= 300;

-- case: quantiles of other values
-- expect: failing/value-mismatch
CREATE TABLE t (day Date, middle AggregateFunction(quantiles(0.5, 0.9), UInt32)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, quantilesState(0.5, 0.9)(cents) AS middle FROM src GROUP BY day;
HALVES;
ALTER TABLE src UPDATE cents = cents * 10 WHERE toDate(ts) = '2026-03-03';

-- case: sums of maps and arrays
-- expect: healthy
CREATE TABLE t (day Date, a SimpleAggregateFunction(sumMap, Tuple(Array(String), Array(Float64))), b AggregateFunction(sumMap, Map(String, Float64)), c AggregateFunction(sumForEach, Array(Float64)), d SimpleAggregateFunction(maxMap, Tuple(Array(String), Array(UInt32)))) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, sumMap([shop], [cents / 7]) AS a, sumMapState(map(shop, cents / 7)) AS b, sumForEachState([cents / 7, id / 3]) AS c, maxMap([shop], [cents]) AS d FROM src GROUP BY day;
HALVES;

-- case: a nested map that Summing merges
-- expect: healthy
CREATE TABLE t (day Date, shopMap Nested(shop String, cents UInt64)) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, sumMap([shop], [cents]).1 AS `shopMap.shop`, sumMap([shop], [cents]).2 AS `shopMap.cents` FROM src GROUP BY day;
HALVES;

-- case: an untied argMax with another winner
-- expect: failing/value-mismatch
CREATE TABLE t (shop String, last AggregateFunction(argMax, UInt32, DateTime('UTC'))) ENGINE = AggregatingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, argMaxState(cents, ts) AS last FROM src GROUP BY shop;
LOAD id != 599;
LOSE id = 599;

-- case: columns that cannot be compared hide no lost row
-- expect: failing/missing-rows
-- says: column someone, as its value depends on the order of rows
-- says: column seen, as it depends on the clock
CREATE TABLE t (day Date, sales SimpleAggregateFunction(sum, UInt64), someone SimpleAggregateFunction(any, UInt32), seen SimpleAggregateFunction(max, DateTime)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales, any(buyer) AS someone, max(now()) AS seen FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: a key from the clock
-- expect: healthy
CREATE TABLE t (loaded DateTime64(6), shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY (loaded, shop);
CREATE MATERIALIZED VIEW mv TO t AS SELECT now64(6) AS loaded, shop, count() AS sales FROM src GROUP BY loaded, shop;
HALVES;

-- case: many types, cast on the way
-- expect: healthy
CREATE TABLE t (id Int64, at DateTime64(3, 'Asia/Tokyo'), shop Enum8('a' = 1, 'b' = 2, 'c' = 3), code FixedString(2), price Decimal(12, 2), u UUID, tags Map(LowCardinality(String), String), list Array(Nullable(UInt8)), pair Tuple(a UInt8, b String), ip IPv4, wide UInt128, ok Bool) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, ts AS at, shop, shop AS code, toDecimal32(cents, 2) / 100 AS price, toUUID(concat('00000000-0000-0000-0000-00000000', toString(1000 + id))) AS u, map('k', shop) AS tags, [nullIf(toUInt8(buyer), 3)] AS list, (toUInt8(buyer), shop) AS pair, toIPv4(buyer) AS ip, id AS wide, cents > 150 AS ok FROM src;
HALVES;

-- case: a JSON column is left out
-- expect: healthy
-- says: column body
CREATE TABLE t (id UInt64, body JSON) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW mv TO t AS SELECT id, concat('{"shop":"', shop, '"}') AS body FROM src;
HALVES;

-- case: fractions cut off by an integer column
-- expect: failing/schema-drift
CREATE TABLE t (day Date, sales UInt64, euros UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales, sum(cents / 7) AS euros FROM src GROUP BY day;
HALVES;

-- case: a narrow counter far from its limit, and a lost row
-- expect: failing/missing-rows
CREATE TABLE t (day Date, sales UInt32) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: a counter that has wrapped around
-- expect: failing/schema-drift
CREATE TABLE t (shop String, sales Int8) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales FROM src GROUP BY shop;
HALVES;
OPTIMIZE TABLE t FINAL;

-- case: a column TTL
-- expect: healthy
CREATE TABLE t (ts DateTime('UTC'), buyer UInt32 TTL ts + INTERVAL 1 DAY) ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW mv TO t AS SELECT ts, buyer FROM src;
HALVES;
OPTIMIZE TABLE t FINAL;

-- case: quantiles of nullable values
-- expect: healthy
CREATE TABLE t (shop String, a AggregateFunction(quantilesTDigest(0.5, 0.95), Nullable(UInt32)), b AggregateFunction(quantile, Nullable(UInt32))) ENGINE = AggregatingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, quantilesTDigestState(0.5, 0.95)(if(shop = 'a', NULL, cents)) AS a, quantileState(nullIf(cents, 100)) AS b FROM src GROUP BY shop;
HALVES;

-- case: sets in parts that have not merged
-- expect: failing/missing-rows
CREATE TABLE t (day Date, ids AggregateFunction(uniq, UInt64)) ENGINE = AggregatingMergeTree ORDER BY day SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1000000, max_parts_to_merge_at_once = 1;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, uniqState(id) AS ids FROM src GROUP BY day;
LOAD id % 2 = 0;
LOAD id % 2 = 1 AND id != 333;
LOSE id = 333;

-- case: sets of the same size with other members
-- expect: failing/value-mismatch
-- says: (1 not in the source)
CREATE TABLE t (day Date, sales SimpleAggregateFunction(sum, UInt64), ids AggregateFunction(uniq, UInt64)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales, uniqState(id) AS ids FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;
INSERT INTO t SELECT toDate(ts) AS day, count(), uniqState(id + 1000) FROM src WHERE id = 333 GROUP BY day;
OPTIMIZE TABLE t FINAL;

-- case: sets that are empty, of several columns, or so large that they are sampled
-- expect: healthy
CREATE TABLE t (day Date, none AggregateFunction(uniqIf, UInt64, UInt8), pairs AggregateFunction(uniq, String, UInt32), many AggregateFunction(uniqArray, Array(UInt64)), maybe AggregateFunction(uniq, Nullable(UInt64))) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, uniqIfState(id, shop = 'z') AS none, uniqState(toString(shop), buyer) AS pairs, uniqArrayState(range(id * 1000, id * 1000 + 1000)) AS many, uniqState(nullIf(id, 7)) AS maybe FROM src GROUP BY day;
LOAD id % 2 = 1;
LOAD id % 2 = 0;

-- case: quantiles that a lost row does not move
-- expect: failing/missing-rows
-- says: sampled expected actual steady expected actual digest expected actual
-- says: (of more or fewer values)
CREATE TABLE t (day Date, sampled AggregateFunction(quantiles(0.5, 0.9), UInt32), steady AggregateFunction(quantileDeterministic(0.5), UInt32, UInt64), digest AggregateFunction(quantilesTDigestIf(0.5), UInt32, UInt8)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, quantilesState(0.5, 0.9)(cents) AS sampled, quantileDeterministicState(0.5)(cents, id) AS steady, quantilesTDigestIfState(0.5)(cents, id > 5) AS digest FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;

-- case: quantiles of more values than their states keep
-- expect: healthy
CREATE TABLE t (day Date, sampled AggregateFunction(quantile(0.9), Float64), digest AggregateFunction(quantileTDigest(0.9), Float64)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, quantileState(0.9)(if(n = 7, nan, n / 3)) AS sampled, quantileTDigestState(0.9)(if(n = 7, nan, n / 3)) AS digest FROM src ARRAY JOIN range(300) AS n GROUP BY day;
LOAD id % 2 = 1;
LOAD id % 2 = 0;

-- case: lost refunds leave a negative sum too high, and are missing rows all the same
-- expect: failing/missing-rows
CREATE TABLE t (day Date, balance Int64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, sum(-toInt64(cents)) AS balance FROM src GROUP BY day;
LOAD id != 333;
LOSE id = 333;
