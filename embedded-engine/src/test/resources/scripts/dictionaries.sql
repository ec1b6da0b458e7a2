-- case: a dictionary with a simple key
CREATE TABLE towns (id UInt64, name String, people Nullable(UInt32), tags Array(String)) ENGINE = MergeTree ORDER BY id
INSERT INTO towns VALUES (1, 'Ulm', 120, ['a']), (2, 'Hof', NULL, [])
CREATE DICTIONARY d (id UInt32, name String DEFAULT 'nowhere', people Nullable(UInt32), tags Array(String), twice UInt64 EXPRESSION id * 2)
    PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 'towns')) LAYOUT(HASHED()) LIFETIME(MIN 0 MAX 0) COMMENT 'towns'
DESCRIBE d
SELECT * FROM d ORDER BY id
SELECT ${dictGet | dictGetOrNull}('d', '${name | people | twice}', number) AS v, toTypeName(v) FROM numbers(4)
SELECT dictGet(d, 'tags', number), dictHas('d', number), dictGetString($database.d, 'name', toUInt8(number)) FROM numbers(4)
SELECT dictGet('$database.d', ('name', 'twice'), number) AS v, toTypeName(v), v.twice FROM numbers(3)
SELECT dictGetOrDefault('d', ('name', 'twice'), number, ('x', 7)) AS v, toTypeName(v) FROM numbers(3)
SELECT dictGetOrDefault('d', 'name', number, toString(number)), dictGetUInt64OrDefault('d', 'twice', number, 9) FROM numbers(4)
SELECT dictGetOrDefault('d', 'people', number, ${5 | NULL}) AS v, toTypeName(v) FROM numbers(4)
SELECT dictGet('d', 'name', ${1 | toInt32(2) | toLowCardinality(materialize(1))}) AS v, toTypeName(v)
SELECT dictGet('d', 'name', k) AS v, toTypeName(v) FROM values('k Nullable(UInt64)', 1, NULL, 7)
SELECT ${dictHas('d', k) | dictGetOrDefault('d', 'name', k, 'x')} AS v, toTypeName(v) FROM values('k Nullable(UInt64)', 1, NULL, 7)
SELECT arrayMap(k -> dictGet('d', 'name', k), [2, 1, 0])
SELECT number, name FROM numbers(3) AS n LEFT JOIN d ON d.id = number ORDER BY number
refused: SELECT ${dictGet('d', 'none', 1) | dictGet('none', 'name', 1) | dictGet('d', 'name') | dictGet('towns', 'name', 1) | dictGet('d', 'name', -1)}
refused: ${INSERT INTO d VALUES (1) | DROP TABLE towns | DROP DICTIONARY towns | DROP VIEW d | RENAME TABLE towns TO t2}
CREATE TABLE over (id UInt64, name String) ENGINE = Dictionary($database.d)
SELECT * FROM over ORDER BY id
DROP TABLE over
SHOW TABLES
DROP DICTIONARY IF EXISTS ${d | d}
DROP TABLE towns

-- case: a view sees the dictionary as it was last loaded
CREATE TABLE prices (item String, cents UInt32) ENGINE = ReplacingMergeTree ORDER BY item
CREATE DICTIONARY d (item String, cents UInt32) PRIMARY KEY item
    SOURCE(CLICKHOUSE(QUERY 'SELECT item, cents FROM $database.prices FINAL')) LIFETIME(0) LAYOUT(COMPLEX_KEY_HASHED())
CREATE TABLE sales (n UInt8, item String, listed UInt32 MATERIALIZED dictGet('$database.d', 'cents', item)) ENGINE = MergeTree ORDER BY n
CREATE MATERIALIZED VIEW mv ENGINE = MergeTree ORDER BY n AS SELECT n, dictGet('d', 'cents', tuple(item)) AS cents, listed FROM sales
INSERT INTO prices VALUES ('tea', 100)
INSERT INTO sales VALUES (1, 'tea'), (2, 'jam')
INSERT INTO prices VALUES ('tea', 150), ('jam', 300)
INSERT INTO sales VALUES (3, 'tea'), (4, 'jam')
SYSTEM RELOAD DICTIONARY d
INSERT INTO sales VALUES (5, 'tea'), (6, 'jam')
SELECT * FROM mv ORDER BY n
refused: SYSTEM RELOAD DICTIONARY none

-- case: grouping by a look-up loads the dictionary when the view is created
CREATE TABLE t (id UInt64, name String) ENGINE = Memory
CREATE DICTIONARY d (id UInt64, name String) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE t)) LIFETIME(0) LAYOUT(FLAT)
CREATE TABLE s (id UInt64) ENGINE = Null
CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT dictGet('d', 'name', id) AS name, count() AS n FROM s GROUP BY name
INSERT INTO t VALUES (1, 'a')
INSERT INTO s VALUES (1)
SELECT * FROM mv

-- case: repeated keys, by layout
CREATE TABLE t (id UInt64, n UInt8) ENGINE = MergeTree ORDER BY (id, n)
INSERT INTO t VALUES (1, 1), (1, 2), (2, 3)
CREATE DICTIONARY flat (id UInt64, n UInt8) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 't')) LIFETIME(0) LAYOUT(FLAT())
CREATE DICTIONARY hashed (id UInt64, n UInt8) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 't')) LIFETIME(0) LAYOUT(HASHED())
CREATE DICTIONARY sparse (id UInt64, n UInt8) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 't')) LIFETIME(0) LAYOUT(SPARSE_HASHED())
CREATE DICTIONARY arrayed (id UInt64, n UInt8) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 't')) LIFETIME(0) LAYOUT(HASHED_ARRAY())
CREATE DICTIONARY complex (id UInt64, n UInt8) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 't')) LIFETIME(0) LAYOUT(COMPLEX_KEY_HASHED())
CREATE DICTIONARY direct (id UInt64, n UInt8) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 't')) LAYOUT(DIRECT())
CREATE DICTIONARY part (id UInt64, n UInt8) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 't' WHERE 'n > 1')) LIFETIME(0) LAYOUT(HASHED())
SELECT dictGet('${flat | hashed | sparse | arrayed | complex | direct | part}', 'n', 1)
INSERT INTO t VALUES (3, 4)
SELECT dictGet('${hashed | direct}', 'n', 3)
EXCHANGE DICTIONARIES flat AND hashed
RENAME DICTIONARY flat TO renamed
SELECT dictGet('renamed', 'n', 1)

-- case: columns of a query are taken by name
CREATE DICTIONARY d (a String, id UInt64, b String) PRIMARY KEY id SOURCE(CLICKHOUSE(QUERY 'SELECT \'x\' AS b, 1 AS id, \'y\' AS a')) LIFETIME(0) LAYOUT(HASHED())
SELECT * FROM d
CREATE DICTIONARY e (a String, id UInt64, b String) PRIMARY KEY id SOURCE(CLICKHOUSE(QUERY 'SELECT 1, \'2\', \'3\'')) LIFETIME(0) LAYOUT(HASHED())
either: SELECT * FROM e
CREATE DICTIONARY f (id UInt64, b String) PRIMARY KEY id SOURCE(CLICKHOUSE(QUERY 'SELECT 1 AS id, \'2\' AS a, \'3\' AS b')) LIFETIME(0) LAYOUT(HASHED())
either: SELECT * FROM f
CREATE DICTIONARY g (id UInt64, b String DEFAULT 'none') PRIMARY KEY id SOURCE(CLICKHOUSE(QUERY 'SELECT 1 AS id, NULL::Nullable(String) AS b')) LIFETIME(0) LAYOUT(HASHED())
either: SELECT * FROM g

-- case: composite keys, ranges and networks
CREATE TABLE rates (currency String, kind UInt8, since Date, till Nullable(Date), rate Float64) ENGINE = Memory
INSERT INTO rates VALUES ('EUR', 1, '2024-01-01', '2024-01-31', 1.1), ('EUR', 2, '2024-01-20', NULL, 1.2), ('GBP', 1, '2024-01-01', '2024-01-05', 1.3)
CREATE DICTIONARY pair (currency String, kind UInt8, rate Float64 DEFAULT -1) PRIMARY KEY currency, kind SOURCE(CLICKHOUSE(TABLE 'rates')) LIFETIME(300) LAYOUT(COMPLEX_KEY_HASHED())
SELECT dictGet('pair', 'rate', ('EUR', number)) FROM numbers(4)
refused: SELECT dictGet('pair', 'rate', 'EUR')
CREATE DICTIONARY dated (currency String, since Date, till Nullable(Date), rate Float64) PRIMARY KEY currency SOURCE(CLICKHOUSE(TABLE 'rates'))
    LIFETIME(0) LAYOUT(COMPLEX_KEY_RANGE_HASHED()) RANGE(MIN since MAX till)
SELECT dictGet('dated', 'rate', '${EUR | GBP}', toDate('2023-12-26') + 6 * number), dictHas('dated', 'GBP', toDate('2024-01-04') + number) FROM numbers(8)
CREATE TABLE networks (prefix String, owner String) ENGINE = Memory
INSERT INTO networks VALUES ('10.0.0.0/8', 'wide'), ('10.1.0.0/16', 'narrow'), ('2001:db8::/32', 'six')
CREATE DICTIONARY owners (prefix String, owner String) PRIMARY KEY prefix SOURCE(CLICKHOUSE(TABLE 'networks')) LIFETIME(0) LAYOUT(IP_TRIE)
SELECT dictGet('owners', 'owner', ${toIPv4(a) | tuple(IPv4StringToNum(a)) | toIPv6(a)}) FROM values('a String', '10.2.0.1', '10.1.2.3', '11.0.0.0')
SELECT dictGet('owners', 'owner', ${toIPv6(a) | IPv6StringToNum(a)}) FROM values('a String', '2001:db8::1', '2002::')
CREATE DICTIONARY empty (id UInt64, n UInt8 DEFAULT 7) PRIMARY KEY id SOURCE(NULL()) LIFETIME(0) LAYOUT(FLAT())
SELECT dictGet('empty', 'n', 1)

-- case: joinGet and the Join engine
CREATE TABLE ${first (k UInt8, v String) ENGINE = Join(ANY, LEFT, k) | every (k UInt8, v String) ENGINE = Join(ALL, INNER, k)}
CREATE TABLE last (k UInt8, v String) ENGINE = Join(ANY, LEFT, k) SETTINGS join_any_take_last_row = 1
INSERT INTO ${first | every | last} VALUES (1, 'a'), (2, 'b'), (1, 'c')
INSERT INTO ${first | every | last} VALUES (2, 'd'), (3, 'e')
SELECT * FROM ${first | every | last} ORDER BY ALL
SELECT ${joinGet | joinGetOrNull}(${first | 'last'}, 'v', toUInt8(number)) AS v, toTypeName(v) FROM numbers(5)
SELECT k, v FROM values('k UInt8', 1, 4) AS s ${ANY LEFT JOIN first | INNER JOIN every} USING k ORDER BY ALL
refused: SELECT k, v FROM values('k UInt8', 1, 4) AS s ${LEFT JOIN first | ANY LEFT JOIN every} USING k
refused: SELECT joinGet(${every, 'v', 1 | first, 'none', 1 | first, 'v', 'x'})
ALTER TABLE first DELETE WHERE k = 1
CREATE TABLE s (k UInt8) ENGINE = Null
CREATE MATERIALIZED VIEW mv ENGINE = Memory AS SELECT k, joinGet('$database.first', 'v', k) AS v FROM s
INSERT INTO s VALUES (1), (2)
SELECT * FROM mv
CREATE TABLE allowed (k UInt8) ENGINE = Set
INSERT INTO allowed VALUES (2)
SELECT number FROM numbers(4) WHERE toUInt8(number) IN allowed
