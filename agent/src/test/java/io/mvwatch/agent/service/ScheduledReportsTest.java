package io.mvwatch.agent.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.agent.config.ReportSchedule;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.report.ReportArchive;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.web.render.HtmlReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScheduledReportsTest {
    private static final Snapshot EMPTY = new Snapshot(List.of(), List.of(), List.of(), List.of(), List.of(), null);

    @TempDir
    Path directory;

    @Test
    void followsItsTimeZoneAndMakesUpForMissedRunsOnce() throws IOException {
        Path file = Dashboard.configure(
                directory,
                "http://localhost:8123",
                "reports: {name: daily, cron: 0 8 * * *, time-zone: Europe/Berlin}");
        List<ReportSchedule> schedules = Dashboard.read(file).reports();
        try (Store store = Store.open(directory)) {
            ReportArchive archive = new ReportArchive(store, new Outbox(store, List.of()), HtmlReport::render);
            ScheduledReports reports =
                    new ScheduledReports(schedules, store, archive, () -> EMPTY, time("03-28T05:00"));
            // Berlin changes to summer time on 29 March.
            Stream.of("03-28T06:59", "03-28T07:00", "03-28T07:01", "03-29T05:59", "03-29T06:00")
                    .forEach(now -> reports.runDue(time(now)));
            ScheduledReports restarted =
                    new ScheduledReports(schedules, store, archive, () -> EMPTY, time("04-03T12:00"));
            Stream.of("04-03T12:00", "04-03T12:01").forEach(now -> restarted.runDue(time(now)));
            assertThat(archive.page(0, 10).items())
                    .extracting(Notice.Report::createdAt)
                    .containsExactly(time("04-03T12:00"), time("03-29T06:00"), time("03-28T07:00"));
        }
    }

    private static Instant time(String text) {
        return Instant.parse("2026-" + text + ":00Z");
    }
}
