-- case: a cell of VALUES is read as its column's type, or else as an expression
CREATE TABLE t (u UInt8, n Nullable(Int8), f Float32, m Decimal(18, 4), s String, d Date, ts DateTime('Asia/Tokyo'), p DateTime64(3), b Bool, e Enum8('a' = 1, 'b' = 5), a Array(UInt8), tu Tuple(UInt8, String), ma Map(String, UInt8)) ENGINE = Memory
INSERT INTO t (${u | n | f | m | s | b}) VALUES (${1 | 300 | -1 | 1.5 | 1e3 | 0x10 | true | NULL | 255 + 2 | '1'})
INSERT INTO t (m) VALUES (12345678901234.5678), (1.00005), (1 / 3), ('1.23456')
INSERT INTO t (n) VALUES ('a'), ('')
INSERT INTO t (s) VALUES ('it''s\n\x00\q'), ([1]), (toDate(1)), ($$raw\n$$), (concat('a', 'b'))
INSERT INTO t (${d | ts | p}) VALUES (${5 | 1700000000 | 1700000000.5 | 1700000000123 | '2020-01-02' | '2020-01-02 03:04:05.678' | toDate('2020-01-02') | toDateTime(100000) + 1})
INSERT INTO t (e) VALUES ('b'), (5)
INSERT INTO t (a, tu, ma) VALUES ([1, 300], (1, 'a'), {'a': 1}), ([], tuple(2, 3), map('b', 1 + 1)), ([NULL], NULL, map()), ('[1]', (NULL, NULL), NULL)
refused: INSERT INTO t (u) VALUES ${('x') | (1, 2) | (nope)}
refused: INSERT INTO t (e) VALUES ('c')
SELECT * FROM t ORDER BY ALL
