package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** No false alarm, no false healthy and the right figures on random histories. For the long run, pass -Dhistories=10000. */
@ExtendWith(SandboxExtension.class)
class RandomHistoriesTest {
    private static final int AT_ONCE = 60;
    private static final int SAMPLE = 60;
    private static final Map<String, Integer> TALLY = new TreeMap<>();

    @TestFactory
    Stream<DynamicTest> verdicts(ClickHouse server) {
        long first = Long.getLong("seed", 1);
        long end = first + Integer.getInteger("histories", AT_ONCE);
        return LongStream.iterate(first, seed -> seed < end, seed -> seed + AT_ONCE)
                .boxed()
                .flatMap(start -> run(
                        server,
                        LongStream.range(start, Math.min(end, start + AT_ONCE))
                                .mapToObj(RandomHistory::of)
                                .toList()));
    }

    @AfterAll
    static void printTally() {
        TALLY.forEach((outcome, count) -> System.out.println(count + "\t" + outcome));
    }

    private static Stream<DynamicTest> run(ClickHouse server, List<RandomHistory> histories) {
        Map<String, RandomHistory> byDatabase = new HashMap<>();
        Map<RandomHistory, TestDatabase> databases = new HashMap<>();
        for (RandomHistory history : histories) {
            TestDatabase database = TestDatabase.create(server);
            database.execute(Sales.expand(history.script()));
            byDatabase.put(database.name(), history);
            databases.put(history, database);
        }
        Map<String, List<ViewReport>> reports = Stream.of(RandomHistory.Depth.values())
                .flatMap(depth -> Audits.run(
                        server.url(),
                        options(depth)
                                .withWanted(view -> byDatabase.containsKey(view.database())
                                        && byDatabase.get(view.database()).depth() == depth
                                        && !view.name().equals("twin_mv")))
                        .views()
                        .stream())
                .collect(groupingBy(ViewReport::database));
        return histories.stream()
                .map(history -> dynamicTest("seed " + history.seed() + ": " + history.fault(), () -> {
                    try (TestDatabase database = databases.get(history)) {
                        assertRight(history, database, reports.get(database.name()));
                    }
                }));
    }

    private static AuditOptions options(RandomHistory.Depth depth) {
        return switch (depth) {
            case REPLAY -> Audits.by(MethodChoice.REPLAY, Audits.QUICK);
            case SERVER -> Audits.QUICK.withDepth(true, MethodChoice.SERVER, Audits.QUICK.budget());
            case SAMPLE -> Audits.QUICK.withDepth(false, MethodChoice.AUTO, SAMPLE);
        };
    }

    private static void assertRight(RandomHistory history, TestDatabase database, List<ViewReport> views) {
        ViewReport view = views.stream()
                .filter(each -> each.name().equals("mv"))
                .findFirst()
                .orElseThrow();
        String story = "seed " + history.seed() + " " + history.fault() + " " + history.depth() + "\n"
                + views.stream().map(Audits::describe).collect(joining("\n")) + "\n"
                + history.script().substring(history.script().indexOf("CREATE TABLE"));
        TALLY.merge(
                history.fault()
                        + (history.isDecidable() ? "" : ", with no time key and a source that may have lost rows")
                        + ": " + Audits.verdict(view),
                1,
                Integer::sum);
        if (history.fault() == RandomHistory.Fault.NONE) {
            assertThat(views).as(story).allMatch(each -> each.status().compareTo(Status.UNVERIFIED) >= 0);
            if (history.isDecidable() && !history.lateForDroppedDay()) {
                assertThat(view.status()).as(story).isEqualTo(Status.HEALTHY);
            }
            return;
        }
        long[] twin = figures(database.query(history.view().totalsOf("twin")));
        long[] target = figures(database.query(history.view().totalsOf("t")));
        assertThat(target).as("the fault shows beside the twin: " + story).isNotEqualTo(twin);
        if (!history.isDecidable()) {
            assertThat(view.status()).as(story).isNotEqualTo(Status.HEALTHY);
            return;
        }
        Set<FindingCode> codes = twin[0] > target[0]
                ? Set.of(FindingCode.MISSING_ROWS, FindingCode.POPULATE_GAP)
                : Set.of(twin[0] < target[0] ? FindingCode.SURPLUS_ROWS : FindingCode.VALUE_MISMATCH);
        List<Finding> findings = view.findings().stream()
                .filter(finding -> finding.severity() != Severity.INFO)
                .toList();
        assertThat(view.status()).as(story).isEqualTo(Status.FAILING);
        assertThat(findings).as(story).allMatch(finding -> codes.contains(finding.code()));
        if (history.view().time().isPresent() && history.fault() == RandomHistory.Fault.LOST_ROW) {
            assertThat(Audits.verdict(view)).as(story).isEqualTo("failing/missing-rows");
        }
        // Rows that were never backfilled and have expired since are missing from the target, but nothing can count
        // them.
        if (history.view().engine() != RandomView.Engine.LATEST
                && twin[0] != target[0]
                && !(history.trimmed() && history.fault() == RandomHistory.Fault.NO_BACKFILL)) {
            assertThat(findings.stream()
                            .mapToLong(finding -> Objects.requireNonNullElse(
                                    finding.evidence().difference().rows(), 0L))
                            .sum())
                    .as(story)
                    .isEqualTo(Math.abs(twin[0] - target[0]));
        }
    }

    private static long[] figures(String row) {
        return Arrays.stream(row.strip().split("\t")).mapToLong(Long::parseLong).toArray();
    }
}
