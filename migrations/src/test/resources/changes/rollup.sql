CREATE TABLE rides (ts DateTime, dock LowCardinality(String), bike String, rider UInt32, state String, cents UInt32, tip Nullable(UInt32))
  ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (dock, ts);
CREATE TABLE daily (day Date, dock String, trips UInt64, cents UInt64) ENGINE = SummingMergeTree ORDER BY (day, dock);
CREATE MATERIALIZED VIEW daily_mv TO daily AS
  SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents FROM rides WHERE state = 'paid' GROUP BY day, dock;

-- change: a new key outside the sorting key
-- expect: daily_mv warning key-mismatch at 1:2
ALTER TABLE daily ADD COLUMN bike String;
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, bike, count() AS trips, sum(cents) AS cents FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a new key in the sorting key
ALTER TABLE daily ADD COLUMN bike String, MODIFY ORDER BY (day, dock, bike);
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, bike, count() AS trips, sum(cents) AS cents FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a distinct count in a Summing table
-- expect: daily_mv warning unmergeable-aggregate at 1:2
ALTER TABLE daily ADD COLUMN riders UInt64;
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents, uniq(rider) AS riders FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a new sum, with its history added
ALTER TABLE daily ADD COLUMN tips UInt64;
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents, sum(ifNull(tip, 0)) AS tips FROM rides WHERE state = 'paid' GROUP BY ALL;
INSERT INTO daily (day, dock, tips) SELECT toDate(ts) AS day, dock, sum(ifNull(tip, 0)) FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a new sum, with all history added again
-- expect: daily_mv critical surplus-rows at 1:3
ALTER TABLE daily ADD COLUMN tips UInt64;
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents, sum(ifNull(tip, 0)) AS tips FROM rides WHERE state = 'paid' GROUP BY ALL;
INSERT INTO daily SELECT toDate(ts) AS day, dock, count(), sum(cents), sum(ifNull(tip, 0)) FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a column no longer written
-- expect: daily_mv warning schema-drift at 1:1
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a column retired
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips FROM rides WHERE state = 'paid' GROUP BY ALL;
ALTER TABLE daily DROP COLUMN cents;

-- change: an output without a column
-- expect: daily_mv critical schema-drift at 1:1
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS amount FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a filter in the wrong case
-- expect: daily_mv warning missing-rows at 1:1
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents FROM rides WHERE state = 'Paid' GROUP BY ALL;

-- change: a filter turned round
-- expect: daily_mv warning missing-rows at 1:1
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents FROM rides WHERE state != 'paid' GROUP BY ALL;

-- change: a wider filter
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents FROM rides WHERE state IN ('settled', 'paid') GROUP BY ALL;

-- change: a narrower filter, on a new column
ALTER TABLE rides ADD COLUMN channel String;
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents FROM rides WHERE state = 'paid' AND channel LIKE 'app%' AND rides.cents > 500 GROUP BY ALL;

-- change: a source column renamed under the view
-- expect: daily_mv critical schema-drift at 1:1
ALTER TABLE rides RENAME COLUMN cents TO amount;

-- change: a source column renamed with the view
ALTER TABLE rides RENAME COLUMN cents TO amount;
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(amount) AS cents FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a source column dropped under the view
-- expect: daily_mv critical broken-view at 1:1
ALTER TABLE rides DROP COLUMN cents;

-- change: a misspelt statement
-- expect: daily_mv critical broken-view at 1:1
ALTER TABLE daily ADD COLUM bike String;

-- change: an empty table swapped in
-- expect: daily_mv critical missing-rows at 1:2
CREATE TABLE resorted (day Date, dock String, trips UInt64, cents UInt64) ENGINE = SummingMergeTree ORDER BY (dock, day);
EXCHANGE TABLES daily AND resorted;
DROP TABLE resorted;

-- change: a filled table swapped in
CREATE TABLE resorted (day Date, dock String, trips UInt64, cents UInt64) ENGINE = SummingMergeTree ORDER BY (dock, day);
INSERT INTO resorted SELECT * FROM daily;
EXCHANGE TABLES daily AND resorted;
DROP TABLE resorted;

-- change: a table swapped in with two columns crossed
-- expect: daily_mv critical surplus-rows at 1:3
CREATE TABLE resorted (day Date, dock String, cents UInt64, trips UInt64) ENGINE = SummingMergeTree ORDER BY (dock, day);
INSERT INTO resorted SELECT * FROM daily;
EXCHANGE TABLES daily AND resorted;

-- change: a table copied in one migration and swapped in by the next
-- expect: daily_mv warning missing-rows at 2:1
CREATE TABLE resorted (day Date, dock String, trips UInt64, cents UInt64) ENGINE = SummingMergeTree ORDER BY (dock, day);
INSERT INTO resorted SELECT * FROM daily;
-- next file
EXCHANGE TABLES daily AND resorted;

-- change: history loaded a second time
-- expect: daily_mv critical surplus-rows at 1:3
DROP VIEW daily_mv;
CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents FROM rides WHERE state = 'paid' GROUP BY day, dock;
INSERT INTO daily SELECT toDate(ts) AS day, dock, count(), sum(cents) FROM rides WHERE state = 'paid' GROUP BY day, dock;

-- change: history rebuilt
TRUNCATE TABLE daily;
INSERT INTO daily SELECT toDate(ts) AS day, dock, count(), sum(cents) FROM rides WHERE state = 'paid' GROUP BY day, dock;

-- change: history rebuilt without the filter
-- expect: daily_mv critical surplus-rows at 1:2
TRUNCATE TABLE daily;
INSERT INTO daily SELECT toDate(ts) AS day, dock, count(), sum(cents) FROM rides GROUP BY day, dock;

-- change: history rebuilt with another sum
-- expect: daily_mv critical value-mismatch at 1:2
TRUNCATE TABLE daily;
INSERT INTO daily SELECT toDate(ts) AS day, dock, count(), sum(cents * 100) FROM rides WHERE state = 'paid' GROUP BY day, dock;

-- change: history thrown away on purpose
-- mvwatch: accept missing-rows: the old figures were wrong
TRUNCATE TABLE daily;

-- change: a second view for the same rows
-- expect: daily_mv critical duplicate-view at 1:1
-- expect: daily_v2_mv critical duplicate-view at 1:1
CREATE MATERIALIZED VIEW daily_v2_mv TO daily AS SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents FROM rides WHERE state = 'paid' GROUP BY day, dock;

-- change: a view dropped in one migration and created by the next
-- expect: daily_mv warning missing-rows at 1:1
DROP VIEW daily_mv;
-- next file
CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents FROM rides WHERE state = 'paid' GROUP BY day, dock;

-- change: a column added in one migration and written from the next
ALTER TABLE daily ADD COLUMN longest SimpleAggregateFunction(max, UInt32);
-- next file
ALTER TABLE daily_mv MODIFY QUERY SELECT toDate(ts) AS day, dock, count() AS trips, sum(cents) AS cents, max(rider) AS longest FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a view left detached
-- expect: daily_mv critical broken-view at 1:1
DETACH TABLE daily_mv;

-- change: the target dropped
-- expect: daily_mv critical broken-view at 1:1
DROP TABLE daily;

-- change: the source swapped by RENAME
-- expect: daily_mv critical broken-view at 1:3
CREATE TABLE rides_new AS rides;
INSERT INTO rides_new SELECT * FROM rides;
RENAME TABLE rides TO rides_old, rides_new TO rides;

-- change: the source copied and exchanged
CREATE TABLE rides_new AS rides;
INSERT INTO rides_new SELECT * FROM rides;
EXCHANGE TABLES rides AND rides_new;

-- change: the source exchanged and then copied, through the view
-- expect: daily_mv critical surplus-rows at 1:3
CREATE TABLE rides_new AS rides;
EXCHANGE TABLES rides AND rides_new;
INSERT INTO rides SELECT * FROM rides_new;

-- change: rows updated in the source alone
-- expect: daily_mv warning value-mismatch at 1:1
ALTER TABLE rides UPDATE cents = 0 WHERE bike = 'loaner' SETTINGS mutations_sync = 1;

-- change: rows deleted from both tables
ALTER TABLE rides DELETE WHERE dock = 'depot' SETTINGS mutations_sync = 1;
ALTER TABLE daily DELETE WHERE dock = 'depot' SETTINGS mutations_sync = 1;

-- change: a new view without a backfill
-- note: bikes_mv populate-gap
CREATE TABLE bikes (bike String, trips UInt64) ENGINE = SummingMergeTree ORDER BY bike;
CREATE MATERIALIZED VIEW bikes_mv TO bikes AS SELECT bike, count() AS trips FROM rides GROUP BY bike;

-- change: a new view with a backfill up to its cutoff
CREATE TABLE bikes (bike String, trips UInt64) ENGINE = SummingMergeTree ORDER BY bike;
CREATE MATERIALIZED VIEW bikes_mv TO bikes AS SELECT bike, count() AS trips FROM rides WHERE ts >= '2031-03-01 00:00:00' GROUP BY bike;
-- next file
INSERT INTO bikes SELECT bike, count() FROM rides WHERE ts < '2031-03-01 00:00:00' GROUP BY bike;

-- change: a new view, and in the next migration a backfill without a cutoff
-- expect: bikes_mv warning surplus-rows at 2:1
CREATE TABLE bikes (bike String, trips UInt64) ENGINE = SummingMergeTree ORDER BY bike;
CREATE MATERIALIZED VIEW bikes_mv TO bikes AS SELECT bike, count() AS trips FROM rides GROUP BY bike;
-- next file
INSERT INTO bikes SELECT bike, count() FROM rides GROUP BY bike;

-- change: a new view with POPULATE, and a backfill as well
-- expect: bikes_mv critical surplus-rows at 1:2
CREATE MATERIALIZED VIEW bikes_mv ENGINE = SummingMergeTree ORDER BY bike POPULATE AS SELECT bike, count() AS trips FROM rides GROUP BY bike;
INSERT INTO bikes_mv SELECT bike, count() FROM rides GROUP BY bike;

-- change: a successor with one more key, filled from the old table
CREATE TABLE by_bike (day Date, dock String, bike String, trips UInt64, cents UInt64) ENGINE = SummingMergeTree ORDER BY (day, dock, bike);
INSERT INTO by_bike SELECT day, dock, '', trips, cents FROM daily;
CREATE MATERIALIZED VIEW by_bike_mv TO by_bike AS SELECT toDate(ts) AS day, dock, bike, count() AS trips, sum(cents) AS cents FROM rides WHERE state = 'paid' GROUP BY ALL;

-- change: a NULL into a column that takes none
-- expect: tips_mv warning view-errors at 1:2
CREATE TABLE tips (ts DateTime, tip UInt32) ENGINE = MergeTree ORDER BY ts;
CREATE MATERIALIZED VIEW tips_mv TO tips AS SELECT ts, tip FROM rides;

-- change: a function that the engine lacks, beside a loss
-- expect: daily_mv critical missing-rows at 1:2
-- expect: cells_mv unverified
CREATE MATERIALIZED VIEW cells_mv ENGINE = MergeTree ORDER BY cell AS SELECT mortonEncode(rider, cents) AS cell FROM rides;
TRUNCATE TABLE daily;

-- change: an index, a TTL and a comment
ALTER TABLE rides ADD INDEX by_bike bike TYPE bloom_filter GRANULARITY 4;
ALTER TABLE rides MODIFY TTL ts + INTERVAL 20 YEAR;
ALTER TABLE daily MODIFY COMMENT 'Paid rides';
OPTIMIZE TABLE daily FINAL;
