-- case: a source TTL, and a loss after its horizon
-- expect: failing/missing-rows
-- says: the TTL of
RECENT;
DAILY;
LOAD id != 555;
LOSE id = 555;
ALTER TABLE src MODIFY TTL ts + INTERVAL 100 HOUR SETTINGS mutations_sync = 2;

-- case: a target TTL shorter than the source's history
-- expect: healthy
RECENT;
DAILY;
HALVES;
ALTER TABLE daily MODIFY TTL day + INTERVAL 3 DAY SETTINGS mutations_sync = 2;

-- case: a TTL on both sides, through a default column and in milliseconds
-- expect: healthy
RECENT;
CREATE OR REPLACE TABLE src (ms Int64, day Date DEFAULT toDate(fromUnixTimestamp64Milli(ms)), shop String) ENGINE = MergeTree PARTITION BY day ORDER BY ms;
CREATE TABLE t (hour Int64, sales UInt64) ENGINE = SummingMergeTree ORDER BY hour;
CREATE MATERIALIZED VIEW mv TO t AS SELECT intDiv(ms, 3600000) * 3600000 AS hour, count() AS sales FROM src GROUP BY hour;
INSERT INTO src (ms, shop) SELECT toInt64(ts) * 1000, shop FROM made;
ALTER TABLE src MODIFY TTL day + INTERVAL 5 DAY SETTINGS mutations_sync = 2;
ALTER TABLE t MODIFY TTL toDateTime(hour / 1000) + INTERVAL 3 DAY SETTINGS mutations_sync = 2;

-- case: a TTL in milliseconds hides no surplus after its horizon
-- expect: failing/surplus-rows
RECENT;
CREATE OR REPLACE TABLE src (ms Int64, shop String) ENGINE = MergeTree ORDER BY ms;
CREATE TABLE t (hour Int64, sales UInt64) ENGINE = SummingMergeTree ORDER BY hour;
CREATE MATERIALIZED VIEW mv TO t AS SELECT intDiv(ms, 3600000) * 3600000 AS hour, count() AS sales FROM src GROUP BY hour;
INSERT INTO src SELECT toInt64(ts) * 1000, shop FROM made;
ALTER TABLE src MODIFY TTL toDateTime(ms / 1000) + INTERVAL 4 DAY SETTINGS mutations_sync = 2;
INSERT INTO t SELECT max(hour), 1 FROM t;

-- case: a TTL that deletes only some rows
-- expect: healthy
RECENT;
DAILY;
HALVES;
ALTER TABLE src MODIFY TTL ts + INTERVAL 3 DAY DELETE WHERE shop = 'a';
OPTIMIZE TABLE src FINAL;

-- case: a TTL read from a column
-- expect: healthy
RECENT;
DAILY;
HALVES;
ALTER TABLE src MODIFY TTL ts + toIntervalDay(buyer + 4) SETTINGS mutations_sync = 2;

-- case: a TTL that rolls the target up
-- expect: healthy
RECENT;
DAILY;
HALVES;
ALTER TABLE daily MODIFY TTL day + INTERVAL 4 DAY GROUP BY day SET sales = sum(sales), total = sum(total) SETTINGS mutations_sync = 2;

-- case: totals without a time key over a source with a TTL
-- expect: unverified
RECENT;
CREATE TABLE t (shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales FROM src GROUP BY shop;
HALVES;
ALTER TABLE src MODIFY TTL ts + INTERVAL 3 DAY SETTINGS mutations_sync = 2;

-- case: totals without a time key over a TTL that has removed nothing
-- expect: healthy
RECENT;
CREATE TABLE t (shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales FROM src GROUP BY shop;
ALTER TABLE src MODIFY TTL ts + INTERVAL 30 DAY;
HALVES;

-- case: totals without a time key over dropped partitions
-- expect: unverified
CREATE TABLE t (shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales FROM src GROUP BY shop;
HALVES;
ALTER TABLE src DROP PARTITION '2026-03-01';

-- case: a month of which the source dropped the first days
-- expect: unverified
CREATE TABLE t (month Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toStartOfMonth(ts) AS month, count() AS sales FROM src GROUP BY month;
HALVES;
ALTER TABLE src DROP PARTITION '2026-03-01';

-- case: old rows deleted in the middle of a day
-- expect: healthy
DAILY;
HALVES;
ALTER TABLE src DELETE WHERE ts < '2026-03-01 12:00:00';

-- case: old rows removed by a lightweight delete
-- expect: healthy
SOURCE MergeTree ORDER BY ts;
DAILY;
HALVES;
DELETE FROM src WHERE ts < '2026-03-02 12:00:00';

-- case: days in another time zone over dropped partitions
-- expect: healthy
CREATE TABLE t (day Date, start DateTime('America/Los_Angeles'), sales UInt64) ENGINE = SummingMergeTree ORDER BY (day, start);
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts, 'America/Los_Angeles') AS day, toStartOfDay(ts, 'America/Los_Angeles') AS start, count() AS sales FROM src GROUP BY day, start;
HALVES;
ALTER TABLE src DROP PARTITION '2026-03-01';

-- case: a cutoff, and a loss in the first whole day after it
-- expect: failing/missing-rows
-- says: before 2026-03-03
LOAD id < 200;
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE ts >= '2026-03-03 00:00:00' GROUP BY day;
INSERT INTO t SELECT toDate(ts) AS day, count() FROM src GROUP BY day;
LOAD id >= 200 AND id != 255;
LOSE id = 255;

-- case: a cutoff on the day, written the other way round
-- expect: healthy
LOAD id < 300;
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE toDate('2026-03-03') < day GROUP BY day;
INSERT INTO t SELECT toDate(ts) AS day, count() FROM src GROUP BY day;
LOAD id >= 300;

-- case: a cutoff without a time key
-- expect: unverified
LOAD id < 300;
CREATE TABLE t (shop String, sales UInt64) ENGINE = SummingMergeTree ORDER BY shop;
CREATE MATERIALIZED VIEW mv TO t AS SELECT shop, count() AS sales FROM src WHERE ts >= '2026-03-04 00:00:00' GROUP BY shop;
INSERT INTO t SELECT shop, count() FROM src GROUP BY shop;
LOAD id >= 300;

-- case: a filter on the clock
-- expect: healthy
RECENT;
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE ts > now() - INTERVAL 4 DAY GROUP BY day;
HALVES;
INSERT INTO t VALUES (today() - 6, 100);

-- case: a filter on chance
-- expect: unverified
CREATE TABLE t (day Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src WHERE rand() % 2 = 0 GROUP BY day;
HALVES;

-- case: times far apart and at the ends of their types
-- expect: failing/missing-rows
CREATE OR REPLACE TABLE src (at DateTime64(3, 'UTC')) ENGINE = MergeTree ORDER BY at;
CREATE TABLE t (at DateTime64(3, 'UTC')) ENGINE = MergeTree ORDER BY at;
CREATE MATERIALIZED VIEW mv TO t AS SELECT at FROM src;
INSERT INTO src VALUES ('1900-01-01 00:00:00'), ('1969-12-31 23:59:59.500'), ('1970-01-01 00:00:00'), ('2026-03-01 23:59:59.999'), ('2299-12-31 23:59:59.999');
DETACH TABLE mv SYNC;
INSERT INTO src VALUES ('1969-12-30 23:59:59.500');
ATTACH TABLE mv;

-- case: a month as a number
-- expect: failing/surplus-rows
CREATE TABLE t (day UInt32, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mv TO t AS SELECT toYYYYMMDD(ts) AS day, count() AS sales FROM src GROUP BY day;
HALVES;
INSERT INTO t VALUES (20260304, 2);

-- case: a TTL from the clock that has removed nothing excuses no loss
-- expect: failing/missing-rows
DAILY;
ALTER TABLE daily ADD COLUMN loaded DateTime DEFAULT now(), MODIFY TTL loaded + INTERVAL 30 DAY;
LOAD id != 333;
LOSE id = 333;

-- case: partitions by arrival, dropped, held rows of later keys than the oldest late row
-- expect: healthy
CREATE OR REPLACE VIEW made AS SELECT number AS id, toDateTime('2026-03-01', 'UTC') + number * 864 AS received, received - if(number % 10 = 0, 3 * 86400, 0) AS ts, 'a' AS shop, 1 AS cents FROM numbers(600);
SOURCE MergeTree PARTITION BY toDate(received) ORDER BY ts;
DAILY;
HALVES;
ALTER TABLE src DROP PARTITION '2026-03-01';
ALTER TABLE src DROP PARTITION '2026-03-02';

-- case: old rows deleted by their time of arrival
-- expect: unverified
CREATE OR REPLACE VIEW made AS SELECT number AS id, toDateTime('2026-03-01', 'UTC') + number * 864 AS received, received - if(number % 10 = 0, 3 * 86400, 0) AS ts, 'a' AS shop, 1 AS cents FROM numbers(600);
SOURCE MergeTree ORDER BY ts;
DAILY;
HALVES;
ALTER TABLE src DELETE WHERE received < '2026-03-03 00:00:00';
