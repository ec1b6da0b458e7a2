-- Supertypes
either: toTypeName([${toUInt8(1) | toInt8(1) | toUInt32(1) | toInt64(1) | toUInt64(1) | toInt128(1) | toUInt256(1) | toFloat32(1) | toDecimal32(1, 0) | toDecimal64(1, 12) | true},
  ${toUInt16(1) | toInt32(1) | toUInt64(1) | toUInt128(1) | toFloat32(1) | toDecimal32(1, 2) | toDecimal32(1, 0) | NULL}])
toTypeName([${toDate(1) | toDate32(1) | toDateTime(1, 'Asia/Tokyo') | toDateTime64(1, 3, 'Europe/Paris')}, ${toDate(1) | toDate32(1) | toDateTime(1) | toDateTime64(1, 6)}])
toTypeName([${'a' | toFixedString('a', 1) | toLowCardinality('a') | toNullable('a')}, ${'b' | toFixedString('b', 2) | toLowCardinality('b') | NULL}])
toTypeName([[], [1], [NULL]]), toTypeName([(1, 'a'), (-1, NULL)]), toTypeName([(1, 2), NULL]), toTypeName([map(1, 2), map(300, -1)])
either: toTypeName([toIPv4('1.2.3.4'), toIPv6('::1')])

-- Names of types
CAST([], 'Array(${Decimal | Decimal(5) | Decimal64(3) | numeric(20, 2) | DateTime64 | DateTime(3) | DateTime(\'\') | DateTime64(6, \'Asia/Tokyo\') | timestamp
  | Enum(\'a\', \'b\') | Enum(\'a\' = 200, \'it\'\'s\' = -1) | Enum16(\'a\' = 1) | BIGINT UNSIGNED | varchar(20) | Double | boolean | BINARY(3) | IntervalDay
  | Tuple(`a b` Int8, values String) | Map(LowCardinality(String), Nullable(UUID)) | SimpleAggregateFunction(max, Nullable(UInt8))})')
refused: CAST([], 'Array(${Nullable(Array(Int8)) | Decimal(77, 1) | DateTime64(10) | FixedString(0) | Enum8(\'a\' = 200) | Enum8(\'a\' = 1, \'b\' = 1)
  | Map(Nullable(String), Int8) | Array | DateTime(\'Nowhere\') | string | LowCardinality(Array(Int8)) | Tuple(a Int8, a Int8)})')
unsupported: CAST([], 'Array(Point)')
