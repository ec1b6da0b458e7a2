package io.mvwatch.repair;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Two databases that get the same history, of which one also gets its faults. The other is what a repair must lead to.
 * A script may hold these statements beside SQL:
 *
 * <ul>
 *   <li>{@code LOAD condition} inserts those of 1,000 sales, 100 a day from 2026-03-01, into {@code src}.
 *   <li>{@code LOSE condition} does the same, in the faulty database while the view {@code mv} is detached.
 *   <li>{@code FAULT statement} runs only in the faulty database, and {@code TWIN statement} only in the other.
 * </ul>
 */
final class Twins implements AutoCloseable {
    static final String SOURCE = """
            CREATE TABLE src (id UInt64, ts DateTime('UTC'), shop LowCardinality(String), buyer UInt32, cents UInt32, delta Float64)
            ENGINE = MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id)""";

    private static final Map<String, String> SHORTHANDS = Map.of("DAILY", """
            CREATE TABLE t (day Date, shop String, sales UInt64, total UInt64) ENGINE = SummingMergeTree ORDER BY (day, shop);
            CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, count() AS sales, sum(cents) AS total FROM src GROUP BY day, shop""", "MONTHLY", """
            CREATE TABLE m (month Date, sales UInt64, total UInt64) ENGINE = SummingMergeTree ORDER BY month;
            CREATE MATERIALIZED VIEW m_mv TO m AS SELECT toStartOfMonth(day) AS month, sum(sales) AS sales, sum(total) AS total FROM t GROUP BY month""");

    final TestDatabase faulty;
    final TestDatabase twin;

    Twins(ClickHouse server, String script) {
        faulty = TestDatabase.create(server);
        twin = TestDatabase.create(server);
        run(script.contains("CREATE TABLE src") ? script : SOURCE + ";\n" + script);
    }

    void run(String script) {
        faulty.execute(expanded(script, true).replace("$db", faulty.name()));
        twin.execute(expanded(script, false).replace("$db", twin.name()));
    }

    TableName view(String name) {
        return new TableName(faulty.name(), name);
    }

    /** Every column of every table, once merges are done. */
    void assertEqual() {
        assertThat(contents(faulty)).isEqualTo(contents(twin));
    }

    static Map<String, String> contents(TestDatabase database) {
        Map<String, String> tables = new TreeMap<>();
        database.query("""
                SELECT table, any(engine) != 'MergeTree', arrayStringConcat(groupArray(
                    if(startsWith(type, 'AggregateFunction'), 'finalizeAggregation(`' || columns.name || '`)', '`' || columns.name || '`')), ', ')
                FROM system.columns AS columns JOIN system.tables AS tables ON columns.database = tables.database AND table = tables.name
                WHERE columns.database = currentDatabase() AND engine LIKE '%MergeTree' AND table != 'src'
                    AND default_kind != 'EPHEMERAL' AND columns.name NOT IN ('loaded_at')
                GROUP BY table""", "TSVRaw").lines().map(line -> line.split("\t")).forEach(table -> {
            String name = Quoting.backquoted(table[0]);
            String rows =
                    database.query("SELECT " + table[2] + " FROM " + name + (table[1].equals("1") ? " FINAL" : ""));
            tables.put(table[0], rows.lines().sorted().collect(joining("\n")));
        });
        return tables;
    }

    @Override
    public void close() {
        faulty.close();
        twin.close();
    }

    private static String expanded(String script, boolean withFaults) {
        List<String> statements = new ArrayList<>();
        for (String statement : Splitter.onPattern(";\\s*(\n|$)")
                .trimResults()
                .omitEmptyStrings()
                .split(script)) {
            String[] words = statement.split(" ", 2);
            switch (words[0]) {
                case "LOAD" -> statements.add(load(words[1]));
                case "LOSE" ->
                    statements.add(
                            withFaults
                                    ? "DETACH TABLE mv SYNC;\n" + load(words[1]) + ";\nATTACH TABLE mv"
                                    : load(words[1]));
                case "FAULT" -> statements.add(withFaults ? expanded(words[1], true) : "SELECT 1");
                case "TWIN" -> statements.add(withFaults ? "SELECT 1" : expanded(words[1], false));
                default -> statements.add(SHORTHANDS.getOrDefault(statement, statement));
            }
        }
        return String.join(";\n", statements);
    }

    private static String load(String condition) {
        return """
                INSERT INTO src (id, ts, shop, buyer, cents, delta)
                SELECT number AS id, toDateTime('2026-03-01 00:00:00', 'UTC') + id * 864 AS ts, ['a', 'b', 'c', 'd'][id % 4 + 1] AS shop,
                    id % 37 AS buyer, 100 + id % 7 * 50 AS cents, (id % 9 - 4) / 4 AS delta
                FROM numbers(1000) WHERE\s""" + condition;
    }
}
