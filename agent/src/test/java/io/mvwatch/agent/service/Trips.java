package io.mvwatch.agent.service;

import io.mvwatch.sandbox.ClickHouse;

/** A daily count of trips, and ways to break it. */
final class Trips {
    private Trips() {}

    static void create(ClickHouse database) {
        database.execute("""
                CREATE TABLE trips (at DateTime('UTC'), dock String) ENGINE = MergeTree PARTITION BY toDate(at) ORDER BY at;
                CREATE TABLE daily (day Date, dock String, trips UInt64) ENGINE = SummingMergeTree ORDER BY (day, dock);
                CREATE MATERIALIZED VIEW daily_mv TO daily AS SELECT toDate(at) AS day, dock, count() AS trips FROM trips GROUP BY day, dock;
                INSERT INTO trips SELECT toDateTime('2026-01-01', 'UTC') + number * 600, ['east', 'west'][number % 2 + 1] FROM numbers(1000);
                """);
    }

    static void loseRows(ClickHouse database) {
        database.execute(
                "ALTER TABLE daily DELETE WHERE day = '2026-01-03' AND dock = 'east' SETTINGS mutations_sync = 2");
    }

    static void runRepair(ClickHouse database, com.fasterxml.jackson.databind.JsonNode view) {
        view.at("/findings/0/repair").forEach(statement -> database.execute(statement.asText()));
    }
}
