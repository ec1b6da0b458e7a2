package io.mvwatch.repair;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** Without the flag, no repair lowers a figure, raises one past the twin's, or changes a looked-up value. {@code -Dseeds=N} runs more. */
@ExtendWith(SandboxExtension.class)
class RandomRepairsTest {
    private static final String FIGURES = """
            SELECT concat('t ', toString(day), shop, ' ', figure.1), figure.2 FROM (
                SELECT day, shop, [('sales', sum(sales)), ('total', sum(total)), ('buyers', uniqExactMerge(buyers))] AS figures FROM t GROUP BY day, shop)
            ARRAY JOIN figures AS figure
            UNION ALL SELECT concat('m ', toString(week)), sum(sales) FROM m GROUP BY week""";
    private static final String FEES = "SELECT concat(toString(day), shop), sum(fees) FROM t GROUP BY day, shop";

    @TestFactory
    Stream<DynamicTest> histories(ClickHouse server) {
        return IntStream.rangeClosed(1, Integer.getInteger("seeds", 4))
                .mapToObj(seed -> dynamicTest("seed " + seed, () -> check(server, seed)));
    }

    private static void check(ClickHouse server, int seed) {
        Random random = new Random(seed * 7_919L);
        boolean forgets = seed % 3 != 0;
        String script = history(random, forgets);
        try (Twins twins = new Twins(server, script)) {
            Map<String, Long> before = figures(twins.faulty, FIGURES);
            Map<String, Long> fees = figures(twins.faulty, FEES);
            Repairs repairs = Repairs.of(twins);
            if (seed % 2 == 0) {
                repairs.script().forEach(twins.faulty::execute);
            } else {
                repairs.apply();
            }
            Map<String, Long> after = figures(twins.faulty, FIGURES);
            Map<String, Long> right = figures(twins.twin, FIGURES);
            String told = "seed " + seed + "\n" + script;
            assertThat(after.keySet()).as(told).containsAll(before.keySet());
            after.forEach((figure, value) -> assertThat(value)
                    .as(figure + " of " + told)
                    .isBetween(before.getOrDefault(figure, 0L), right.getOrDefault(figure, 0L)));
            assertThat(figures(twins.faulty, FEES)).as(told).containsAllEntriesOf(fees);
            if (!forgets) {
                assertThat(after).as(told).isEqualTo(right).isNotEqualTo(before);
            }
        }
    }

    private static String history(Random random, boolean forgets) {
        String view = """
                CREATE MATERIALIZED VIEW %s TO t AS SELECT toDate(ts) AS day, shop, count() AS sales, sum(cents) AS total, uniqExactState(buyer) AS buyers,
                    sum(joinGet('$db.fees', 'fee', toString(shop))) AS fees FROM src WHERE %s GROUP BY day, shop""";
        boolean shared = random.nextBoolean();
        List<String> script = new ArrayList<>(List.of(
                "CREATE TABLE fees (shop String, fee UInt32) ENGINE = Join(ANY, LEFT, shop)",
                "INSERT INTO fees VALUES ('a', 1), ('b', 2)",
                """
                CREATE TABLE t (day Date, shop String, sales UInt64, total UInt64, buyers AggregateFunction(uniqExact, UInt32), fees UInt64)
                ENGINE = SummingMergeTree PARTITION BY day ORDER BY (day, shop)""",
                "CREATE TABLE m (week Date, sales UInt64) ENGINE = SummingMergeTree ORDER BY week",
                "CREATE MATERIALIZED VIEW m_mv TO m AS SELECT toMonday(day) AS week, sum(sales) AS sales FROM t GROUP BY week",
                view.formatted("mv", shared ? "cents > 150" : "1")));
        if (shared) {
            script.add(view.formatted("other_mv", "cents <= 150"));
        }
        List<String> loads = new ArrayList<>();
        int lost = random.nextInt(7);
        for (int batch = 0; batch < 7; batch++) {
            loads.add((batch == lost || random.nextInt(5) == 0 ? "LOSE" : "LOAD") + " intDiv(id, 150) = " + batch
                    + " AND id % 20 != 0");
        }
        Collections.shuffle(loads, random);
        script.addAll(loads);
        int day = 1 + random.nextInt(5);
        if (forgets) {
            script.add(
                    switch (random.nextInt(4)) {
                        case 0 -> "ALTER TABLE src DROP PARTITION '2026-03-0" + day + "'";
                        case 1 ->
                            "ALTER TABLE src DELETE WHERE ts < '2026-03-0" + day
                                    + " 11:00:00' SETTINGS mutations_sync = 2";
                        case 2 -> "ALTER TABLE src DELETE WHERE buyer < 9 SETTINGS mutations_sync = 2";
                        default ->
                            "ALTER TABLE src MODIFY TTL ts + INTERVAL "
                                    + Duration.between(Instant.parse("2026-03-0" + day + "T11:00:00Z"), Instant.now())
                                            .toHours()
                                    + " HOUR SETTINGS mutations_sync = 2";
                    });
        }
        if (random.nextInt(3) == 0) {
            script.add("FAULT ALTER TABLE t DROP PARTITION '2026-03-0" + (6 + random.nextInt(4)) + "'");
        }
        script.add((random.nextBoolean() ? "LOSE" : "LOAD") + " id % 20 = 0");
        script.add("TRUNCATE TABLE fees");
        script.add("INSERT INTO fees VALUES ('a', 50), ('c', 60)");
        return String.join(";\n", script);
    }

    private static Map<String, Long> figures(TestDatabase database, String sql) {
        return database.query(sql)
                .lines()
                .map(line -> line.split("\t"))
                .collect(toMap(row -> row[0], row -> Long.parseLong(row[1])));
    }
}
