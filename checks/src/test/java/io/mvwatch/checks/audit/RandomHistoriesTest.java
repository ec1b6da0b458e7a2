package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** No false alarm and no miss on random views and histories, by both methods. For the long run, pass -Dhistories=1000. */
@ExtendWith(SandboxExtension.class)
class RandomHistoriesTest {
    private static final int AT_ONCE = 40;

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

    private static Stream<DynamicTest> run(ClickHouse server, List<RandomHistory> histories) {
        Map<RandomHistory, TestDatabase> databases = new LinkedHashMap<>();
        histories.forEach(history -> databases.put(history, TestDatabase.create(server)));
        databases.forEach((history, database) -> database.execute(Sales.expand(history.script())));
        Set<String> names = databases.values().stream().map(TestDatabase::name).collect(toSet());
        AuditOptions options = Audits.QUICK.withWanted(view -> names.contains(view.database()));
        List<AuditReport> reports = Stream.of(MethodChoice.REPLAY, MethodChoice.SERVER)
                .map(method -> Audits.run(server.url(), Audits.by(method, options)))
                .toList();
        databases.values().forEach(TestDatabase::close);
        return histories.stream()
                .map(history -> dynamicTest("seed " + history.seed() + ": " + history.fault(), () -> {
                    List<ViewReport> views = reports.stream()
                            .flatMap(report -> report.views().stream())
                            .filter(view -> view.database()
                                    .equals(databases.get(history).name()))
                            .toList();
                    assertThat(views)
                            .extracting(view -> view.verification().method())
                            .as(Audits.describe(views.get(0)) + "\n" + history.script())
                            .containsExactly(Method.REPLAY, Method.SERVER);
                    for (ViewReport view : views) {
                        assertThat(Audits.verdict(view))
                                .as(Audits.describe(view) + "\n" + history.script())
                                .matches(
                                        history.fault() == RandomHistory.Fault.NONE
                                                ? "healthy"
                                                : "failing(/(" + history.codes() + "))+");
                    }
                }));
    }
}
