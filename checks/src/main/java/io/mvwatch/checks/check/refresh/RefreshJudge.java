package io.mvwatch.checks.check.refresh;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.MessageParts;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.RefreshState;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.refresh.RefreshSchedule;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.RefreshClause;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges one view's refreshes by its own schedule. */
record RefreshJudge(
        MaterializedView view,
        RefreshRow row,
        @Nullable RefreshHistory history,
        Instant now,
        Instant serverStart,
        Duration grace) {
    private static final int SLOW_FACTOR = 3;
    private static final long DEFAULT_RETRIES = 2;
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(1);

    /** The views for which this one is waiting now. */
    List<TableName> awaited() {
        RefreshClause clause = view.refresh();
        return clause == null || !row.isWaiting()
                ? List.of()
                : clause.dependsOn().stream()
                        .map(name -> name.orIn(view.name().database()))
                        .toList();
    }

    List<Finding> findings(List<TableName> troubledDependencies) {
        List<Finding> findings = new ArrayList<>();
        if (row.failed()) {
            findings.add(failure());
        }
        if (row.isStopped()) {
            findings.add(missed(
                    isOverdue() ? Severity.CRITICAL : Severity.WARNING,
                    "The view is stopped"
                            + (isOverdue()
                                    ? ", and its refresh is " + lateness() + " overdue."
                                    : " and will miss its next refresh."),
                    "Start it again:\nSYSTEM START VIEW " + view.name().sql()));
        } else if (row.isWaiting()) {
            waiting(troubledDependencies).ifPresent(findings::add);
        } else if (row.isRunning()) {
            slow().ifPresent(findings::add);
        } else if (!row.failed() && isOverdue() && !isPlanned()) {
            findings.add(missed(
                    Severity.CRITICAL,
                    "The refresh is " + lateness() + " overdue.",
                    "Check whether it was cancelled, and whether the server's background pool is full. To run it now:\nSYSTEM REFRESH VIEW "
                            + view.name().sql()));
        }
        return findings;
    }

    RefreshState state() {
        RefreshClause clause = view.refresh();
        return new RefreshState(
                clause == null ? "unknown" : Sql.print(clause),
                row.status(),
                row.attemptedAt() == 0 ? null : Instant.ofEpochSecond(row.attemptedAt()),
                history == null ? null : history.lastSuccess(),
                history == null ? null : history.lastMillis(),
                isPlanned() ? Instant.ofEpochSecond(row.nextAt()) : due().orElse(null),
                row.failed());
    }

    private Finding failure() {
        boolean passing = willRetry() && !isOverdue();
        return Finding.of(
                        FindingCode.REFRESH_FAILED,
                        passing ? Severity.WARNING : Severity.CRITICAL,
                        "",
                        "The last refresh failed" + MessageParts.errorCode(row.error())
                                + (passing ? " and is being retried" : "")
                                + (history == null
                                        ? "; no success is known."
                                        : "; readers still get the result of " + history.lastSuccess() + "."),
                        "Fix what the exception names, then run:\nSYSTEM REFRESH VIEW "
                                + view.name().sql())
                .withEvidence(Evidence.of(query(), MessageParts.exception(row.error())));
    }

    private boolean willRetry() {
        long retries = Stream.ofNullable(view.refresh())
                .flatMap(clause -> clause.settings().stream())
                .filter(setting -> setting.name().equals("refresh_retries"))
                .map(setting -> setting.value() instanceof Literal.Whole whole
                        ? whole.value().longValue()
                        : DEFAULT_RETRIES)
                .findFirst()
                .orElse(DEFAULT_RETRIES);
        boolean soon =
                row.isRunning() || row.nextAt() <= now.plus(LONGEST_BACKOFF).getEpochSecond();
        return !row.isStopped() && soon && row.failedAttempts() > 0 && (retries < 0 || row.failedAttempts() <= retries);
    }

    private Optional<Finding> waiting(List<TableName> troubled) {
        // Views load one by one after a restart, so for a moment the dependency of an older view may be missing.
        boolean loaded =
                now.isAfter(serverStart.plus(grace)) || view.changedAt().isAfter(serverStart);
        boolean absent = row.status().equals("MissingDependencies") && loaded;
        if ((troubled.isEmpty() && view.refresh() != null) || !(absent || isOverdue())) {
            return Optional.empty();
        }
        String names = troubled.isEmpty()
                ? "another view"
                : troubled.stream().map(TableName::toString).collect(Collectors.joining(", "));
        return Optional.of(missed(
                isOverdue() ? Severity.CRITICAL : Severity.WARNING,
                "The refresh waits for " + names + (absent ? ", which is not a refreshable view on this server" : "")
                        + (isOverdue() ? ", and is " + lateness() + " overdue." : "."),
                "Fix that view, or change DEPENDS ON with ALTER TABLE "
                        + view.name().sql() + " MODIFY REFRESH."));
    }

    private Optional<Finding> slow() {
        RefreshClause clause = view.refresh();
        if (row.attemptedAt() == 0 || clause == null) {
            return Optional.empty();
        }
        Duration running = Duration.between(Instant.ofEpochSecond(row.attemptedAt()), now);
        Duration period = Duration.ofSeconds(clause.period().shortestSeconds());
        Duration allowed = (history == null ? period : history.usualDuration().multipliedBy(SLOW_FACTOR)).plus(grace);
        if (running.compareTo(allowed) <= 0) {
            return Optional.empty();
        }
        return Optional.of(missed(
                history != null && running.compareTo(allowed.plus(period)) > 0 ? Severity.CRITICAL : Severity.WARNING,
                "The refresh has been running for " + MessageParts.duration(running)
                        + (history == null
                                ? ", longer than its period."
                                : "; it usually takes " + MessageParts.duration(history.usualDuration()) + "."),
                "Look it up in system.processes. To end it:\nSYSTEM CANCEL VIEW "
                        + view.name().sql()));
    }

    /** Whether the server has a refresh ahead, and gave up on none. */
    private boolean isPlanned() {
        return row.status().equals("Scheduled") && row.error().isEmpty() && row.nextAt() > now.getEpochSecond();
    }

    private boolean isOverdue() {
        Duration usual = history == null ? Duration.ZERO : history.usualDuration();
        return due().filter(due -> now.isAfter(due.plus(usual).plus(grace))).isPresent();
    }

    private String lateness() {
        return MessageParts.duration(Duration.between(due().orElse(now), now));
    }

    /** The latest start of the next refresh. Nothing is due before the server started or the view was last changed. */
    private Optional<Instant> due() {
        Instant able = Collections.max(List.of(serverStart, view.changedAt()));
        RefreshClause clause = view.refresh();
        if (clause == null || clause.period().shortestSeconds() == 0) {
            return row.nextAt() == 0
                    ? Optional.empty()
                    : Optional.of(Collections.max(List.of(able, Instant.ofEpochSecond(row.nextAt()))));
        }
        RefreshSchedule schedule = new RefreshSchedule(clause);
        if (history == null) {
            return Optional.of(schedule.latestStartAfter(able));
        }
        // A randomized refresh may have run before the slot that it belongs to.
        Instant end = history.lastSuccess()
                .plusMillis(history.lastMillis())
                .plus(clause.kind() == RefreshClause.Kind.EVERY ? schedule.spread() : Duration.ZERO);
        return Optional.of(Collections.max(List.of(able, schedule.latestStartAfter(end))));
    }

    private Finding missed(Severity severity, String summary, String advice) {
        return Finding.of(FindingCode.REFRESH_MISSED, severity, "", summary, advice)
                .withEvidence(Evidence.of(
                        query(),
                        Evidence.Fact.of("status", row.status()),
                        Evidence.Fact.of("last success", history == null ? "none known" : history.lastSuccess())));
    }

    private String query() {
        return "SELECT * FROM system.view_refreshes WHERE database = " + Quoting.string(row.database()) + " AND view = "
                + Quoting.string(row.view());
    }
}
