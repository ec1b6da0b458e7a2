package io.mvwatch.agent.service;

import static java.util.Objects.requireNonNull;

import io.mvwatch.agent.config.ReportSchedule;
import io.mvwatch.alerting.report.ReportArchive;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.store.Memories;
import io.mvwatch.alerting.store.Store;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Makes each report when it is due. However many runs were missed, one makes up for them. */
final class ScheduledReports {
    private final List<ReportSchedule> schedules;
    private final ReportArchive archive;
    private final Supplier<Snapshot> snapshots;
    private final Map<String, Instant> lastRuns = new HashMap<>();

    /** A new schedule counts from now, and that is stored, so that even its first run can be missed. */
    ScheduledReports(
            List<ReportSchedule> schedules,
            Store store,
            ReportArchive archive,
            Supplier<Snapshot> snapshots,
            Instant now) {
        this.schedules = schedules;
        this.archive = archive;
        this.snapshots = snapshots;
        Memories<Instant> starts = new Memories<>(store, "", "start of the schedule", Instant.class);
        for (ReportSchedule schedule : schedules) {
            Instant start = starts.get(schedule.name()).orElse(now);
            DataAudits.remember(() -> starts.put(schedule.name(), start));
            lastRuns.put(schedule.name(), archive.lastRun(schedule.name()).orElse(start));
        }
    }

    void runDue(Instant now) {
        for (ReportSchedule schedule : schedules) {
            if (schedule.nextAfter(requireNonNull(lastRuns.get(schedule.name())))
                    .filter(due -> !due.isAfter(now))
                    .isPresent()) {
                archive.create(schedule.name(), schedule.receivers(), snapshots.get(), now);
                lastRuns.put(schedule.name(), now);
            }
        }
    }
}
