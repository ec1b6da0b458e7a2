package io.mvwatch.alerting.report;

import static io.mvwatch.alerting.Reports.finding;
import static io.mvwatch.alerting.Reports.missingRows;
import static io.mvwatch.alerting.Reports.view;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.alerting.Watching;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Verification;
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
}
