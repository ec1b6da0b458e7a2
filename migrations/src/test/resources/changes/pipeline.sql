CREATE TABLE raw.queue ON CLUSTER '{cluster}' (message String) ENGINE = Kafka('broker.invalid:9092', 'rides', 'rides', 'JSONAsString');
CREATE TABLE raw.rides_local ON CLUSTER '{cluster}' (
  ts DateTime64(3), id UUID, dock String, rider UInt32, kind Enum8('start' = 1, 'end' = 2), km Float64, tags Map(String, String)
) ENGINE = ReplicatedMergeTree('/tables/{shard}/rides', '{replica}') ORDER BY (dock, ts) TTL toDateTime(ts) + INTERVAL 14 DAY;
CREATE TABLE raw.rides AS raw.rides_local ENGINE = Distributed('{cluster}', raw, rides_local, rand());
CREATE MATERIALIZED VIEW raw.rides_mv TO raw.rides AS
  SELECT parseDateTime64BestEffort(JSONExtractString(message, 'at')) AS ts, toUUID(JSONExtractString(message, 'id')) AS id,
    JSONExtractString(message, 'dock', 'name') AS dock, toUInt32(JSONExtractString(message, 'rider')) AS rider,
    JSONExtractString(message, 'kind') AS kind, JSONExtractFloat(message, 'km') AS km, JSONExtract(message, 'tags', 'Map(String, String)') AS tags
  FROM raw.queue WHERE JSONExtractInt(message, 'version') >= 7;
CREATE TABLE mart.docks (dock String, town String) ENGINE = ReplacingMergeTree ORDER BY dock;
CREATE DICTIONARY mart.towns (dock String, town String) PRIMARY KEY dock SOURCE(CLICKHOUSE(TABLE 'docks')) LAYOUT(COMPLEX_KEY_HASHED()) LIFETIME(300);
CREATE TABLE mart.hourly (hour DateTime, town String, trips AggregateFunction(count), riders AggregateFunction(uniq, UInt32), km SimpleAggregateFunction(sum, Float64))
  ENGINE = AggregatingMergeTree ORDER BY (town, hour);
CREATE MATERIALIZED VIEW mart.hourly_mv TO mart.hourly AS
  SELECT toStartOfHour(ts) AS hour, dictGet('mart.towns', 'town', dock) AS town, countState() AS trips, uniqState(rider) AS riders, sum(km) AS km
  FROM raw.rides_local WHERE kind = 'end' AND tags['fleet'] = 'city' AND dictHas('mart.towns', dock) GROUP BY hour, town;
CREATE TABLE mart.daily (day Date, trips AggregateFunction(count), riders AggregateFunction(uniq, UInt32)) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW mart.daily_mv TO mart.daily AS
  SELECT toDate(hour) AS day, countMergeState(trips) AS trips, uniqMergeState(riders) AS riders FROM mart.hourly GROUP BY day;
CREATE TABLE mart.latest (rider UInt32, dock String, ts DateTime64(3)) ENGINE = ReplacingMergeTree(ts) ORDER BY rider;
CREATE MATERIALIZED VIEW mart.latest_mv TO mart.latest AS SELECT rider, dock, ts FROM raw.rides_local;
CREATE MATERIALIZED VIEW mart.busiest REFRESH EVERY 1 HOUR APPEND ENGINE = MergeTree ORDER BY dock AS
  SELECT dock, count() AS trips FROM raw.rides WHERE ts > now() - INTERVAL 1 HOUR GROUP BY dock;
CREATE TABLE mart.crm (id UInt32, name String) ENGINE = PostgreSQL('crm.invalid:5432', 'crm', 'riders', 'reader', 'secret');
CREATE USER analyst IDENTIFIED BY 'secret';
GRANT SELECT ON mart.* TO analyst;

-- change: a column through all levels
ALTER TABLE raw.rides_local ON CLUSTER '{cluster}' ADD COLUMN battery UInt8;
ALTER TABLE raw.rides ON CLUSTER '{cluster}' ADD COLUMN battery UInt8;
-- next file
DROP VIEW raw.rides_mv;
-- next file
CREATE MATERIALIZED VIEW raw.rides_mv TO raw.rides AS
  SELECT parseDateTime64BestEffort(JSONExtractString(message, 'at')) AS ts, toUUID(JSONExtractString(message, 'id')) AS id,
    JSONExtractString(message, 'dock', 'name') AS dock, toUInt32(JSONExtractString(message, 'rider')) AS rider,
    JSONExtractString(message, 'kind') AS kind, JSONExtractFloat(message, 'km') AS km, JSONExtract(message, 'tags', 'Map(String, String)') AS tags,
    JSONExtractUInt(message, 'battery') AS battery
  FROM raw.queue WHERE JSONExtractInt(message, 'version') >= 7;

-- change: the middle level rebuilt, which feeds the last one again
-- expect: mart.daily_mv critical surplus-rows at 1:2
-- expect: mart.hourly_mv warning missing-rows at 1:1
TRUNCATE TABLE mart.hourly;
INSERT INTO mart.hourly SELECT toStartOfHour(ts) AS hour, dictGet('mart.towns', 'town', dock) AS town, countState(), uniqState(rider), sum(km)
  FROM raw.rides_local WHERE kind = 'end' AND tags['fleet'] = 'city' AND dictHas('mart.towns', dock) GROUP BY hour, town;

-- change: the last level rebuilt from the middle one
TRUNCATE TABLE mart.daily;
INSERT INTO mart.daily SELECT toDate(hour) AS day, countMergeState(trips), uniqMergeState(riders) FROM mart.hourly GROUP BY day;

-- change: the only copy of the messages emptied
-- expect: raw.rides_mv critical missing-rows at 1:1
TRUNCATE TABLE raw.rides_local;

-- change: the view above another dropped
-- expect: mart.daily_mv warning broken-view at 1:1
DROP VIEW mart.hourly_mv;

-- change: the latest rows copied with FINAL
CREATE TABLE mart.latest_new AS mart.latest;
INSERT INTO mart.latest_new SELECT * FROM mart.latest FINAL;
EXCHANGE TABLES mart.latest AND mart.latest_new;

-- change: the latest rows copied with a column lost
-- expect: mart.latest_mv critical value-mismatch at 1:3
CREATE TABLE mart.latest_new AS mart.latest;
INSERT INTO mart.latest_new (rider, ts) SELECT rider, ts FROM mart.latest;
EXCHANGE TABLES mart.latest AND mart.latest_new;

-- change: what a refresh has appended, thrown away
-- expect: mart.busiest critical missing-rows at 1:1
TRUNCATE TABLE mart.busiest;

-- change: a join with another system
-- expect: mart.named_mv unverified
CREATE MATERIALIZED VIEW mart.named_mv ENGINE = MergeTree ORDER BY name AS SELECT name, km FROM raw.rides_local JOIN mart.crm ON rider = crm.id;

-- change: a backfill from files
-- expect: mart.daily_mv unverified
-- expect: mart.hourly_mv unverified
INSERT INTO mart.hourly SELECT * FROM s3('https://bucket.invalid/hourly.native');

-- change: towns renamed, which leaves the old names in the history
ALTER TABLE mart.docks UPDATE town = upper(town) WHERE 1;
SYSTEM RELOAD DICTIONARY mart.towns;

-- change: towns renamed, and the history under the old names lost
-- expect: mart.hourly_mv critical missing-rows at 1:3
ALTER TABLE mart.docks UPDATE town = upper(town) WHERE 1;
SYSTEM RELOAD DICTIONARY mart.towns;
TRUNCATE TABLE mart.hourly;
