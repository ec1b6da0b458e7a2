package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SandboxExtension.class)
class SamplingTest {
    private static final String COPY =
            "CREATE TABLE t (id UInt64, cents UInt32) ENGINE = MergeTree ORDER BY id;\nCREATE MATERIALIZED VIEW mv TO t AS SELECT id, cents FROM src;\n";

    @Test
    void aSampleHoldsTheOldestAndTheNewestSlice(TestDatabase database) {
        Sales.create(database, "DAILY;\nHALVES;\n");
        Verification sample = Audits.view(Audits.run(database.url(), budget(database, 300)), "mv")
                .verification();
        assertThat(sample.coverage()).isEqualTo(0.5);
        assertThat(sample.slices())
                .extracting(SliceReport::state)
                .startsWith(SliceReport.State.AGREES)
                .endsWith(SliceReport.State.AGREES)
                .containsOnly(SliceReport.State.AGREES, SliceReport.State.TOTALS_AGREE);
        assertThat(sample.totalled()).isEqualTo(1);
    }

    @Test
    void aSampleKeepsToItsBudgetWhereTheLastKeyOfAPartIsASliceOfItsOwn(TestDatabase database) {
        database.execute("""
                CREATE TABLE src (ts DateTime('UTC')) ENGINE = MergeTree PARTITION BY toDate(ts) ORDER BY ts;
                CREATE TABLE t (hour DateTime('UTC'), sales UInt64) ENGINE = SummingMergeTree ORDER BY hour;
                CREATE MATERIALIZED VIEW mv TO t AS SELECT toStartOfHour(ts) AS hour, count() AS sales FROM src GROUP BY hour;
                INSERT INTO src SELECT toDateTime('2026-03-01', 'UTC') + number * 36 FROM numbers(24000)""");
        Verification sample = Audits.view(Audits.run(database.url(), budget(database, 400)), "mv")
                .verification();
        assertThat(sample.sourceRows()).isEqualTo(400);
        assertThat(sample.slices().stream()
                        .filter(slice -> slice.state() == SliceReport.State.AGREES)
                        .mapToLong(SliceReport::expectedRows)
                        .sum())
                .isEqualTo(400);
    }

    @Test
    void aSliceThatTheTargetLacksIsAlwaysSampled(TestDatabase database) {
        Sales.create(database, "DAILY;\nLOAD toDate(ts) != '2026-03-03';\nLOSE toDate(ts) = '2026-03-03';\n");
        ViewReport view = Audits.view(Audits.run(database.url(), budget(database, 100)), "mv");
        assertThat(Audits.verdict(view)).isEqualTo("failing/missing-rows");
        assertThat(view.findings().get(0).summary()).startsWith("100 source rows of 2026-03-03");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "count() AS total FROM src",
                "count() AS total FROM src WHERE shop = 'a'",
                "sum(cents) AS total FROM src",
                "max(id) AS total FROM src"
            })
    void theTotalsFindALossOutsideTheSample(String value, TestDatabase database) {
        Sales.create(
                database,
                "CREATE TABLE t (day Date, total SimpleAggregateFunction(" + (value.startsWith("max") ? "max" : "sum")
                        + ", UInt64)) ENGINE = AggregatingMergeTree ORDER BY day;\n"
                        + "CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, " + value
                        + " GROUP BY day;\nLOAD id != 399;\n");
        assertThat(Audits.verdict(Audits.view(Audits.run(database.url(), budget(database, 100)), "mv")))
                .isEqualTo("healthy");
        database.execute(Sales.expand("LOSE id = 399;"));
        ViewReport view = Audits.view(Audits.run(database.url(), budget(database, 100)), "mv");
        assertThat(view.findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).contains("of 2026-03-04"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "countIf(buyer = 99) AS rare, sum(toInt64(cents)) AS total",
                "count(nullIf(buyer, 8)) AS rare, count() AS total"
            })
    void aValueThatFewRowsMoveIsNotTheOnlyTotal(String values, TestDatabase database) {
        Sales.create(
                database,
                "CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, "
                        + values + " FROM src GROUP BY day;\nLOAD id != 399;\nLOSE id = 399;\n");
        assertThat(Audits.view(Audits.run(database.url(), budget(database, 100)), "mv")
                        .status())
                .isEqualTo(Status.FAILING);
    }

    @Test
    void theTotalsOfASharedTargetCoverTheColumnOfEachView(TestDatabase database) {
        Sales.create(database, """
                CREATE TABLE visits AS src;
                CREATE TABLE t (day Date, visits UInt64, sales UInt64) ENGINE = SummingMergeTree ORDER BY day;
                CREATE MATERIALIZED VIEW a_visits TO t AS SELECT toDate(ts) AS day, count() AS visits FROM visits GROUP BY day;
                CREATE MATERIALIZED VIEW mv TO t AS SELECT toDate(ts) AS day, count() AS sales FROM src GROUP BY day;
                INSERT INTO visits SELECT * FROM made;
                LOAD id != 399;
                LOSE id = 399;
                """);
        assertThat(Audits.verdict(Audits.view(Audits.run(database.url(), budget(database, 200)), "mv")))
                .isEqualTo("failing/missing-rows");
    }

    @Test
    void withoutTimeForTheTotalsAViewIsUnverified(TestDatabase database) {
        Sales.create(database, "DAILY;\nHALVES;\n");
        Verification verification = Audits.view(
                        Audits.run(
                                database.url(),
                                budget(database, 300).withHistory(new AuditOptions.History(Duration.ZERO, 0))),
                        "mv")
                .verification();
        assertThat(verification.reason()).contains("the totals of 50% of its history");
        assertThat(verification.nextStep()).contains("--totals-time");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DAILY;\n", COPY})
    void roundsSweepAllHistoryAndThenReadNothing(String view, TestDatabase database) {
        Sales.create(database, view + "HALVES;\n");
        try (FaultyProxy proxy = FaultyProxy.before(database);
                Auditor auditor = Audits.open(proxy.url(), budget(database, 200))) {
            TargetVerdict verdict = round(auditor, null);
            assertThat(verdict.views().get(0).verification().coverage()).isBetween(0.1, 0.4);
            verdict = sweep(auditor, verdict);
            assertThat(verdict.views().get(0).verification().coverage()).isEqualTo(1);

            int sent = proxy.queries().size();
            assertThat(round(auditor, verdict).complete()).isTrue();
            assertThat(proxy.queries().stream().skip(sent)).noneMatch(sql -> sql.contains("FROM " + database.name()));

            database.execute("OPTIMIZE TABLE src FINAL");
            assertThat(round(auditor, verdict).checkpoints())
                    .as("a merge changes nothing")
                    .isEqualTo(verdict.checkpoints());

            database.execute(Sales.expand("LOSE id = 333;"));
            verdict = sweep(auditor, round(auditor, verdict));
            List<Finding> findings = verdict.views().get(0).findings();
            assertThat(findings)
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.summary()).startsWith("1 source row"));

            database.execute(
                    view.equals(COPY)
                            ? "INSERT INTO t SELECT id, cents FROM made WHERE id = 333"
                            : "INSERT INTO daily SELECT toDate(ts), shop, 1, cents FROM made WHERE id = 333");
            assertThat(sweep(auditor, round(auditor, verdict)).views().get(0).findings())
                    .isEmpty();
        }
    }

    @Test
    void aLargeSourceSortedByTimeIsSlicedFromItsIndex(TestDatabase database) {
        Sales.create(
                database,
                "SOURCE MergeTree ORDER BY ts SETTINGS index_granularity = 16;\nDAILY;\nLOAD id != 599;\nLOSE id = 599;\nOPTIMIZE TABLE src FINAL;\n");
        try (FaultyProxy proxy = FaultyProxy.before(database);
                Auditor auditor = Audits.open(proxy.url(), budget(database, 200))) {
            TargetVerdict.OfView view =
                    sweep(auditor, round(auditor, null)).views().get(0);
            assertThat(view.verification().coverage()).isEqualTo(1);
            assertThat(view.findings())
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.summary()).startsWith("1 source row of 2026-03-06"));
            assertThat(proxy.queries()).noneMatch(sql -> sql.contains(".src WHERE _partition_id"));
        }
    }

    @Test
    void aSampleSaysSoWhenNoKeyPrunes(TestDatabase database) {
        Sales.create(database, "SOURCE MergeTree ORDER BY id;\nDAILY;\nHALVES;\n");
        assertThat(Audits.describe(Audits.view(Audits.run(database.url(), budget(database, 200)), "mv")))
                .contains("no key of the target prunes the source");
    }

    @Test
    void aSampleSaysSoWhenTheTargetIsReadWhole(TestDatabase database) {
        Sales.create(database, """
                CREATE TABLE t (id UInt64, ts DateTime('UTC')) ENGINE = MergeTree ORDER BY id;
                CREATE MATERIALIZED VIEW mv TO t AS SELECT id, ts FROM src;
                HALVES;
                """);
        assertThat(Audits.describe(Audits.view(Audits.run(database.url(), budget(database, 200)), "mv")))
                .contains("the target is neither sorted nor partitioned by time");
    }

    @Test
    void aSampleSaysSoWhenOneDayIsFarOverBudget(TestDatabase database) {
        Sales.create(database, "DAILY;\nHALVES;\n");
        assertThat(Audits.describe(Audits.view(Audits.run(database.url(), budget(database, 30)), "mv")))
                .contains("one value of the time key has about 100 rows");
    }

    @Test
    void aConfiguredStartLeavesOlderFaultsOut(TestDatabase database) {
        Sales.create(database, "LOAD id < 250;\nDAILY;\nLOAD id >= 250;\n");
        ViewOptions since =
                new ViewOptions(Instant.parse("2026-03-03T12:00:00Z"), ViewOptions.DEFAULT_TOLERANCE, Set.of(), false);
        ViewReport view =
                Audits.view(Audits.run(database.url(), Audits.of(database).withViews(false, name -> since)), "mv");
        assertThat(Audits.verdict(view)).isEqualTo("healthy");
        assertThat(view.verification().sourceRows()).isEqualTo(300);
    }

    @Test
    void hiddenRowValuesReachNeitherFindingsNorMemory(TestDatabase database) {
        Sales.create(database, "DAILY;\nHALVES;\nALTER TABLE src UPDATE shop = 'secret' WHERE id = 333;\n");
        try (Auditor auditor =
                Audits.open(database.url(), Audits.of(database).withViews(true, name -> ViewOptions.DEFAULT))) {
            TargetVerdict verdict = round(auditor, null);
            assertThat(verdict.views().get(0).findings()).isNotEmpty();
            assertThat(verdict.toString()).doesNotContain("secret");
        }
    }

    @Test
    void whatIsTooLargeForTheServerIsSplit(TestDatabase database) {
        Sales.create(
                database,
                COPY
                        + "INSERT INTO src SELECT number, toDateTime('2026-03-01'), 'a', 1, 1 FROM numbers(250000);\nINSERT INTO t VALUES (7, 1);\n");
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(
                    sql -> sql.contains("AS expected_rows") && !sql.contains(" % 2) = "),
                    Fault.error(241, "MEMORY_LIMIT_EXCEEDED", "Memory limit exceeded"));
            ViewReport view = Audits.view(
                    Audits.run(proxy.url(), Audits.of(database).withDepth(true, MethodChoice.SERVER, 1_000)), "mv");
            assertThat(Audits.verdict(view)).as(Audits.describe(view)).isEqualTo("failing/surplus-rows");
            assertThat(view.verification().coverage()).isEqualTo(1);
        }
    }

    @Test
    void aQueryThatTheParserRefusesIsUnverified(TestDatabase database) {
        String unparsed = "shop LIKE 'a!%' ESCAPE '!' AS odd";
        assertThatThrownBy(() -> Sql.expression(unparsed)).isInstanceOf(UnsupportedException.class);
        Sales.create(
                database,
                "CREATE TABLE t (id UInt64, odd UInt8) ENGINE = MergeTree ORDER BY id;\nCREATE MATERIALIZED VIEW mv TO t AS SELECT id, "
                        + unparsed + " FROM src;\nHALVES;\n");
        ViewReport view = Audits.view(Audits.run(database.url(), Audits.of(database)), "mv");
        assertThat(Audits.verdict(view)).isEqualTo("unverified");
        assertThat(view.verification().reason()).contains("cannot parse its query");
    }

    private static AuditOptions budget(TestDatabase database, long rows) {
        return Audits.of(database).withDepth(false, MethodChoice.AUTO, rows);
    }

    private static TargetVerdict sweep(Auditor auditor, TargetVerdict first) {
        return Stream.iterate(first, verdict -> round(auditor, verdict))
                .limit(20)
                .filter(TargetVerdict::complete)
                .findFirst()
                .orElseThrow();
    }

    private static TargetVerdict round(Auditor auditor, @Nullable TargetVerdict previous) {
        ClusterSnapshot snapshot = auditor.snapshot();
        return auditor.check(snapshot, snapshot.targets().get(0), previous, null);
    }
}
