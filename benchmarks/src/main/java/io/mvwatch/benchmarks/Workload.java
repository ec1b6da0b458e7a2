package io.mvwatch.benchmarks;

/** A view over generated rows. Both tables are Null, so that only the view's work is measured. */
public enum Workload {
    FILTER("SELECT time, amount FROM source WHERE user % 100 = 7 AND amount > 20 AND kind != 'k3'"),
    GROUP_BY("SELECT toStartOfHour(time) AS hour, kind, count() AS events, sum(amount) AS total, max(amount) AS most"
            + " FROM source GROUP BY hour, kind"),
    UNIQ("SELECT toStartOfHour(time) AS hour, kind, uniqState(user) AS users FROM source GROUP BY hour, kind"),
    STRINGS_AND_MAPS("SELECT time, upper(substring(path, 2, 5)) AS section, splitByChar('/', path)[3] AS page,"
            + " labels['kind'] AS label, mapKeys(labels) AS names, cityHash64(path) AS hash FROM (SELECT time,"
            + " concat('/shop/', toString(user), '/', kind) AS path, map('kind', kind, 'user', toString(user)) AS labels"
            + " FROM source) WHERE path LIKE '%1%'"),
    MILLION_GROUPS(
            "SELECT id % 1000000 AS bucket, count() AS events, sum(amount) AS total FROM source GROUP BY bucket");

    static final int ROWS = 4_000_000;
    static final String ROWS_QUERY =
            "SELECT number * 7919 AS id, toDateTime('2026-01-01 00:00:00', 'UTC') + intDiv(number, 8) AS time,"
                    + " number * 7919 % 100003 AS user, CAST(concat('k', toString(number % 20)) AS LowCardinality(String)) AS kind,"
                    + " number % 1000 / 10 AS amount FROM numbers(" + ROWS + ")";

    private final String select;

    Workload(String select) {
        this.select = select;
    }

    String schema() {
        return "CREATE TABLE source (id UInt64, time DateTime('UTC'), user UInt64, kind LowCardinality(String), amount Float64)"
                + " ENGINE = Null; CREATE MATERIALIZED VIEW view ENGINE = Null AS " + select;
    }
}
