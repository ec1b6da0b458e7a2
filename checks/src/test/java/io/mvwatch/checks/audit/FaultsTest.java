package io.mvwatch.checks.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.Endpoint;
import io.mvwatch.checks.clickhouse.QueryLimits;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever goes wrong on the way makes the one view unverified: never healthy, never failing. */
@ExtendWith(SandboxExtension.class)
class FaultsTest {
    private static final String TWO_VIEWS = """
            DAILY;
            CREATE TABLE other_src AS src;
            CREATE MATERIALIZED VIEW other ENGINE = SummingMergeTree ORDER BY day AS SELECT toDate(ts) AS day, count() AS sales FROM other_src GROUP BY day;
            INSERT INTO other_src SELECT * FROM made;
            LOAD id != 333;
            """;
    private static final Predicate<String> READS_SALES =
            sql -> sql.contains(".src ") && sql.contains("cents") && !sql.startsWith("DESCRIBE");

    static Stream<Arguments> faults() {
        return Stream.of(MethodChoice.AUTO, MethodChoice.SERVER)
                .flatMap(method -> Stream.of(
                        Arguments.of(
                                method,
                                "GRANT SELECT(ts) ON src",
                                Fault.error(
                                        497,
                                        "ACCESS_DENIED",
                                        "auditor: Not enough privileges. To execute this query, it's necessary to have the grant SELECT(ts) ON src.")),
                        Arguments.of(
                                method,
                                "Timeout exceeded",
                                Fault.error(159, "TIMEOUT_EXCEEDED", "Timeout exceeded: elapsed 120 seconds")),
                        Arguments.of(
                                method,
                                "Memory limit",
                                Fault.error(241, "MEMORY_LIMIT_EXCEEDED", "Memory limit (for query) exceeded")),
                        Arguments.of(method, "the comparison failed", Fault.cutMidResult()),
                        Arguments.of(
                                method,
                                "the comparison failed",
                                Fault.errorAfterResult(241, "MEMORY_LIMIT_EXCEEDED", "Memory limit exceeded")),
                        Arguments.of(
                                method,
                                "the comparison failed",
                                Fault.bareErrorAfterResult(241, "MEMORY_LIMIT_EXCEEDED", "Memory limit exceeded"))));
    }

    @Test
    void aViewWhoseDefinitionWasNotFullyCheckedIsNotHealthy(TestDatabase database) {
        // The types of a view with an inner table are always asked of the server.
        Sales.create(
                database,
                "CREATE MATERIALIZED VIEW mv ENGINE = MergeTree ORDER BY id AS SELECT id FROM src;\nLOAD 1;\n");
        AtomicBoolean reading = new AtomicBoolean(true);
        try (FaultyProxy proxy = FaultyProxy.before(database);
                Auditor auditor = Audits.open(proxy.url(), Audits.of(database))) {
            proxy.on(
                    sql -> reading.get() && sql.startsWith("DESCRIBE"),
                    Fault.error(159, "TIMEOUT_EXCEEDED", "Timeout exceeded"));
            ClusterSnapshot snapshot = auditor.snapshot();
            reading.set(false);

            ViewReport report = Audits.view(auditor.audit(snapshot, share -> {}), "mv");

            assertThat(report.status()).isEqualTo(Status.UNVERIFIED);
            assertThat(report.verification().reason()).contains("not fully checked");
            assertThat(Audits.view(auditor.audit(auditor.snapshot(), share -> {}), "mv")
                            .status())
                    .isEqualTo(Status.HEALTHY);
        }
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultCostsOneView(MethodChoice method, String reason, Fault fault, TestDatabase database) {
        Sales.create(database, TWO_VIEWS + "LOSE id = 333;\n");
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(READS_SALES, fault);
            assertOnlyOneUnverified(Audits.run(proxy.url(), Audits.by(method, Audits.of(database))), reason);
        }
    }

    @Test
    void aServerThatNeverAnswersTimesOut(TestDatabase database) {
        Sales.create(database, TWO_VIEWS);
        try (FaultyProxy proxy = FaultyProxy.before(database);
                Auditor auditor = Auditor.open(
                        List.of(new ConnectionSettings(
                                Endpoint.parse(proxy.url()),
                                null,
                                null,
                                ConnectionSettings.Tls.DEFAULT,
                                new QueryLimits(Duration.ofSeconds(2), 1L << 30, 2),
                                Duration.ofMinutes(1))),
                        null,
                        Audits.of(database))) {
            proxy.on(READS_SALES, Fault.hang());
            assertOnlyOneUnverified(auditor.audit(auditor.snapshot(), share -> {}), "did not answer in time");
        }
    }

    @Test
    void aTableDroppedDuringTheAudit(TestDatabase database) {
        Sales.create(database, TWO_VIEWS);
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.once(READS_SALES, Fault.runFirst(() -> database.execute("DROP TABLE daily SYNC")));
            assertOnlyOneUnverified(Audits.run(proxy.url(), Audits.of(database)), "daily");
        }
    }

    @Test
    void aFailedSecondLookConfirmsNothing(TestDatabase database) {
        Sales.create(database, TWO_VIEWS + "LOSE id = 333;\n");
        try (FaultyProxy proxy = FaultyProxy.before(database)) {
            proxy.on(sql -> sql.contains("AS identity"), Fault.cutMidResult());
            assertOnlyOneUnverified(Audits.run(proxy.url(), Audits.of(database)), "the comparison failed");
        }
    }

    @Test
    void aFailureResolvesNoEarlierFinding(TestDatabase database) {
        Sales.create(database, "DAILY;\nLOAD id != 333;\nLOSE id = 333;\n");
        try (FaultyProxy proxy = FaultyProxy.before(database);
                Auditor auditor = Audits.open(proxy.url(), Audits.of(database))) {
            ClusterSnapshot snapshot = auditor.snapshot();
            TargetVerdict first = auditor.check(snapshot, snapshot.targets().get(0), null, null);
            ClusterSnapshot later = auditor.snapshot();
            proxy.on(sql -> sql.contains("system.parts"), Fault.cutMidResult());
            ViewReport view = later.report(List.of(auditor.check(later, first.target(), first, null)))
                    .views()
                    .get(0);
            assertThat(Audits.verdict(view)).isEqualTo("failing/missing-rows");
            assertThat(view.verification().reason()).contains("the comparison failed");
        }
    }

    private static void assertOnlyOneUnverified(AuditReport report, String reason) {
        assertThat(Audits.verdict(Audits.view(report, "mv"))).isEqualTo("unverified");
        assertThat(Audits.view(report, "mv").verification().reason()).contains(reason);
        assertThat(Audits.verdict(Audits.view(report, "other"))).isEqualTo("healthy");
    }
}
