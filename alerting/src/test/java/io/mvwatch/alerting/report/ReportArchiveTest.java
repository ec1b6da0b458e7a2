package io.mvwatch.alerting.report;

import static io.mvwatch.alerting.Reports.DAY;
import static io.mvwatch.alerting.Reports.finding;
import static io.mvwatch.alerting.Reports.missingRows;
import static io.mvwatch.alerting.Reports.view;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mvwatch.alerting.Watching;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportArchiveTest {
    @Test
    void comparesWithTheLastReportOfItsSchedule(@TempDir Path directory) {
        try (Watching agent = new Watching(directory)) {
            ReportArchive archive = new ReportArchive(agent.store, agent.outbox, Digest::title);
            Finding errors = finding(FindingCode.VIEW_ERRORS, Severity.WARNING);
            agent.round(view("old_mv", errors), view("mended_mv", missingRows()));
            Notice.Report first = archive.create("daily", List.of(), agent.watch.snapshot(), agent.clock.instant());
            agent.round(
                    view("old_mv", errors),
                    view("mended_mv"),
                    view("<b>|new", missingRows()),
                    view("queue", Verification.none(ReasonCode.NOT_COMPARED_YET, "No rows are kept")));
            archive.create(ReportArchive.ON_DEMAND, List.of(), agent.watch.snapshot(), agent.clock.instant());
            Notice.Report second =
                    archive.create("daily", List.of("team"), agent.watch.snapshot(), agent.clock.instant());

            assertThat(List.of(first.opened(), second.opened(), second.resolved(), second.stillOpen()))
                    .containsExactly(2, 1, 1, 1);
            assertThat(new String(
                            archive.content(second.id(), ReportFormat.MARKDOWN).orElseThrow(), UTF_8))
                    .containsSubsequence(
                            "## New (1)",
                            "shop.\\<b\\>\\|new",
                            "## Resolved (1)",
                            "mended",
                            "## Still open (1)",
                            "old",
                            "No rows are kept");
            assertThat(new String(
                            archive.content(second.id(), ReportFormat.JSON).orElseThrow(), UTF_8))
                    .contains("\"findings\":[{\"code\":\"missing-rows\",\"severity\":\"critical\"");
            assertThat(agent.outbox.pending("team")).isOne();

            archive.deleteBefore(agent.clock.instant().plusSeconds(1));
            assertThat(archive.content(first.id(), ReportFormat.HTML)).isEmpty();
            assertThat(archive.page(0, 1).items()).containsExactly(second);
        }
    }

    @Test
    void listsWhatIsAcceptedAndMailsNoRowValuesUnasked(@TempDir Path directory) {
        try (Watching agent = new Watching(directory)) {
            ReportArchive archive = new ReportArchive(agent.store, agent.outbox, Digest::json);
            Evidence evidence = new Evidence(
                    List.of(new Evidence.Fact("exception", "private-1", true)),
                    new Difference(
                            DAY, 1, 3L, List.of(), new TextTable(List.of("dock"), List.of(List.of("private-2")))),
                    null,
                    "SELECT 'private-3'");
            ViewReport[] views = {
                view("daily_mv", missingRows()),
                view(
                        "other_mv",
                        missingRows().withEvidence(evidence).withRepair("Run it", List.of("SELECT 'private-4'"), null)),
                view("third_mv", Verification.none(ReasonCode.ERROR, "cannot parse private-5"))
            };
            agent.round(views);
            archive.create("daily", List.of(), agent.watch.snapshot(), agent.clock.instant());
            agent.round(views);
            agent.watch.accept(agent.daily().findings().get(0).tracked(), "finance knows");
            int id = archive.create("daily", List.of("mail"), agent.watch.snapshot(), agent.clock.instant())
                    .id();

            assertThat(archive.content(id, ReportFormat.MARKDOWN).orElseThrow())
                    .asString(UTF_8)
                    .contains(
                            "| 2026-03-01 12:01:00 UTC | accepted 2026-03-01 12:02:00 UTC |",
                            "accepted: missing-rows in 2026-01-01, up to 3 rows and 1 key | finance knows");
            assertThat(archive.attachment(id, true).orElseThrow())
                    .asString(UTF_8)
                    .contains("private-1", "private-2", "private-3", "private-4", "private-5");
            assertThat(archive.attachment(id, false).orElseThrow())
                    .asString(UTF_8)
                    .contains("other_mv", "finance knows")
                    .doesNotContain("private-");
        }
    }

    @Test
    void failedReportLeavesNoFile(@TempDir Path directory) {
        try (Watching agent = new Watching(directory)) {
            ReportArchive archive = new ReportArchive(agent.store, agent.outbox, Digest::title);
            agent.store.read(sql -> sql.fetch("PRAGMA max_page_count = 1"));
            assertThatThrownBy(() -> archive.create(
                            "daily", List.of("x".repeat(100_000)), agent.watch.snapshot(), agent.clock.instant()))
                    .hasMessageContaining("is full");
            assertThat(directory.resolve("reports")).isEmptyDirectory();
        }
    }
}
