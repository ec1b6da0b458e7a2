package io.mvwatch.benchmarks.audit;

/** An hourly rollup with a count, a float sum and a uniq state, over 30 days of events. */
final class Events {
    static final String BY_HAND = """
            SELECT count() FROM
            (SELECT toStartOfHour(ts) AS hour, kind, count() AS c, sum(amount) AS s, uniq(user) AS u FROM rollup.events GROUP BY hour, kind) AS a
            FULL JOIN (SELECT hour, kind, countMerge(events) AS c, sumMerge(total) AS s, uniqMerge(users) AS u FROM rollup.hourly GROUP BY hour, kind) AS b
            USING (hour, kind) WHERE a.c != b.c OR abs(a.s - b.s) > 1e-6 OR a.u != b.u""";

    private static final String SOURCE = """
            CREATE TABLE events (ts DateTime('UTC'), user UInt64, kind LowCardinality(String), amount Float64)
            ENGINE = MergeTree PARTITION BY toYYYYMMDD(ts) ORDER BY (kind, ts);
            """;

    private Events() {}

    static String rollup(long rows) {
        return database("rollup") + """
                CREATE TABLE hourly (hour DateTime('UTC'), kind LowCardinality(String), events AggregateFunction(count),
                total AggregateFunction(sum, Float64), users AggregateFunction(uniq, UInt64))
                ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(hour) ORDER BY (kind, hour);
                CREATE MATERIALIZED VIEW hourly_mv TO hourly AS SELECT toStartOfHour(ts) AS hour, kind, countState() AS events,
                sumState(amount) AS total, uniqState(user) AS users FROM events GROUP BY hour, kind;
                """ + insert(rows, 100_003);
    }

    /** One group for each row, and no time key to slice by. */
    static String groups(long rows) {
        return database("groups") + """
                CREATE TABLE per_user (user UInt64, events UInt64, total Float64) ENGINE = SummingMergeTree ORDER BY user;
                CREATE MATERIALIZED VIEW per_user_mv TO per_user AS SELECT user, count() AS events, sum(amount) AS total FROM events GROUP BY user;
                """ + insert(rows, Long.MAX_VALUE);
    }

    /** Twenty views on each of many sources. */
    static String views(int count) {
        StringBuilder script = new StringBuilder(database("many"));
        for (int view = 0; view < count; view++) {
            script.append(view % 20 == 0 ? "CREATE TABLE events_%d AS events;\n".formatted(view / 20) : "")
                    .append("""
                    CREATE TABLE daily_%1$d (day Date, kind String, events UInt64) ENGINE = SummingMergeTree ORDER BY (day, kind);
                    CREATE MATERIALIZED VIEW daily_%1$d_mv TO daily_%1$d AS SELECT toDate(ts) AS day, kind, count() AS events
                    FROM events_%2$d WHERE user != %1$d GROUP BY day, kind;
                    """.formatted(view, view / 20));
        }
        return script.toString();
    }

    private static String database(String name) {
        return "DROP DATABASE IF EXISTS %1$s SYNC; CREATE DATABASE %1$s; USE %1$s;\n".formatted(name) + SOURCE;
    }

    private static String insert(long rows, long users) {
        return """
                INSERT INTO events SELECT toDateTime('2026-01-01 00:00:00', 'UTC') + intDiv(number * 2592000, %1$d), number * 7919 %% %2$d,
                concat('k', toString(number %% 20)), number %% 1000 / 10 FROM numbers(%1$d);
                """.formatted(rows, users);
    }
}
