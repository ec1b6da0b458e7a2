CREATE TABLE inbox (at UInt64, body String, address String, link String, price String) ENGINE = Kafka
  SETTINGS kafka_broker_list = 'broker.invalid:9092', kafka_topic_list = 'orders', kafka_group_name = 'shop', kafka_format = 'JSONEachRow', kafka_handle_error_mode = 'stream';
CREATE MATERIALIZED VIEW rejects ENGINE = MergeTree ORDER BY offset AS SELECT _offset AS offset, _error AS error FROM inbox WHERE length(_error) > 0;
CREATE TABLE items (ts DateTime64(3), address IPv6, site String, price Decimal(18, 2), sku String, count UInt32) ENGINE = MergeTree ORDER BY (site, ts);
CREATE MATERIALIZED VIEW items_mv TO items AS
  SELECT toDateTime64(at / 1000, 3) AS ts, toIPv6(address) AS address, domain(link) AS site, toDecimal64(price, 2) AS price,
    JSONExtractString(item, 'sku') AS sku, JSONExtractUInt(item, 'count') AS count
  FROM inbox ARRAY JOIN JSONExtractArrayRaw(body, 'items') AS item
  WHERE length(_error) = 0 AND count > 10 AND site != '' AND ts > now() - INTERVAL 7 DAY AND lower(JSONExtractString(body, 'type')) IN ('order');
CREATE TABLE spans (id UUID, tenant UInt64, name String, tags Array(String), extra JSON, labels Map(String, String),
  stage String MATERIALIZED labels['stage'], events Nested(name String, values Map(String, String))) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW gauges ENGINE = MergeTree ORDER BY tags AS
  SELECT tags, toFloat64(events.values[1]['value']) AS value FROM spans
  WHERE events.name[1] = 'gauge' AND stage = 'live' AND has(tags, 'billed') AND UUIDv7ToDateTime(id) > now() - INTERVAL 7 DAY;
CREATE MATERIALIZED VIEW failures ENGINE = SummingMergeTree ORDER BY name AS
  SELECT name, count() AS spans FROM spans WHERE extra.http.method::String = 'GET' AND extra.http.status.:Int64 >= 500 AND tenant % 10 = 7 AND length(name) > 5 GROUP BY name;
CREATE MATERIALIZED VIEW sampled ENGINE = MergeTree ORDER BY tenant AS SELECT tenant FROM spans WHERE cityHash64(tenant) % 20 = 3;

-- change: every view has had rows to lose
-- expect: rejects critical missing-rows at 1:1
-- expect: items_mv critical missing-rows at 1:2
-- expect: gauges critical missing-rows at 1:3
-- expect: failures critical missing-rows at 1:4
-- expect: sampled critical missing-rows at 1:5
TRUNCATE TABLE rejects;
TRUNCATE TABLE items;
TRUNCATE TABLE gauges;
TRUNCATE TABLE failures;
TRUNCATE TABLE sampled;

-- change: columns that no view reads
ALTER TABLE spans ADD COLUMN note String;
ALTER TABLE items ADD COLUMN note String DEFAULT '';

-- change: a view that the engine lacks, detached and attached
-- expect: cells unverified
CREATE MATERIALIZED VIEW cells ENGINE = MergeTree ORDER BY cell AS SELECT mortonEncode(tenant, tenant) AS cell FROM spans;
DETACH TABLE cells;
ATTACH TABLE cells;

-- change: an inner table altered by its name
-- expect: sampled unverified
ALTER TABLE `.inner.sampled` ADD COLUMN note String;
