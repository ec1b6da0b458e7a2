package io.mvwatch.checks.audit;

import io.mvwatch.sandbox.ClickHouse;

/** Made-up sales: 600 rows over the six days from 2026-03-01, and short words for loading them. */
final class Sales {
    private static final String TABLES = """
            CREATE VIEW made AS SELECT number AS id, toDateTime('2026-03-01 00:00:00', 'UTC') + number * 864 AS ts,
                ['a', 'b', 'c'][number % 3 + 1] AS shop, toUInt32(number % 17) AS buyer, toUInt32(100 + number % 7 * 25) AS cents FROM numbers(600);
            CREATE TABLE src AS made ENGINE = MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id);
            """;

    private static final String DAILY = """
            CREATE TABLE daily (day Date, shop String, sales UInt64, total UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop);
            CREATE MATERIALIZED VIEW mv TO daily AS SELECT toDate(ts) AS day, shop, count() AS sales, sum(cents) AS total FROM src GROUP BY day, shop""";

    private Sales() {}

    static void create(ClickHouse database, String script) {
        database.execute(script(script));
    }

    static String script(String history) {
        return TABLES + expand(history);
    }

    /** See the README beside the cases. */
    static String expand(String script) {
        return script.replaceAll("(?m)^\\s*DAILY;", DAILY + ";")
                .replaceAll("(?m)^\\s*LOSE (.*);", "DETACH TABLE mv SYNC;\nLOAD $1;\nATTACH TABLE mv;")
                .replaceAll("(?m)^\\s*HALVES;", "LOAD id % 2 = 0;\nLOAD id % 2 = 1;")
                .replaceAll("(?m)^\\s*LOAD (.*);", "INSERT INTO src SELECT * FROM made WHERE $1;")
                .replaceAll("(?m)^\\s*SOURCE (.*);", "CREATE OR REPLACE TABLE src AS made ENGINE = $1;")
                .replaceAll(
                        "(?m)^\\s*RECENT;",
                        "CREATE OR REPLACE VIEW made AS SELECT number AS id, toStartOfDay(now('UTC')) - 6 * 86400 + number * 864 AS ts, ['a', 'b', 'c'][number % 3 + 1] AS shop, toUInt32(number % 17) AS buyer, toUInt32(100 + number % 7 * 25) AS cents FROM numbers(600);")
                .replaceAll(
                        "(?m)^(?!.* SETTINGS )(\\s*ALTER TABLE .* (UPDATE|DELETE) .*);",
                        "$1 SETTINGS mutations_sync = 2;");
    }
}
