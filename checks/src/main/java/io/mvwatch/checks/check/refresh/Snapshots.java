package io.mvwatch.checks.check.refresh;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.StoppedClock;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Coverage;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.refresh.RefreshSchedule;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.RefreshClause;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.DataType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds skipped and repeated snapshots in the target of an APPEND view. */
record Snapshots(Connection connection, Lineage lineage, MaterializedView view, TableInfo target) {
    private static final int PERIODS = 24;

    private static final Pattern CLOCK = Pattern.compile(
            "now(64)?|today|yesterday|current_?(timestamp|date)|utc_?timestamp", Pattern.CASE_INSENSITIVE);

    /** {@code step} is the resolution of the recorded time, in seconds. */
    private record Stamp(ColumnInfo column, Expression value, long step) {}

    private record Stamped(long time) {}

    private record Snapshot(long time, long rowCount, long keys) {}

    /** Empty if no column of the target records the time of a refresh. */
    Optional<CheckResult> check(RefreshClause clause, RefreshStatus.Run run) {
        Query definition = view.query();
        ViewAnalysis analysis = definition == null ? null : ViewAnalysis.of(definition, lineage.schema());
        Stamp stamp = analysis == null ? null : stamp(analysis).orElse(null);
        if (analysis == null || stamp == null) {
            return Optional.empty();
        }
        long period = clause.period().shortestSeconds();
        // A stamp may lie any distance before its refresh, as the start of a window does.
        long stamped = connection
                .rows(
                        Sql.print(SqlTemplate.select(
                                "SELECT toInt64(toDateTime(_1)) AS time", StoppedClock.in(stamp.value(), run.start()))),
                        Stamped.class)
                .get(0)
                .time();
        long since = Math.min(stamped, run.start().getEpochSecond()) - PERIODS * period - stamp.step();
        String query = query(stamp, analysis, since);
        List<Snapshot> snapshots = connection.rows(query, Snapshot.class);
        List<Finding> findings = new ArrayList<>();
        // With a coarser stamp, several refreshes rightly share one.
        if (stamp.step() <= period) {
            repeated(clause, stamp, snapshots).ifPresent(findings::add);
            skipped(clause, stamp, analysis, snapshots).ifPresent(findings::add);
        }
        lastIsShort(stamp, run, snapshots).ifPresent(findings::add);
        return Optional.of(
                new CheckResult(
                        findings.stream()
                                .map(finding -> finding.withEvidence(new Evidence(
                                        List.of(),
                                        finding.evidence().difference(),
                                        null,
                                        snapshots.isEmpty() ? "SELECT count() FROM (" + query + ")" : query)))
                                .toList(),
                        new Assurance.Verified(
                                new Coverage(
                                        Method.NONE,
                                        0,
                                        1,
                                        0,
                                        lineage.schema().now(),
                                        List.of(counted(since, snapshots, findings)),
                                        List.of(
                                                new Omission(
                                                        Omission.Kind.RANGE,
                                                        "the values of its rows",
                                                        "each snapshot keeps what the sources held then; the snapshots were counted, and the last one's rows"))))));
    }

    /** Tells a repeat that was removed from one that has only grown too old to be counted. */
    private SliceReport counted(long since, List<Snapshot> snapshots, List<Finding> findings) {
        Instant now = lineage.schema().now();
        return new SliceReport(
                new TimeRange(Instant.ofEpochSecond(Math.max(0, since)), now),
                findings.stream().anyMatch(finding -> finding.code().isDataDifference())
                        ? SliceReport.State.DIFFERS
                        : SliceReport.State.TOTALS_AGREE,
                0,
                snapshots.stream().mapToLong(Snapshot::keys).sum(),
                snapshots.stream().mapToLong(Snapshot::rowCount).sum(),
                now,
                List.of());
    }

    /** The target must hold as many rows as the last refresh wrote, or some of them where merges combine rows. */
    private Optional<Finding> lastIsShort(Stamp stamp, RefreshStatus.Run run, List<Snapshot> snapshots) {
        // A stamp such as yesterday() lies before the refresh, so the newest snapshot stands for it.
        long held =
                snapshots.isEmpty() ? 0 : snapshots.get(snapshots.size() - 1).rowCount();
        boolean countable =
                !target.kind().merges() && lineage.readers(target.name()).isEmpty() && !target.isReplicated();
        if (held >= run.writtenRows() || (!countable && held > 0)) {
            return Optional.empty();
        }
        long missing = run.writtenRows() - held;
        return Optional.of(Finding.of(
                        FindingCode.MISSING_ROWS,
                        Severity.CRITICAL,
                        "snapshots",
                        name() + " lacks " + Figures.count(missing, "row") + " that its last refresh wrote.",
                        "Find what removes rows from the target, and insert the snapshot by hand if it can still be computed.")
                .withEvidence(rows(new TimeRange(run.start().minusSeconds(stamp.step()), run.end()), missing)));
    }

    private static Evidence rows(TimeRange range, long rows) {
        return new Evidence(
                List.of(),
                new Difference(range, rows, rows, List.of(), new TextTable(List.of(), List.of())),
                null,
                null);
    }

    private Optional<Stamp> stamp(ViewAnalysis analysis) {
        for (ColumnInfo column : target.columns()) {
            Expression value = analysis.output(column.name())
                    .map(output -> output.value().expression())
                    .orElse(column.expression());
            DataType type = column.type() == null ? null : column.type().unwrapped();
            if (value == null
                    || type == null
                    || !column.isStored()
                    || (target.kind().merges() && !target.mergeKeyColumns().contains(column.name()))
                    || !(type.isDate() || type.isDateTime())
                    || !Expressions.freeNames(value).isEmpty()) {
                continue;
            }
            List<String> clocks = Expressions.find(value, Expression.Call.class).stream()
                    .map(Expression.Call::name)
                    .filter(CLOCK.asMatchPredicate())
                    .toList();
            if (!clocks.isEmpty()) {
                boolean daily = type.isDate() || clocks.stream().anyMatch(name -> name.matches("(?i).*(day|date)"));
                return Optional.of(
                        new Stamp(column, value, Math.max(TimeSteps.step(value), daily ? TimeSteps.DAY : 1)));
            }
        }
        return Optional.empty();
    }

    /** A query that shows all its GROUP BY keys writes each key once in a snapshot. */
    private boolean writesKeysOnce(ViewAnalysis analysis) {
        return analysis.has(ViewAnalysis.Feature.GROUPED)
                && !analysis.has(ViewAnalysis.Feature.UNION)
                && !target.kind().merges()
                && analysis.outputs().stream()
                        .noneMatch(output -> output.value().isLookedUp()
                                || (output.isAggregated()
                                        && Sql.print(output.local()).contains("arrayJoin(")))
                && keys(analysis).stream().map(Output::value).toList().containsAll(analysis.groupKeys())
                && analysis.groupKeys().stream().noneMatch(SourceExpression::isLookedUp);
    }

    private List<Output> keys(ViewAnalysis analysis) {
        return analysis.outputs().stream()
                .filter(output -> !output.isAggregated()
                        && target.column(output.name())
                                .filter(ColumnInfo::isStored)
                                .isPresent())
                .toList();
    }

    private static String distinct(List<Output> outputs) {
        return outputs.stream()
                .map(output -> ", t." + Quoting.identifier(output.name()))
                .collect(Collectors.joining("", "uniqExact(tuple(0", "))"));
    }

    private String query(Stamp stamp, ViewAnalysis analysis, long since) {
        String column = "t." + Quoting.identifier(stamp.column().name());
        String time = Objects.requireNonNull(stamp.column().type()).unwrapped().isDate()
                ? "toInt64(toInt32(" + column + ")) * 86400"
                : "toInt64(" + column + ")";
        return "SELECT %s AS time, count() AS row_count, %s AS keys FROM %s AS t WHERE %s >= toDateTime(%d) GROUP BY time ORDER BY time"
                .formatted(
                        time,
                        writesKeysOnce(analysis) ? distinct(keys(analysis)) : "row_count",
                        target.name().sql(),
                        column,
                        Math.max(0, since));
    }

    private Optional<Finding> repeated(RefreshClause clause, Stamp stamp, List<Snapshot> snapshots) {
        String advice =
                "Delete the extra rows. A restart or SYSTEM REFRESH VIEW runs a view out of turn; a ReplacingMergeTree target with a rounded time absorbs that.";
        List<Snapshot> doubled = snapshots.stream()
                .filter(snapshot -> snapshot.rowCount() > snapshot.keys())
                .toList();
        if (!doubled.isEmpty()) {
            return Optional.of(Finding.of(
                            FindingCode.SURPLUS_ROWS,
                            Severity.CRITICAL,
                            "snapshots",
                            name() + " holds " + Figures.count(doubled.size(), "snapshot")
                                    + " more than once, the last from " + time(doubled.get(doubled.size() - 1)) + ".",
                            advice)
                    .withEvidence(rows(
                            new TimeRange(
                                    time(doubled.get(0)),
                                    time(doubled.get(doubled.size() - 1)).plusSeconds(stamp.step())),
                            doubled.stream()
                                    .mapToLong(snapshot -> snapshot.rowCount() - snapshot.keys())
                                    .sum())));
        }
        RefreshSchedule schedule = new RefreshSchedule(clause);
        if (stamp.step() > 1 || !schedule.spread().isZero()) {
            return Optional.empty();
        }
        List<Snapshot> extra = IntStream.range(1, snapshots.size())
                .filter(index -> time(snapshots.get(index))
                        .plusSeconds(1)
                        .isBefore(schedule.nextAfter(time(snapshots.get(index - 1)))))
                .mapToObj(snapshots::get)
                .filter(snapshot -> time(snapshot).isAfter(view.changedAt()))
                .toList();
        return extra.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.of(
                                FindingCode.SURPLUS_ROWS,
                                Severity.WARNING,
                                "snapshots",
                                name() + " holds " + Figures.count(extra.size(), "snapshot")
                                        + " more than its schedule gives, the last from "
                                        + time(extra.get(extra.size() - 1)) + ".",
                                advice)
                        .withEvidence(rows(
                                new TimeRange(
                                        time(extra.get(0)),
                                        time(extra.get(extra.size() - 1)).plusSeconds(1)),
                                extra.stream().mapToLong(Snapshot::rowCount).sum())));
    }

    private Optional<Finding> skipped(
            RefreshClause clause, Stamp stamp, ViewAnalysis analysis, List<Snapshot> snapshots) {
        RefreshSchedule schedule = new RefreshSchedule(clause);
        List<Integer> gaps = new ArrayList<>();
        boolean onThisSchedule = false;
        for (int index = 1; index < snapshots.size(); index++) {
            Instant earlier = time(snapshots.get(index - 1));
            // A rounded stamp lies off its slot, so slots cannot be counted from it; a whole period must be missing.
            Instant limit = stamp.step() > 1 && clause.period().months() == 0
                    ? earlier.plusSeconds(2 * clause.period().seconds() - stamp.step() / 2)
                    : schedule.nextAfter(
                            schedule.nextAfter(earlier.plus(schedule.spread()).plusSeconds(stamp.step() - 1)));
            boolean late = !time(snapshots.get(index)).isBefore(limit);
            // Before its last change the view may have had a longer period.
            onThisSchedule |= !late || !earlier.isBefore(view.changedAt());
            if (late && onThisSchedule) {
                gaps.add(index);
            }
        }
        if (gaps.isEmpty()) {
            return Optional.empty();
        }
        // AFTER counts from the end of a refresh, however long that took, and a filter may leave a snapshot empty.
        boolean certain = clause.kind() == RefreshClause.Kind.EVERY
                && clause.dependsOn().isEmpty()
                && !view.queryText().contains(" HAVING ")
                && (analysis.filters().isEmpty()
                        || (analysis.has(ViewAnalysis.Feature.GROUPED)
                                && analysis.groupKeys().isEmpty()));
        int last = gaps.get(gaps.size() - 1);
        return Optional.of(Finding.of(
                        FindingCode.REFRESH_MISSED,
                        certain ? Severity.WARNING : Severity.INFO,
                        "snapshots",
                        name() + " has " + Figures.count(gaps.size(), "gap") + " between its snapshots, the last from "
                                + time(snapshots.get(last - 1)) + " to " + time(snapshots.get(last)) + ".",
                        "ClickHouse does not make up for missed refreshes: insert the snapshots by hand if they can still be computed.")
                .withCause("The view was probably stopped, failing or slower than its period, or the server was down"
                        + (certain ? "." : "; or the query returned no rows.")));
    }

    private String name() {
        return lineage.displayName(target.name());
    }

    private static Instant time(Snapshot snapshot) {
        return Instant.ofEpochSecond(snapshot.time());
    }
}
