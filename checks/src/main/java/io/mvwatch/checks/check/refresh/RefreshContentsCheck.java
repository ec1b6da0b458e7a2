package io.mvwatch.checks.check.refresh;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.Check;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.check.data.DataFindings;
import io.mvwatch.checks.check.data.SliceAssurance;
import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.parts.TableRangeReader;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.retention.RetentionRange;
import io.mvwatch.checks.compare.retention.RetentionRange.Side;
import io.mvwatch.checks.compare.run.ComparedTarget;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.compare.run.TargetComparison;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Coverage;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.engine.sql.RefreshClause;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Checks what a refreshable view has left in its target. The ranges whose source has not changed since the refresh are
 * compared; for the others, the target must be untouched and hold what the refresh wrote.
 */
public final class RefreshContentsCheck implements Check {
    private static final int ATTEMPTS = 5;
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(200);

    private final NodeAccess node;
    private final Planner planner;
    private final ComparisonOptions options;
    private final Map<TableName, RefreshStatus> statuses;

    public RefreshContentsCheck(
            NodeAccess node, Planner planner, ComparisonOptions options, Map<TableName, RefreshStatus> statuses) {
        this.node = node;
        this.planner = planner;
        this.options = options;
        this.statuses = statuses;
    }

    @Override
    public CheckResult run(MaterializedView view) {
        RefreshClause clause = view.refresh();
        if (clause == null || view.detached()) {
            return CheckResult.NOT_APPLICABLE;
        }
        RefreshStatus status = statuses.get(view.name());
        TableInfo target = node.lineage().schema().table(view.target()).orElse(null);
        if (status == null || target == null) {
            return CheckResult.inconclusive(
                    ReasonCode.ACCESS, "the state of its refreshes, or its target, cannot be read");
        }
        if (status.state().lastSuccess() == null || status.state().lastAttemptFailed()) {
            return new CheckResult(
                    List.of(),
                    Assurance.Inconclusive.of(ReasonCode.NO_ROWS, "its last refresh is not known to have succeeded")
                            .withNextStep("Wait for the next refresh, or run SYSTEM REFRESH VIEW."));
        }
        if (node.lineage().writers(view.target()).size() > 1 || !target.kind().isAuditable()) {
            return CheckResult.inconclusive(
                    target.kind().isAuditable() ? ReasonCode.NOT_REPEATABLE : ReasonCode.NOT_STORED,
                    target.kind().isAuditable()
                            ? "other views write its target too"
                            : "its target is a " + target.engineName() + " table, whose rows mvwatch cannot compare");
        }
        // A result counts only if the same refresh was the last one before and after it.
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<RefreshStatus.Run> run = status.lastRun().get();
            if (run.isPresent()) {
                CheckResult result =
                        clause.append() ? appended(view, clause, target, run.get()) : replaced(view, target, run.get());
                if (status.lastRun().get().equals(run)) {
                    return result;
                }
            }
            Uninterruptibles.sleepUninterruptibly(BETWEEN_ATTEMPTS);
        }
        return new CheckResult(
                List.of(),
                Assurance.Inconclusive.of(
                                ReasonCode.UNSETTLED, "a refresh is running, or none has run since the server started")
                        .withNextStep("Audit again between two refreshes."));
    }

    private CheckResult replaced(MaterializedView view, TableInfo table, RefreshStatus.Run run) {
        RefreshedTarget target =
                RefreshedTarget.read(node.connection(), table, node.lineage().displayName(table.name()), run);
        boolean untouched = target.isUntouched(node.lineage().schema().now());
        // An untouched target is its own evidence, so it needs no totals, nor the parts written in the refresh's own
        // second.
        CheckResult compared = compare(view, () -> planner.planRefresh(view, run.start()), untouched, ranges -> {
            if (view.changedAt().isAfter(run.end())) {
                throw new CannotCompare(ReasonCode.NOT_REPEATABLE, "its query has changed since the last refresh");
            }
            RefreshedRanges changed = new RefreshedRanges(node, view, ranges);
            String why = "its source has changed there since the last refresh";
            return node.retention(ranges)
                    .ofRefresh()
                    .with(changed.since(
                            run.start().minusSeconds(untouched ? 1 : 0), range -> RetentionRange.excluded(range, why)))
                    // A target that is as the refresh left it can differ only because what the query reads has changed.
                    .with(
                            untouched
                                    ? List.of(RetentionRange.incomplete(Range.ALL, Side.BOTH, why))
                                    : target.mayHaveLostRows()
                                            ? List.of()
                                            : changed.since(
                                                    run.start().minusSeconds(1),
                                                    range -> RetentionRange.incomplete(range, Side.TARGET, why)));
        });
        List<Finding> findings = (compared.findings().isEmpty()
                        ? target.countDifference().stream()
                        : compared.findings().stream())
                .map(finding -> finding.withRepair(
                        "Find what else changes the target. The next refresh puts it right; to run it now:\nSYSTEM REFRESH VIEW "
                                + view.name().sql(),
                        List.of(),
                        null))
                .toList();
        Coverage coverage = coverage(compared.assurance());
        if (!findings.isEmpty()) {
            return new CheckResult(findings, new Assurance.Verified(coverage));
        }
        if (untouched) {
            return new CheckResult(
                    findings,
                    compared.assurance() instanceof Assurance.Inconclusive doubt
                                    && doubt.code() == ReasonCode.METHODS_DISAGREE
                            ? doubt
                            : new Assurance.Verified(shownByParts(
                                    compared.assurance(),
                                    "the target is untouched since the refresh and holds the rows that it wrote")));
        }
        boolean whole = compared.assurance() instanceof Assurance.Verified
                && coverage.slices().stream().noneMatch(slice -> slice.state() == SliceReport.State.CANNOT_CHECK);
        return new CheckResult(
                findings,
                whole
                        ? compared.assurance()
                        : Assurance.Inconclusive.of(
                                        ReasonCode.NOT_REPEATABLE,
                                        "its target may have been changed after the refresh, and its sources have changed too")
                                .withNextStep("Run SYSTEM REFRESH VIEW, and audit again.")
                                .withCoverage(coverage));
    }

    private CheckResult appended(MaterializedView view, RefreshClause clause, TableInfo target, RefreshStatus.Run run) {
        return new Snapshots(node.connection(), node.lineage(), view, target)
                .check(clause, run)
                .orElseGet(() -> compare(view, () -> planner.planAppend(view), false, ranges -> {
                    boolean onlyGrows = ranges.plan().comparison().isMonotone()
                            && !ranges.sources().get(0).table().kind().merges();
                    String why = "its source has changed there since the last refresh";
                    List<RetentionRange> pending = new ArrayList<>(new RefreshedRanges(node, view, ranges)
                            .since(
                                    run.start().minusSeconds(1),
                                    range -> onlyGrows
                                            ? RetentionRange.incomplete(range, Side.TARGET, why)
                                            : RetentionRange.excluded(range, why)));
                    // The general rule for a source that has lost rows knows from when.
                    pending.removeIf(gap -> gap.side() == Side.SOURCE);
                    pending.addAll(outsideWindows(view, ranges));
                    return node.retention(ranges).ofInserts(options.since()).with(pending);
                }));
    }

    /** A view that takes a window of recent rows has not seen those before its first refresh, nor all of the newest key. */
    private List<RetentionRange> outsideWindows(MaterializedView view, TableRanges ranges) {
        TimeKey timeKey = ranges.plan().timeKey();
        if (ViewAnalysis.of(requireNonNull(view.query()), node.lineage().schema()).filters().stream()
                .noneMatch(SourceExpression::isVolatile)) {
            return List.of();
        }
        OptionalLong first = ranges.target().first();
        String why = "each refresh takes only recent rows";
        return timeKey == null || first.isEmpty()
                ? List.of(RetentionRange.unknown(Range.ALL, Side.TARGET, ReasonCode.NOT_REPEATABLE, why))
                : List.of(
                        RetentionRange.incomplete(Range.before(first.getAsLong() + timeKey.step()), Side.TARGET, why),
                        newest(ranges.target(), why));
    }

    private static RetentionRange newest(TableRange target, String why) {
        Range range = new Range(target.lastBefore(Long.MAX_VALUE).orElseThrow(), Long.MAX_VALUE);
        return target.history().mutations().stream()
                        .anyMatch(mutation -> mutation.deletedRows().isPresent())
                ? RetentionRange.unknown(
                        range,
                        Side.TARGET,
                        ReasonCode.RETENTION,
                        "rows were deleted from " + target.table().name() + ", and " + why)
                : RetentionRange.incomplete(range, Side.TARGET, why);
    }

    private CheckResult compare(
            MaterializedView view,
            Supplier<AuditPlan> planning,
            boolean onlyIfCheap,
            Function<TableRanges, Retention> retention) {
        try {
            AuditPlan plan = planning.get();
            // Each refresh brings a new table whose parts have the old names, so nothing that is known of them holds.
            NodeAccess fresh = new NodeAccess(
                    node.connection(),
                    node.lineage(),
                    new TableRangeReader(node.connection()),
                    node.peers(),
                    node.permits());
            TableRanges ranges = fresh.ranges(plan, options.budget());
            Retention known = retention.apply(ranges);
            if (onlyIfCheap
                    && !options.full()
                    && ranges.unbounded(options.budget()).isPresent()) {
                throw new CannotCompare(ReasonCode.LIMIT, "its sources exceed the budget; a full audit compares them");
            }
            ComparedTarget compared = new TargetComparison(
                            fresh, onlyIfCheap ? options.withoutTotals() : options, ranges, known, List.of())
                    .run(share -> {});
            return new CheckResult(
                    new DataFindings(compared, node.lineage(), 0, List.of())
                            .of(view, List.of())
                            .findings(),
                    new SliceAssurance(compared).of(view));
        } catch (CannotCompare obstacle) {
            if (obstacle.inconclusive().code() == ReasonCode.ACCESS) {
                throw obstacle;
            }
            return new CheckResult(List.of(), obstacle.inconclusive());
        }
    }

    private Coverage shownByParts(Assurance compared, String evidence) {
        Coverage coverage = coverage(compared);
        List<Omission> note = compared instanceof Assurance.Inconclusive doubt && coverage.method() == Method.NONE
                ? List.of(new Omission(Omission.Kind.RANGE, "the values of its rows", doubt.why() + "; " + evidence))
                : coverage.leftOut();
        return new Coverage(
                coverage.method(),
                coverage.detailed(),
                1,
                coverage.sourceRows(),
                node.lineage().schema().now(),
                coverage.slices(),
                note);
    }

    private static Coverage coverage(Assurance assurance) {
        return assurance instanceof Assurance.Verified verified
                ? verified.coverage()
                : ((Assurance.Inconclusive) assurance).coverage();
    }
}
