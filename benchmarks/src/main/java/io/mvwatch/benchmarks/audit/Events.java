package io.mvwatch.benchmarks.audit;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An hourly rollup with a count, a float sum and a uniq state, over 30 days of events. */
final class Events {
    static final String BY_HAND = """
            SELECT count() FROM
            (SELECT toStartOfHour(ts) AS hour, kind, count() AS c, sum(amount) AS s, uniq(user) AS u FROM rollup.events GROUP BY hour, kind) AS a
            FULL JOIN (SELECT hour, kind, countMerge(events) AS c, sumMerge(total) AS s, uniqMerge(users) AS u FROM rollup.hourly GROUP BY hour, kind) AS b
            USING (hour, kind) WHERE a.c != b.c OR abs(a.s - b.s) > 1e-6 OR a.u != b.u""";

    /** All of the rollup's two tables, with the source cut as a replay of 20 million rows cuts it. */
    static final List<String> READS_IN_PIECES = Stream.concat(
                    IntStream.range(0, 15)
                            .mapToObj(piece -> "SELECT * FROM rollup.events WHERE toYYYYMMDD(ts) IN (%d, %d)"
                                    .formatted(20260101 + 2 * piece, 20260102 + 2 * piece)),
                    Stream.of("SELECT * FROM rollup.hourly"))
            .toList();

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

    /** Each of these views on one source, as its time key, its other key and its filter. */
    private static final List<List<String>> FAN_OUT = List.of(
            List.of("toStartOfHour(ts)", "kind", "1"), List.of("toDate(ts)", "user % 1000", "1"),
            List.of("toStartOfMinute(ts)", "kind", "amount > 50"), List.of("toDate(ts)", "kind", "user % 2 = 0"));

    /** Four views with a count and a sum on one source. */
    static String fanOut(long rows) {
        return database("fan_out")
                + IntStream.range(0, FAN_OUT.size())
                        .mapToObj(index ->
                                "CREATE MATERIALIZED VIEW view_%d ENGINE = SummingMergeTree ORDER BY (time, part) AS %s;\n"
                                        .formatted(index, grouped(index)))
                        .collect(joining())
                + insert(rows, 100_003);
    }

    static List<String> fanOutByHand() {
        return IntStream.range(0, FAN_OUT.size())
                .mapToObj(index -> """
                        SELECT count() FROM (%s) AS a
                        FULL JOIN (SELECT time, part, sum(c) AS c, sum(s) AS s FROM fan_out.view_%d GROUP BY time, part) AS b
                        USING (time, part) WHERE a.c != b.c OR abs(a.s - b.s) > 1e-6""".formatted(grouped(index), index))
                .toList();
    }

    private static String grouped(int index) {
        return "SELECT %s AS time, %s AS part, count() AS c, sum(amount) AS s FROM fan_out.events WHERE %s GROUP BY time, part"
                .formatted(FAN_OUT.get(index).toArray());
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
