package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fault keeps every total of its day as it was, so that only the keys' weights can show it. */
@ExtendWith(SandboxExtension.class)
class ChecksumTest {
    private static final String KEY_BY_KEY = "mvw_kind";

    private static final String SUMS = """
        CREATE TABLE t (day Date, shop LowCardinality(String), band Nullable(UInt8), sales UInt64, net Int64, euros Float64, exact Decimal(38, 2), cheap UInt64)
        ENGINE = SummingMergeTree ORDER BY (day, shop, band) SETTINGS allow_nullable_key = 1;
        CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, nullIf(buyer % 2, 1) AS band, count() AS sales,
            sum(toInt64(cents) - 500) AS net, sum(cents * 0.07) AS euros, sum(toDecimal64(cents, 2) - 200) AS exact, countIf(cents < 150) AS cheap
        FROM src WHERE buyer > 0 GROUP BY day, shop, band;
        """;

    private static final String STATES = """
        CREATE TABLE t (day Date, shop String, sales AggregateFunction(count), total AggregateFunction(sumIf, UInt32, UInt8))
        ENGINE = AggregatingMergeTree ORDER BY (day, shop);
        CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, countState() AS sales, sumIfState(cents, buyer > 3) AS total
        FROM src GROUP BY day, shop;
        """;

    private static final String UNNESTED = """
        CREATE TABLE t (tag String, sales UInt64) ENGINE = SummingMergeTree ORDER BY tag;
        CREATE MATERIALIZED VIEW mv TO t AS SELECT arrayJoin([shop, 'all']) AS tag, count() AS sales FROM src GROUP BY tag;
        """;

    private static final String COPY = """
        CREATE TABLE t (ts DateTime64(3), id UInt64, note Nullable(String), share Float32, tags Array(Nullable(String))) ENGINE = MergeTree ORDER BY id;
        CREATE MATERIALIZED VIEW mv TO t AS SELECT ts, id, nullIf(shop, 'a') AS note, cents / 3 AS share, [note, shop] AS tags FROM src;
        """;

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments(SUMS, moved("sales", "1")),
                arguments(SUMS, moved("net", "4294967296")),
                arguments(SUMS, moved("euros", "0.00001")),
                arguments(SUMS, moved("exact", "toDecimal64('0.01', 2)")),
                arguments(SUMS, moved("cheap", "1")),
                arguments(
                        SUMS,
                        "ALTER TABLE t UPDATE sales = sales + if(band IS NULL, 1, -1) WHERE day = '2026-03-03' AND shop = 'a';"),
                arguments(STATES, "ALTER TABLE src UPDATE cents = cents + if(id = 243, 1, -1) WHERE id IN (243, 244);"),
                arguments(
                        STATES,
                        "INSERT INTO t SELECT toDate('2026-03-03'), 'none', countState(), sumIfState(cents, buyer > 3) FROM src WHERE id > 1000;"),
                arguments(UNNESTED, "ALTER TABLE src UPDATE shop = 'b' WHERE id = 0;"),
                arguments(COPY, "ALTER TABLE t UPDATE note = '' WHERE id = 243;"),
                arguments(COPY, "ALTER TABLE t UPDATE tags = reverse(tags) WHERE id = 243;"),
                arguments(
                        COPY,
                        "ALTER TABLE t UPDATE share = (SELECT sum(share) FROM t WHERE id IN (243, 244)) - share WHERE id IN (243, 244);"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("faults")
    void soundKeysAreNotGroupedAndAFaultThatCancelsOutIsFound(String view, String fault, TestDatabase database) {
        Sales.create(database, view + "HALVES;\n");
        AuditOptions full = Audits.of(database).withDepth(true, MethodChoice.SERVER, 1_000);
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            ViewReport sound = Audits.view(Audits.run(proxy.url(), full), "mv");
            assertThat(Audits.verdict(sound)).as(Audits.describe(sound)).isEqualTo("healthy");
            assertThat(sound.verification().coverage()).isEqualTo(1);
            assertThat(proxy.queries()).noneMatch(sql -> sql.contains(KEY_BY_KEY));
        }

        database.execute(Sales.expand(fault));
        assertThat(Audits.view(Audits.run(database.url(), full), "mv").status()).isEqualTo(Status.FAILING);
    }

    @ParameterizedTest
    @CsvSource({"1e-12, 1e9, 2", "1e-12, 1, 0"})
    void aTinySumKeepsItsOwnToleranceBesideHugeOnes(String tiny, String huge, int factor, TestDatabase database) {
        Sales.create(database, """
            CREATE TABLE t (day Date, shop String, sales UInt64, mass Float64) ENGINE = SummingMergeTree ORDER BY (day, shop);
            CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, shop, count() AS sales, sum(cents * if(shop = 'a', %s, %s)) AS mass
            FROM src GROUP BY day, shop;
            HALVES;
            """.formatted(tiny, huge));
        AuditOptions full = Audits.of(database).withDepth(true, MethodChoice.SERVER, 1_000);
        assertThat(Audits.verdict(Audits.view(Audits.run(database.url(), full), "mv")))
                .isEqualTo("healthy");

        database.execute(Sales.expand("ALTER TABLE t UPDATE mass = " + factor + " * mass WHERE shop = 'a';"));
        assertThat(Audits.view(Audits.run(database.url(), full), "mv").findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).contains("6 keys"));
    }

    @Test
    void floatsWithoutATimeKeyAreNotGroupedEither(TestDatabase database) {
        database.execute("""
        CREATE TABLE src (id UInt64, euros Float64) ENGINE = MergeTree ORDER BY id;
        CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY buyer AS
        SELECT toString(id % 100000) AS buyer, count() AS sales, sum(euros) AS euros FROM src GROUP BY buyer;
        INSERT INTO src SELECT number, number % 1000 / 10 FROM numbers(300000)""");
        AuditOptions full = Audits.of(database).withDepth(true, MethodChoice.SERVER, 1_000);
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            assertThat(Audits.verdict(Audits.view(Audits.run(proxy.url(), full), "mv")))
                    .isEqualTo("healthy");
            assertThat(proxy.queries()).noneMatch(sql -> sql.contains(KEY_BY_KEY));
        }

        database.execute(Sales.expand("ALTER TABLE src UPDATE euros = euros + 1e-8 WHERE id = 1;"));
        assertThat(Audits.verdict(Audits.view(Audits.run(database.url(), full), "mv")))
                .isEqualTo("failing/value-mismatch");
    }

    private static String moved(String column, String amount) {
        return "ALTER TABLE t UPDATE %1$s = %1$s + if(shop = 'a', 1, -1) * %2$s WHERE day = '2026-03-03' AND shop != 'c';"
                .formatted(column, amount);
    }
}
