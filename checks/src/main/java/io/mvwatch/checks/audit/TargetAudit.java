package io.mvwatch.checks.audit;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.compare.ComparisonSql;
import io.mvwatch.checks.connection.Connection;
import io.mvwatch.checks.connection.QueryFailure;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.look.Confirmation;
import io.mvwatch.checks.look.Looks;
import io.mvwatch.checks.look.Methods;
import io.mvwatch.checks.look.Unrest;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.Feed;
import io.mvwatch.checks.plan.Planning;
import io.mvwatch.checks.repair.Repairs;
import io.mvwatch.checks.slice.Ledger;
import io.mvwatch.checks.slice.Outcome;
import io.mvwatch.checks.slice.Piece;
import io.mvwatch.checks.slice.SliceMemory;
import io.mvwatch.checks.verdict.Coverage;
import io.mvwatch.checks.verdict.DataFindings;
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

    private final NodeSurvey node;
    private final List<Connection> peers;
    private final Target target;
    private final AuditOptions options;
    private final Semaphore turns;
    private final @Nullable TargetVerdict previous;
    private final List<MaterializedView> writers;

    TargetAudit(Survey survey, Target target, AuditOptions options, Semaphore turns, @Nullable TargetVerdict previous) {
        node = survey.node(target);
        peers = survey.nodes().stream().map(NodeSurvey::connection).toList();
        this.target = target;
        this.options = options;
        this.turns = turns;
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
                if (errors.isEmpty() && (plan.axis() == null || !(failure instanceof QueryFailure))) {
                    throw failure;
                }
                return errors.isEmpty() ? compare(plan.withoutAxis(), forced, progress) : throwing(plan, errors);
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
        Sweep sweep = Sweep.of(node, plan, options, previous == null ? SliceMemory.EMPTY : previous.memory(), forced);
        Ledger ledger = sweep.ledger();
        Schema schema = node.lineage().schema();
        Methods methods = new Methods(sweep.sql(), node.connection(), schema, options.method(), turns);
        Confirmation confirmation =
                new Confirmation(methods, new Unrest(peers, tablesOnTheWay(plan)), options.settleTime());
        Map<Piece, Outcome> outcomes = new Looks(plan, methods, confirmation, options.budget(), sweep.sampling())
                .compare(sweep.pieces(), sweep.keyLimit(), progress);
        for (Piece piece : sweep.pieces()) {
            Outcome outcome = requireNonNull(outcomes.get(piece));
            ledger.record(
                    piece,
                    sweep.sampler().steps(piece),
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
        DataFindings findings = new DataFindings(ledger, sweep.sql(), node.lineage(), repairs, options.hideRowValues());
        Coverage coverage = new Coverage(ledger, sweep.zones(), schema.now());
        return verdict(
                plan,
                (view, feed) -> TargetVerdict.OfView.of(
                        view.name(),
                        coverage.of(feed, notes),
                        findings.of(feed, flaws(view), flaw -> hasHappened(flaw, plan))),
                ledger.memory(sweep.digest()),
                ledger.isComplete());
    }

    /** The view's own flaws first. A broken view's explain nothing here, since its rows are not expected. */
    private List<Suspicion> flaws(MaterializedView view) {
        return Stream.concat(
                        node.flawsOf(view).stream(),
                        writers.stream()
                                .filter(other -> !other.equals(view))
                                .flatMap(other -> node.flawsOf(other).stream())
                                .filter(flaw -> flaw.finding().code() != FindingCode.BROKEN_VIEW
                                        && flaw.finding().severity() != Severity.INFO))
                .toList();
    }

    /** A joined table that was written once, and not since, explains nothing. */
    private boolean hasHappened(Suspicion flaw, AuditPlan plan) {
        return flaw.finding().code() != FindingCode.STALE_JOIN
                || plan.feeds().stream()
                        .flatMap(feed -> node.lineage().lookups(feed.view()).stream())
                        .flatMap(name -> node.lineage().schema().table(name).stream())
                        .anyMatch(node.extents()::mayHaveChanged);
    }

    /** The target, its sources, and every table whose inserts reach them. */
    private Set<TableName> tablesOnTheWay(AuditPlan plan) {
        Set<TableName> tables = new TreeSet<>(Set.of(plan.target().name()));
        for (Feed feed : plan.feeds()) {
            tables.addAll(List.of(
                    feed.source().name(),
                    node.lineage().local(feed.source().name()),
                    feed.view().target(),
                    node.lineage().local(feed.view().target())));
            Stream.concat(Stream.of(feed.view()), node.lineage().upstream(feed.view()).stream())
                    .map(MaterializedView::source)
                    .filter(Objects::nonNull)
                    .forEach(tables::add);
        }
        return tables;
    }

    private TargetVerdict throwing(AuditPlan plan, Map<Integer, Finding> errors) {
        Verification none = Verification.none("the query of "
                + plan.feeds().get(errors.keySet().iterator().next()).view().name()
                + " throws, so the target's rows cannot be computed");
        return verdict(
                plan,
                (view, feed) -> TargetVerdict.OfView.of(
                        view.name(), none, Stream.ofNullable(errors.get(feed)).toList()),
                SliceMemory.EMPTY,
                true);
    }

    private TargetVerdict verdict(
            AuditPlan plan,
            BiFunction<MaterializedView, Integer, TargetVerdict.OfView> ofFeed,
            SliceMemory memory,
            boolean complete) {
        List<TargetVerdict.OfView> views = new ArrayList<>();
        for (MaterializedView view : writers) {
            String unknown = plan.unknownWriters().get(view.name());
            views.add(
                    unknown != null
                            ? TargetVerdict.OfView.of(view.name(), Verification.none(unknown), List.of())
                            : ofFeed.apply(
                                    view,
                                    IntStream.range(0, plan.feeds().size())
                                            .filter(feed ->
                                                    plan.feeds().get(feed).standsFor(view))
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
                                Verification.none(reason.apply(view)),
                                kept.flatMap(verdict -> verdict.view(view.name()))
                                        .map(TargetVerdict.OfView::findings)
                                        .orElse(List.of())))
                        .toList(),
                kept.map(TargetVerdict::memory).orElse(SliceMemory.EMPTY),
                true);
    }
}
