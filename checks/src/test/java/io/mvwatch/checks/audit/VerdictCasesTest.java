package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each case is a real history on ClickHouse. Both methods must give its verdict. */
@ExtendWith(SandboxExtension.class)
class VerdictCasesTest {
    private static final List<String> FILES = List.of(
            "sources.sql",
            "targets.sql",
            "columns.sql",
            "ranges.sql",
            "causes.sql",
            "cascades.sql",
            "evidence.sql",
            "reach.sql",
            "production.sql",
            "refreshes.sql",
            "feeds.sql",
            "trimming.sql");

    /** The cases of one file share their audits, which is several times quicker than one each. */
    @TestFactory
    Stream<DynamicTest> cases(ClickHouse server) {
        return FILES.stream()
                .filter(file -> file.matches("(" + System.getProperty("file", "") + ").*"))
                .flatMap(file -> run(
                        server,
                        VerdictCase.in(file).stream()
                                .filter(each -> each.title().matches(".*(" + System.getProperty("case", "") + ").*"))
                                .toList()));
    }

    private static Stream<DynamicTest> run(ClickHouse server, List<VerdictCase> cases) {
        Map<VerdictCase, TestDatabase> databases = new LinkedHashMap<>();
        cases.forEach(each -> databases.put(each, TestDatabase.create(server)));
        // Servers from before this setting allow such a table without it.
        String newSetting = "allow_dimensions_outside_sorting_key";
        boolean known = !server.query("SELECT 1 FROM system.merge_tree_settings WHERE name = '" + newSetting + "'")
                .isEmpty();
        String unknown = known ? "" : " SETTINGS " + newSetting + " = 1";
        databases.forEach(
                (each, database) -> Sales.create(database, each.script().replace(unknown, "")));
        Set<String> names = databases.values().stream().map(TestDatabase::name).collect(toSet());
        AuditOptions options = Audits.QUICK.withWanted(view -> names.contains(view.database()));
        AuditReport replayed = Audits.run(server.url(), options);
        AuditReport onServer = Audits.run(server.url(), options.withDepth(true, MethodChoice.SERVER, options.budget()));
        return cases.stream()
                .map(each -> dynamicTest(each.title(), () -> {
                    try (TestDatabase database = databases.get(each)) {
                        assertVerdicts(each, in(database, onServer));
                        assertVerdicts(each, in(database, replayed));
                        assertEvidenceRuns(database, in(database, onServer));
                    }
                }));
    }

    private static Map<String, ViewReport> in(TestDatabase database, AuditReport report) {
        return report.views().stream()
                .filter(view -> view.database().equals(database.name()))
                .collect(toMap(ViewReport::name, view -> view));
    }

    private static void assertVerdicts(VerdictCase each, Map<String, ViewReport> views) {
        String text = views.values().stream()
                .map(Audits::describe)
                .collect(joining("\n"))
                .replaceAll("\\s+", " ");
        each.verdicts()
                .forEach((view, verdict) -> assertThat(Audits.verdict(views.get(view)))
                        .as("%s: %s", each.title(), text)
                        .isEqualTo(verdict));
        each.says().forEach(words -> assertThat(text).as(each.title()).contains(words));
        assertThat(text).doesNotContain("one of them has a bug");
    }

    private static void assertEvidenceRuns(TestDatabase database, Map<String, ViewReport> views) {
        views.values().stream()
                .flatMap(view -> view.findings().stream())
                .map(Finding::evidence)
                .filter(evidence -> evidence.difference() != null)
                .forEach(evidence -> assertThat(database.query(evidence.query()))
                        .as("the query that shows it")
                        .isNotEmpty());
    }
}
