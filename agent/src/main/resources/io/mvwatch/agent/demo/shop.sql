CREATE DATABASE shop;
CREATE TABLE shop.orders (
    id UInt64, placed DateTime('UTC'), country LowCardinality(String), product LowCardinality(String),
    customer UInt32, items UInt8, cents UInt32
) ENGINE = MergeTree PARTITION BY toYYYYMM(placed) ORDER BY (placed, id);

-- An order every 20 seconds, over the 14 days before today.
CREATE VIEW shop.generated AS
SELECT number AS id, toStartOfDay(now('UTC')) - INTERVAL 14 DAY + number * 20 AS placed,
    ['DE', 'FR', 'JP', 'US', 'US'][intHash32(number) % 5 + 1] AS country,
    ['kettle', 'lamp', 'rug', 'teapot'][intHash32(number + 1) % 4 + 1] AS product,
    intHash32(number + 2) % 900 AS customer, 1 + number % 3 AS items, items * (1200 + number % 7 * 250) AS cents,
    intDiv(number, 2160) AS half_day
FROM numbers(60480);

-- Healthy: hourly states, rolled up to days by a second view and to months by a third.
CREATE TABLE shop.hourly (
    hour DateTime('UTC'), country LowCardinality(String), orders AggregateFunction(count),
    customers AggregateFunction(uniq, UInt32), basket AggregateFunction(avg, UInt32)
) ENGINE = AggregatingMergeTree ORDER BY (country, hour);
CREATE MATERIALIZED VIEW shop.hourly_mv TO shop.hourly AS
SELECT toStartOfHour(placed) AS hour, country, countState() AS orders, uniqState(customer) AS customers,
    avgState(cents) AS basket
FROM shop.orders GROUP BY hour, country;

CREATE TABLE shop.daily (
    day Date, orders AggregateFunction(count), customers AggregateFunction(uniq, UInt32)
) ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW shop.daily_mv TO shop.daily AS
SELECT toDate(hour) AS day, countMergeState(orders) AS orders, uniqMergeState(customers) AS customers
FROM shop.hourly GROUP BY day;

CREATE TABLE shop.monthly (
    month Date, orders AggregateFunction(count), customers AggregateFunction(uniq, UInt32)
) ENGINE = AggregatingMergeTree ORDER BY month;
CREATE MATERIALIZED VIEW shop.monthly_mv TO shop.monthly AS
SELECT toStartOfMonth(day) AS month, countMergeState(orders) AS orders, uniqMergeState(customers) AS customers
FROM shop.daily GROUP BY month;

-- Healthy: clicks arrive in a Null table, which keeps nothing. The two views on it are compared with each other.
CREATE TABLE shop.click_feed (at DateTime('UTC'), page String, robot Bool) ENGINE = Null;
CREATE TABLE shop.clicks (at DateTime('UTC'), page String) ENGINE = MergeTree ORDER BY at;
CREATE MATERIALIZED VIEW shop.clicks_mv TO shop.clicks AS SELECT at, page FROM shop.click_feed WHERE NOT robot;
CREATE TABLE shop.daily_clicks (day Date, clicks UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW shop.daily_clicks_mv TO shop.daily_clicks AS
SELECT toDate(at) AS day, count() AS clicks FROM shop.click_feed WHERE NOT robot GROUP BY day;
INSERT INTO shop.click_feed SELECT placed, concat('/', product), id % 9 = 0 FROM shop.generated;

-- Healthy: the last order of each customer.
CREATE TABLE shop.last_order (customer UInt32, placed DateTime('UTC'), product LowCardinality(String))
ENGINE = ReplacingMergeTree(placed) ORDER BY customer;
CREATE MATERIALIZED VIEW shop.last_order_mv TO shop.last_order AS SELECT customer, placed, product FROM shop.orders;

-- Fault: a finished uniq() is added up, so a customer of two inserts counts twice.
CREATE TABLE shop.daily_customers (day Date, orders UInt64, customers UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW shop.daily_customers_mv TO shop.daily_customers AS
SELECT toDate(placed) AS day, count() AS orders, uniq(customer) AS customers FROM shop.orders GROUP BY day;

CREATE TABLE shop.country_totals (day Date, country LowCardinality(String), orders UInt64, items UInt64)
ENGINE = SummingMergeTree ORDER BY (day, country);
CREATE MATERIALIZED VIEW shop.country_totals_mv TO shop.country_totals AS
SELECT toDate(placed) AS day, country, count() AS orders, sum(items) AS items FROM shop.orders GROUP BY day, country;

INSERT INTO shop.orders SELECT * EXCEPT half_day FROM shop.generated WHERE half_day < 6;

-- Fault: made after three days of orders, which nobody backfills.
CREATE TABLE shop.daily_revenue (day Date, country LowCardinality(String), orders UInt64, cents UInt64)
ENGINE = SummingMergeTree ORDER BY (day, country);
CREATE MATERIALIZED VIEW shop.daily_revenue_mv TO shop.daily_revenue AS
SELECT toDate(placed) AS day, country, count() AS orders, sum(cents) AS cents FROM shop.orders GROUP BY day, country;

INSERT INTO shop.orders SELECT * EXCEPT half_day FROM shop.generated WHERE half_day BETWEEN 6 AND 12;

-- Fault: made at noon of the seventh day, and backfilled the next morning up to midnight.
CREATE TABLE shop.product_sales (day Date, product LowCardinality(String), orders UInt64, items UInt64)
ENGINE = SummingMergeTree ORDER BY (day, product);
CREATE MATERIALIZED VIEW shop.product_sales_mv TO shop.product_sales AS
SELECT toDate(placed) AS day, product, count() AS orders, sum(items) AS items FROM shop.orders GROUP BY day, product;

INSERT INTO shop.orders SELECT * EXCEPT half_day FROM shop.generated WHERE half_day = 13;
INSERT INTO shop.product_sales
SELECT toDate(placed) AS day, product, count(), sum(items) FROM shop.orders GROUP BY day, product;

INSERT INTO shop.orders SELECT * EXCEPT half_day FROM shop.generated WHERE half_day BETWEEN 14 AND 23;

-- Fault: a target column is renamed, and the view goes on writing the old name.
ALTER TABLE shop.country_totals RENAME COLUMN items TO items_sold;

-- Fault: the refresh divides by zero once an order has no items.
CREATE TABLE shop.price_per_item (product LowCardinality(String), cents UInt32) ENGINE = MergeTree ORDER BY product;
CREATE MATERIALIZED VIEW shop.price_per_item_mv REFRESH EVERY 1 HOUR SETTINGS refresh_retries = 0 TO shop.price_per_item AS
SELECT product, max(intDiv(orders.cents, items)) AS cents FROM shop.orders GROUP BY product;
SYSTEM WAIT VIEW shop.price_per_item_mv;

INSERT INTO shop.orders SELECT * EXCEPT half_day FROM shop.generated WHERE half_day >= 24;
INSERT INTO shop.orders VALUES (60480, toStartOfDay(now('UTC')) - 1, 'DE', 'lamp', 7, 0, 0);
DROP VIEW shop.generated;
