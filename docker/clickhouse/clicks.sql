-- Clicks arrive from Kafka and are counted by day. The history is loaded before the
-- counting view exists, so mvwatch reports a populate-gap.
CREATE DATABASE site;
CREATE TABLE site.clicks (at DateTime('UTC'), page String) ENGINE = MergeTree ORDER BY at;
CREATE TABLE site.queue (at DateTime('UTC'), page String) ENGINE = Kafka('kafka:9092', 'clicks', 'clickhouse', 'JSONEachRow');
CREATE MATERIALIZED VIEW site.clicks_mv TO site.clicks AS SELECT at, page FROM site.queue;

INSERT INTO site.clicks SELECT now() - 86400 - number * 60, concat('/page/', toString(number % 7)) FROM numbers(10000);

CREATE TABLE site.daily (day Date, page String, clicks UInt64) ENGINE = SummingMergeTree ORDER BY (day, page);
CREATE MATERIALIZED VIEW site.daily_mv TO site.daily AS SELECT toDate(at) AS day, page, count() AS clicks FROM site.clicks GROUP BY day, page;
INSERT INTO site.clicks VALUES (now(), '/page/0');
