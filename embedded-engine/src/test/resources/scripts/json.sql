-- case: the types that are inferred for paths
CREATE TABLE t (id UInt8, j JSON) ENGINE = MergeTree ORDER BY id
INSERT INTO t VALUES (1, '{"a":1,"b":{"c":"x/y","d":[1,2],"e":null},"f":1.5,"g":"2020-01-02","h":"2020-01-02 03:04:05","i":"2020-01-02T03:04:05.123Z",
    "k":true,"l":[1,"a"],"m":[{"x":1},{"y":"s"}],"n":[],"o":{},"p":18446744073709551615,"q":"12","r":[[1],[2.5]],"s":[null],"t":[1,null,2.5],"u":[true,1],
    "v":["2020-01-02","x"],"w":[-1,18446744073709551615],"x":[1,[2]],"y":["2020-01-02","2020-01-02 03:04:05"],"z":[{"a":1},1],"a.z":1e3,"aa":[[],[1]],
    "ab":[[]],"ac":[1,18446744073709551615],"ad":[[1],null],"ae":[{"a":1},null],"af":[[1],["a"]],"ag":[[1,"a"],[2]],"ah":[{}],"ai":[true,"a"],
    "aj":"10.0.0.1","ak":"0001-01-01T00:00:00Z","al":"123e4567-e89b-12d3-a456-426614174000","am":"1.20.3","an":[{"x":[{"y":1}]}],"":{"":2},"a-":3}')
SELECT ${j | JSONAllPathsWithTypes(j) | JSONAllPaths(j) | toString(j) | toJSONString(j) | empty(j), notEmpty(j) | [j], (j, 1)} FROM t
SELECT j.b, j.a, j.g, j.l, j.m, j.b.c, j.^b, [j.g, j.b.c, j.none] FROM t FORMAT ${TSVWithNamesAndTypes | CSV | JSONEachRow}
SELECT j.a.:Int64, j.a.:String, j.a.Int64, j.m[].x, j.m[].y.:String, j.an[].x[].y, j.b.d.:`Array(Nullable(Int64))`, t.j.f, j.^none FROM t FORMAT TSVWithNamesAndTypes
SELECT getSubcolumn(j, 'b.c'), tupleElement(j, 'a'), dynamicType(j.l), dynamicElement(j.a, 'Int64'), j.m[].size0 FROM t
SELECT x.x FROM t ARRAY JOIN j.m[] AS x
SELECT arrayMap(x -> x.y::String, j.m[]), j.m[][1], length(j.m[]), j.b.d[2], dynamicType(j.b.d[2]) FROM t
SELECT ${JSONExtractRaw | JSONHas}(j, ${'a' | 'b' | 'b', 'c' | 'g' | 'f' | 'k' | 'none'}) FROM t
SELECT JSONExtractString(j, ${'p' | 'b', 'c' | 'g' | 'h' | 'k' | 'none'}), JSONExtractInt(j, 'a-'), JSONExtractUInt(j, 'p'), JSONExtractFloat(j, 'f'), JSONExtractBool(j, 'k') FROM t
unsupported: SELECT JSONExtractInt(j, 'g') FROM t
refused: SELECT ${count() FROM t GROUP BY j.a | id FROM t ORDER BY j.a | j['a'] FROM t | j::Map(String, String) FROM t}
refused: INSERT INTO t VALUES (2, '${[1] |  | x}')
refused: INSERT INTO t VALUES (2, '{"a":{"b":1},"a.b":2}')
refused: CREATE TABLE keyed (j JSON) ENGINE = MergeTree ORDER BY ${j | j.a}

-- case: a string or an array takes a type that its path already has
CREATE TABLE t (id UInt8, j JSON) ENGINE = Memory
INSERT INTO t FORMAT JSONEachRow {"id":1,"j":{"a":"x","b":"2020-01-02 03:04:05","c":[1.5],"d":1.5,"e":[1,"a"],"f":"2020-01-02"}}⏎{"id":2,"j":{"a":"2020-01-02","b":"2020-01-02T03:04:05.9Z","c":[1],"d":2,"e":[2],"f":"2020-01-02 03:04:05"}}⏎{"id":3,"j":{"b":"soon","c":[],"e":[{"k":1}],"f":"2020-01-03"}}⏎{"id":4}⏎{"id":5,"j":null}
SELECT j, JSONAllPathsWithTypes(j) FROM t ORDER BY id
SELECT s::JSON AS j, JSONAllPathsWithTypes(j) FROM (SELECT toString(j) AS s FROM t ORDER BY id DESC)
unsupported: SELECT '{"a":"02/01/2020"}'::JSON

-- case: typed paths, skipped paths and limits
CREATE TABLE t (id UInt8, j JSON(z String, SKIP b.c, max_dynamic_types = 4, a.b UInt8, SKIP REGEXP 'x.', `c d` Date, max_dynamic_paths = 2, tags Array(LowCardinality(String)),
    n Nullable(Float64), m Map(String, UInt8), p Tuple(x UInt8, y String), `at` DateTime64(3, 'UTC'), u UUID)) ENGINE = MergeTree ORDER BY (j.z, j.k.:Int64 IS NULL)
DESCRIBE t
INSERT INTO t VALUES (1, '{"z":7,"a":{"b":"5","c":1},"b":{"c":1,"cc":2},"axe":1,"c d":"2024-02-03","tags":["a",1,null],"m":{"k":1},"p":{"y":"w"},"k":1,"l":2,"o":3,
    "at":"2024-02-03T04:05:06.789Z","u":"123e4567-e89b-12d3-a456-426614174000"}'), (2, '{"z":{"q":1},"n":"1.5","tags":[]}'), (3, '{}')
SELECT ${j | JSONAllPathsWithTypes(j) | j.a.b, j.a.c, j.a, j.z, j.n, j.tags, j.p.y, j.m, j.^a, j.o} FROM t ORDER BY id FORMAT TSVWithNamesAndTypes
refused: INSERT INTO t VALUES (4, '{"a":{"b":${300 | "x" | [1]}}}')
ALTER TABLE t ADD COLUMN more JSON DEFAULT '{"k":1}', ADD COLUMN k Int64 MATERIALIZED j.k
ALTER TABLE t MODIFY COLUMN more JSON(k String, l UInt8)
SELECT more, k FROM t ORDER BY id
SELECT map('a', 1)::JSON, (1, 'a')::Tuple(x UInt8, y String)::JSON, '{"a":1}'::JSON::JSON(a String), JSONExtract('{"a":{"b":[1]}}', 'a', 'JSON')

-- case: views read paths and write objects
CREATE TABLE raw (line String) ENGINE = Null
CREATE TABLE events (id UInt8, body JSON(kind LowCardinality(String)), extra Nullable(JSON)) ENGINE = ReplacingMergeTree ORDER BY id
CREATE MATERIALIZED VIEW parse TO events AS SELECT JSONExtractUInt(line, 'id') AS id, line AS body, nullIf(JSONExtractRaw(line, 'user'), '') AS extra FROM raw
CREATE TABLE totals (kind String, town String, cents SimpleAggregateFunction(sum, Int64), last AggregateFunction(argMax, JSON(kind LowCardinality(String)), UInt8),
    one SimpleAggregateFunction(any, JSON)) ENGINE = AggregatingMergeTree ORDER BY (kind, town)
CREATE MATERIALIZED VIEW sums TO totals AS SELECT body.kind AS kind, body.user.town::String AS town, sum(toInt64(body.cents)) AS cents, argMaxState(body, id) AS last,
    any(body.^user) AS one FROM events WHERE body.cents IS NOT NULL GROUP BY kind, town
CREATE MATERIALIZED VIEW keys ENGINE = Memory AS SELECT DISTINCT path.1 AS name, path.2 AS type FROM events ARRAY JOIN JSONAllPathsWithTypes(body) AS path
INSERT INTO raw VALUES ('{"id":1,"kind":"sale","cents":5,"user":{"town":"Ulm"}}'), ('{"id":2,"kind":"sale","cents":"7"}'), ('{"id":3,"kind":"visit"}')
INSERT INTO raw VALUES ('{"id":4,"kind":"sale","cents":1.5,"user":{"town":"Ulm"}}')
OPTIMIZE TABLE totals FINAL
SELECT kind, town, cents, finalizeAggregation(last), one FROM totals ORDER BY kind, town
SELECT * FROM keys ORDER BY ALL
SELECT *, extra.town FROM events FINAL ORDER BY id
SELECT toString(body.^user) AS user, count() FROM events GROUP BY body.^user ORDER BY user
SELECT toString(body.cents) AS c, count() FROM events GROUP BY body.cents ORDER BY c SETTINGS allow_suspicious_types_in_group_by = 1

-- case: Dynamic
CREATE TABLE t (id UInt8, d Dynamic) ENGINE = MergeTree ORDER BY id
INSERT INTO t VALUES (1, 1), (2, -1.5), (3, NULL), (4, toUInt8(7)), (5, '12'), (6, [1, 2]), (7, '2020-01-02'), (8, true), (9, 'it''s')
SELECT d, dynamicType(d), d.Int64, d.`Array(Int64)`, d IS NULL, toString(d), d::Nullable(String), coalesce(d, 'none'), if(id = 1, 0, d), assumeNotNull(d) FROM t ORDER BY id FORMAT TSVWithNamesAndTypes
CREATE TABLE ${numbers | strings} (id UInt8, d Dynamic) ENGINE = Memory
INSERT INTO numbers VALUES (1, 1), (2, -1.5), (3, NULL), (4, toUInt8(7))
INSERT INTO strings VALUES (1, NULL), (2, '12'), (3, 'it''s')
SELECT ${d + 1 | d * id | -d | round(d) | d = 1 | d > 0 | NOT d | toFloat64(d) | d::Nullable(Int32) | toDecimal64(d, 2) | toJSONString(d) | concat(d, 'x') | cityHash64(d)} AS x, toTypeName(x) FROM numbers ORDER BY id
SELECT ${lower(d) | d LIKE '1%' | length(d) | empty(d) | toInt32OrNull(d) | d = '12' | substring(d, 2) | trimBoth(d) | startsWith(d, 'i') | d::Nullable(UInt8)} AS x, toTypeName(x) FROM strings ORDER BY id
SELECT count(d), any(d), anyLast(d), argMax(d, id), groupArray(d) FROM (SELECT * FROM t WHERE id > 2 ORDER BY id)
SELECT count() FROM (SELECT DISTINCT d FROM t)
SELECT id FROM numbers WHERE d > 0 ORDER BY id
refused: SELECT ${d + 1 | toUInt8(d) | d IN (1, 2)} FROM t
SELECT dynamicType(${toLowCardinality('a') | [1, NULL] | materialize(toNullable(1)) | NULL | (1, 'a') | now()}::Dynamic(max_types = 3))

-- case: Variant
CREATE TABLE t (id UInt8, v Variant(String, UInt64, Array(UInt8), Date, Float64)) ENGINE = MergeTree ORDER BY id
INSERT INTO t VALUES (1, 1), (2, 'a'), (3, [1, 2]), (4, NULL), (5, 1.5), (6, '2020-01-02'), (7, -1), (8, '5')
INSERT INTO t SELECT 9, toUInt64(3)
INSERT INTO t FORMAT TSV⏎10	7⏎11	x⏎12	\N⏎13	[3]
SELECT v, variantType(v), v.UInt64, variantElement(v, 'Array(UInt8)'), v IS NULL, toString(v), dynamicType(v::Dynamic) FROM t ORDER BY id FORMAT TSVWithNamesAndTypes
refused: SELECT ${v.UInt8 FROM t | 1::Int8::Variant(String, UInt8) | NULL::Variant(Nullable(String))}
SELECT ${'5' | 'x' | toUInt8(5)}::Variant(UInt8, String) AS v, variantType(v), toTypeName(v)
SELECT ${if(number = 0, '5', 1) | multiIf(number = 0, '5', number = 1, NULL, 1.5) | [number, '5', NULL][number + 1]} AS v, variantType(v), toTypeName(v) FROM numbers(3)
SELECT materialize(toUInt8(5)::Variant(UInt8, String)) AS v, v + 1 AS w, toTypeName(w), v = 5

-- case: each function that runs on the values of a Dynamic
CREATE TABLE t (n Dynamic, s Dynamic, d Dynamic) ENGINE = Memory
INSERT INTO t VALUES (7, ' http://www.a.org/b ', '2020-01-02 03:04:05'), (-2.5, '2020-01-02 03:04:05x', '2020-03-04 00:00:00'), (NULL, NULL, NULL)
SELECT n - 1, n / 2, intDiv(n, 2), n % 2, abs(n), floor(n), ceil(n), n != 7, n < 7, n <= 7, n >= 7, sipHash64(n), xxHash64(n), toYYYYMM(d), toYYYYMMDD(d),
    toStartOfDay(d), toStartOfHour(d), toStartOfMinute(d), toStartOfMonth(d), toDate(d), toDateTime64(d, 3) FROM t FORMAT TSVWithNamesAndTypes
SELECT notEmpty(s), endsWith(s, 'x'), s ILIKE '%B%', s NOT LIKE '%b%', s NOT ILIKE '%B%', match(s, 'w+'), lengthUTF8(s), position(s, 'a'), positionCaseInsensitive(s, 'A'),
    upper(s), left(s, 3), right(s, 3), replaceAll(s, 'w', 'v'), replaceOne(s, 'w', 'v'), replaceRegexpAll(s, 'w+', ''), replaceRegexpOne(s, 'w', ''), extract(s, '\\d+'),
    domain(trimLeft(s)), domainWithoutWWW(trimBoth(s)), path(trimRight(s)), toFloat64OrZero(s), parseDateTimeBestEffortOrNull(left(toString(d), 19)::Dynamic) FROM t
    WHERE s IS NOT NULL FORMAT TSVWithNamesAndTypes
