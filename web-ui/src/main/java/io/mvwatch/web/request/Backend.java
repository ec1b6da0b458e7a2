package io.mvwatch.web.request;

import io.mvwatch.alerting.report.ReportArchive;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.watch.Watch;
import java.time.Clock;
import java.util.function.Supplier;

/** The agent, as far as the dashboard needs it. */
public record Backend(
        Watch watch, Store store, ReportArchive reports, AuditRequests audits, Supplier<String> metrics, Clock clock) {}
