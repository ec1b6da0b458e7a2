package io.mvwatch.checks.audit;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.check.incremental.DataFindings;
import io.mvwatch.checks.check.incremental.SliceAssurance;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Planning;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.ComparisonSql;
import io.mvwatch.checks.compare.recheck.BatchRunner;
import io.mvwatch.checks.compare.recheck.EvaluatorSelector;
import io.mvwatch.checks.compare.recheck.MismatchRecheck;
import io.mvwatch.checks.compare.recheck.PendingWrites;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.compare.sampling.Outcome;
import io.mvwatch.checks.compare.sampling.SliceCheckpoint;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.finding.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.repair.Repairs;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Audits the data of one target. Whatever goes wrong makes its views unverified, and stops nothing else. */
final class TargetAudit {
    private static final Logger LOG = LoggerFactory.getLogger(TargetAudit.class);

    private final NodeSnapshot node;
    private final List<Connection> peers;
    private final Target target;
    private final AuditOptions options;
    private final Semaphore permits;
    private final @Nullable TargetVerdict previous;
    private final List<MaterializedView> writers;

    TargetAudit(
            ClusterSnapshot snapshot,
            Target target,
            AuditOptions options,
            Semaphore permits,
            @Nullable TargetVerdict previous) {
        node = snapshot.node(target);
        peers = snapshot.nodes().stream().map(NodeSnapshot::connection).toList();
        this.target = target;
        this.options = options;
        this.permits = permits;
        this.previous = previous;
        writers = node.lineage().writers(target.table());
    }

    TargetVerdict run(@Nullable TimeRange forced, DoubleConsumer progress) {
        try {
            Planning planning = node.planner().plan(target.table());
            if (planning instanceof Planning.Impossible impossible) {
                return unverified(view -> requireNonNull(impossible.reasons().get(view.name())), false);
            }
            AuditPlan plan = ((Planning.Planned) planning).plan();
            try {
                return compare(plan, forced, progress);
            } catch (QueryFailure | io.mvwatch.engine.error.ExecutionException failure) {
                if (failure instanceof QueryFailure refused && refused.kind() != QueryFailure.Kind.BAD_VALUE) {
                    throw failure;
                }
                Map<Integer, Finding> errors = ViewErrors.find(
                        new ComparisonSql(plan, ViewOptions.DEFAULT_TOLERANCE),
                        node.connection(),
                        options.hideRowValues());
                if (errors.isEmpty() && (plan.timeKey() == null || !(failure instanceof QueryFailure))) {
                    throw failure;
                }
                return errors.isEmpty() ? compare(plan.withoutTimeKey(), forced, progress) : throwing(plan, errors);
            }
        } catch (QueryFailure | EngineException | CancellationException failure) {
            boolean quotesRows = failure instanceof io.mvwatch.engine.error.ExecutionException
                    || (failure instanceof QueryFailure refused && refused.kind() == QueryFailure.Kind.BAD_VALUE);
            return unverified(
                    view -> "the comparison failed: "
                            + (quotesRows && options.hideRowValues()
                                    ? "a function refused a value"
                                    : failure.getMessage()),
                    true);
        } catch (RuntimeException bug) {
            LOG.warn("The audit of {} failed; please report this", target.id(), bug);
            return unverified(view -> "mvwatch itself failed: " + bug.getClass().getSimpleName(), true);
        }
    }

    private TargetVerdict compare(AuditPlan plan, @Nullable TimeRange forced, DoubleConsumer progress) {
        ComparisonSchedule sweep = ComparisonSchedule.of(
                node, plan, options, previous == null ? SliceCheckpoint.EMPTY : previous.memory(), forced);
        SliceTracker tracker = sweep.tracker();
        Schema schema = node.lineage().schema();
        EvaluatorSelector methods =
                new EvaluatorSelector(sweep.sql(), node.connection(), schema, options.method(), permits);
        MismatchRecheck confirmation =
                new MismatchRecheck(methods, new PendingWrites(peers, tablesOnTheWay(plan)), options.settleTime());
        Map<Chunk, Outcome> outcomes = new BatchRunner(plan, methods, confirmation, options.budget(), sweep.sampling())
                .compare(sweep.chunks(), sweep.keyLimit(), progress);
        for (Chunk chunk : sweep.chunks()) {
            Outcome outcome = requireNonNull(outcomes.get(chunk));
            tracker.record(
                    chunk,
                    sweep.sampler().steps(chunk),
                    options.hideRowValues() ? outcome.withoutExamples() : outcome,
                    schema.now());
        }
        List<Omission> notes = new ArrayList<>();
        methods.fallback()
                .ifPresent(reason -> notes.add(new Omission(
                        Omission.Kind.METHOD,
                        "a replay",
                        options.hideRowValues()
                                ? "the reference engine declined"
                                : reason.replaceFirst("^The ", "the "))));
        sweep.unbounded(options.budget())
                .ifPresent(why -> notes.add(new Omission(Omission.Kind.METHOD, "a bound on the rows read", why)));
        Repairs repairs = new Repairs(
                node.connection(), node.lineage(), node.planner(), lower -> node.history(lower, options.budget()));
        DataFindings findings =
                new DataFindings(tracker, sweep.sql(), node.lineage(), repairs, options.hideRowValues());
        SliceAssurance coverage = new SliceAssurance(tracker, sweep.zones(), schema.now());
        return verdict(
                plan,
                (view, input) -> TargetVerdict.OfView.of(
                        view.name(),
                        coverage.of(input, notes),
                        findings.of(input, issues(view), issue -> hasHappened(issue, plan))),
                tracker.memory(sweep.digest()),
                tracker.isComplete());
    }

    /** The view's own flaws first. A broken view's explain nothing here, since its rows are not expected. */
    private List<DefinitionIssue> issues(MaterializedView view) {
        return Stream.concat(
                        node.issuesOf(view).stream(),
                        writers.stream()
                                .filter(other -> !other.equals(view))
                                .flatMap(other -> node.issuesOf(other).stream())
                                .filter(issue -> issue.finding().code() != FindingCode.BROKEN_VIEW
                                        && issue.finding().severity() != Severity.INFO))
                .toList();
    }

    /** A joined table that was written once, and not since, explains nothing. */
    private boolean hasHappened(DefinitionIssue issue, AuditPlan plan) {
        return issue.finding().code() != FindingCode.STALE_JOIN
                || plan.inputs().stream()
                        .flatMap(input -> node.lineage().lookups(input.view()).stream())
                        .flatMap(name -> node.lineage().schema().table(name).stream())
                        .anyMatch(node.extents()::mayHaveChanged);
    }

    /** The target, its sources, and every table whose inserts reach them. */
    private Set<TableName> tablesOnTheWay(AuditPlan plan) {
        Set<TableName> tables = new TreeSet<>(Set.of(plan.target().name()));
        for (ViewInput input : plan.inputs()) {
            tables.addAll(List.of(
                    input.source().name(),
                    node.lineage().local(input.source().name()),
                    input.view().target(),
                    node.lineage().local(input.view().target())));
            Stream.concat(Stream.of(input.view()), node.lineage().upstream(input.view()).stream())
                    .map(MaterializedView::source)
                    .filter(Objects::nonNull)
                    .forEach(tables::add);
        }
        return tables;
    }

    private TargetVerdict throwing(AuditPlan plan, Map<Integer, Finding> errors) {
        Verification none = Verification.none(
                ReasonCode.NOT_COMPARED_YET,
                "the query of "
                        + plan.inputs()
                                .get(errors.keySet().iterator().next())
                                .view()
                                .name()
                        + " throws, so the target's rows cannot be computed");
        return verdict(
                plan,
                (view, input) -> TargetVerdict.OfView.of(
                        view.name(), none, Stream.ofNullable(errors.get(input)).toList()),
                SliceCheckpoint.EMPTY,
                true);
    }

    private TargetVerdict verdict(
            AuditPlan plan,
            BiFunction<MaterializedView, Integer, TargetVerdict.OfView> ofFeed,
            SliceCheckpoint memory,
            boolean complete) {
        List<TargetVerdict.OfView> views = new ArrayList<>();
        for (MaterializedView view : writers) {
            String unknown = plan.unknownWriters().get(view.name());
            views.add(
                    unknown != null
                            ? TargetVerdict.OfView.of(
                                    view.name(), Verification.none(ReasonCode.NOT_COMPARED_YET, unknown), List.of())
                            : ofFeed.apply(
                                    view,
                                    IntStream.range(0, plan.inputs().size())
                                            .filter(input ->
                                                    plan.inputs().get(input).standsFor(view))
                                            .findFirst()
                                            .orElseThrow()));
        }
        return new TargetVerdict(target, views, memory, complete);
    }

    /** After a passing failure, what was known stays known: nothing resolves because it could not be looked at. */
    private TargetVerdict unverified(Function<MaterializedView, String> reason, boolean passing) {
        Optional<TargetVerdict> kept = Optional.ofNullable(previous)
                .filter(unused -> passing || writers.stream().anyMatch(node.planner()::isUndescribed));
        return new TargetVerdict(
                target,
                writers.stream()
                        .map(view -> TargetVerdict.OfView.of(
                                view.name(),
                                Verification.none(ReasonCode.NOT_COMPARED_YET, reason.apply(view)),
                                kept.flatMap(verdict -> verdict.view(view.name()))
                                        .map(TargetVerdict.OfView::findings)
                                        .orElse(List.of())))
                        .toList(),
                kept.map(TargetVerdict::memory).orElse(SliceCheckpoint.EMPTY),
                true);
    }
}
