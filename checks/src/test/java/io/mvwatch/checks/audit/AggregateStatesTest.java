package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of state agrees when it is whole, and shows the loss of one row that changes it. A twin shows that it does. */
@ExtendWith(SandboxExtension.class)
class AggregateStatesTest {
    /** The lost sale is the only one of its buyer, and the dearest. */
    private static final String SALES = """
        CREATE OR REPLACE VIEW made AS SELECT number AS id, toDateTime('2026-03-01', 'UTC') + number * 864 AS ts, ['a', 'b', 'c'][number % 3 + 1] AS shop,
            toUInt32(if(number = 333, 99, number % 17)) AS buyer, toUInt32(if(number = 333, 9000, 100 + number)) AS cents FROM numbers(600);
        """;

    private static final List<String> STATES = List.of(
            "countState()",
            "countIfState(cents > 100)",
            "sumState(cents)",
            "sumState(cents / 7)",
            "sumState(toDecimal64(cents, 2))",
            "sumState(toInt64(cents) - 500)",
            "sumState(nullIf(cents, 101))",
            "sumKahanState(cents / 7)",
            "sumArrayState([cents, buyer])",
            "sumForEachState([cents, buyer])",
            "sumMapState([buyer], [toUInt64(cents)])",
            "sumMapState(map(shop, cents))",
            "maxMapState(map(shop, cents))",
            "minState(-toInt64(cents))",
            "maxState(toFloat32(cents / 1e9))",
            "maxState(toString(buyer))",
            "avgState(cents)",
            "avgState(nullIf(cents, 101))",
            "avgState(toDecimal64(cents, 2))",
            "avgWeightedState(cents, buyer)",
            "uniqState(buyer)",
            "uniqState(nullIf(buyer, 1))",
            "uniqState(shop, buyer)",
            "uniqExactState(buyer)",
            "uniqArrayState([buyer])",
            "uniqCombinedState(buyer)",
            "uniqCombined64State(buyer)",
            "uniqHLL12State(buyer)",
            "groupBitmapState(buyer)",
            "groupBitOrState(cents)",
            "quantileState(0.5)(cents)",
            "quantilesState(0.5, 0.9)(cents)",
            "quantileTDigestState(0.5)(cents)",
            "quantileDeterministicState(0.5)(cents, id)",
            "quantilesExactState(0.5, 1)(cents)",
            "quantileTDigestIfState(0.5)(nullIf(cents, 101), cents > 300)",
            "quantileTDigestWeightedState(0.5)(cents, buyer)",
            "quantileState(0.5)(nullIf(cents, 101))",
            "quantilesTDigestState(0.5)(nullIf(cents, 101))",
            "varSampStableState(cents)",
            "stddevPopStableState(cents)",
            "topKState(30)(buyer)",
            "argMaxState(id, cents)",
            "groupArrayState(id)",
            "groupUniqArrayState(buyer)");

    @TestFactory
    Stream<DynamicTest> states(TestDatabase database) {
        String views = IntStream.range(0, STATES.size())
                .mapToObj(index -> Stream.of("whole", "short")
                        .map(kind ->
                                "CREATE MATERIALIZED VIEW %s_%d ENGINE = AggregatingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, %s AS state FROM %s GROUP BY day;\n"
                                        .formatted(kind, index, STATES.get(index), kind + "_src"))
                        .collect(joining()))
                .collect(joining());
        Sales.create(
                database,
                SALES + "CREATE TABLE whole_src AS src;\nCREATE TABLE short_src AS src;\nLOAD id = 333;\n" + views
                        + """
            INSERT INTO whole_src SELECT * FROM made WHERE id % 2 = 0;
            INSERT INTO whole_src SELECT * FROM made WHERE id % 2 = 1;
            INSERT INTO short_src SELECT * FROM made WHERE id != 333;
            ALTER TABLE short_src ATTACH PARTITION '2026-03-04' FROM src;
            """);
        List<AuditReport> reports = Stream.of(MethodChoice.AUTO, MethodChoice.SERVER)
                .map(method -> Audits.run(database.url(), Audits.by(method, Audits.of(database))))
                .toList();
        return IntStream.range(0, STATES.size())
                .mapToObj(index -> dynamicTest(STATES.get(index), () -> {
                    String bytes = "SELECT hex(CAST(state, 'String')) FROM %s_%d FINAL WHERE day = '2026-03-04'";
                    assertThat(database.query(bytes.formatted("short", index)))
                            .as(STATES.get(index))
                            .isNotEqualTo(database.query(bytes.formatted("whole", index)));
                    for (AuditReport report : reports) {
                        ViewReport whole = Audits.view(report, "whole_" + index);
                        ViewReport lacking = Audits.view(report, "short_" + index);
                        assertThat(whole.status())
                                .as("%s %s", STATES.get(index), Audits.describe(whole))
                                .isEqualTo(Status.HEALTHY);
                        assertThat(lacking.status())
                                .as("%s %s", STATES.get(index), Audits.describe(lacking))
                                .isEqualTo(Status.FAILING);
                    }
                }));
    }

    @ParameterizedTest
    @CsvSource({"auditor, true", "strict, false"})
    void largeSetsAreReadInSmallBlocksIfTheUserMaySetThat(
            String user, boolean small, Sandbox sandbox, TestDatabase database) {
        Sales.create(database, """
        CREATE MATERIALIZED VIEW mv ENGINE = AggregatingMergeTree ORDER BY shop AS SELECT shop, uniqState(id * cents) AS ids FROM src GROUP BY shop;
        LOAD 1;
        """);
        AuditOptions full = Audits.of(database).withDepth(true, MethodChoice.SERVER, 1_000);
        Supplier<String> verdict = () -> {
            try (Auditor auditor = Auditor.open(List.of(ConnectionSettings.of(database.url(), user, "")), null, full)) {
                return Audits.verdict(Audits.view(auditor.audit(auditor.snapshot(), share -> {}), "mv"));
            }
        };
        assertThat(verdict.get()).isEqualTo("healthy");
        assertThat(sandbox.queries().stream()
                        .map(Object::toString)
                        .anyMatch(sql -> sql.contains(database.name()) && sql.contains("SETTINGS max_block_size")))
                .isEqualTo(small);

        database.execute(Sales.expand("ALTER TABLE src UPDATE cents = 7 WHERE id = 333;"));
        assertThat(verdict.get()).isEqualTo("failing/value-mismatch");
    }
}
