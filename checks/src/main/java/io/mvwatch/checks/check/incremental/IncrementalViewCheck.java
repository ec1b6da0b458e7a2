package io.mvwatch.checks.check.incremental;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.Check;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.check.Discrepancy;
import io.mvwatch.checks.check.data.DataFindings;
import io.mvwatch.checks.check.data.SliceAssurance;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.parts.PartHistory;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.plan.Planning;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.run.ComparedTarget;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.compare.run.TargetComparison;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceCheckpoint;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Coverage;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Compares one target with what the views that write it should have left there. It compares once, for all of them. */
public final class IncrementalViewCheck implements Check {
    private record Compared(ComparedTarget target, DataFindings findings, SliceAssurance assurance) {}

    private final NodeAccess node;
    private final Function<MaterializedView, List<DefinitionIssue>> issues;
    private final Map<TableName, Assurance.Inconclusive> obstacles = new HashMap<>();
    private final Map<TableName, Finding> errors = new HashMap<>();
    private final List<Compared> levels = new ArrayList<>();

    /** {@code issues} gives the flaws of a view's definition, as far as its source's rows bear them out. */
    public IncrementalViewCheck(NodeAccess node, Function<MaterializedView, List<DefinitionIssue>> issues) {
        this.node = node;
        this.issues = issues;
    }

    /** Reads the tables. Call it once, before {@link #run}. */
    public void compare(
            TableName target,
            Planner planner,
            ComparisonOptions options,
            List<SliceCheckpoint> earlier,
            DoubleConsumer progress) {
        Planning planning = planner.plan(target);
        if (planning instanceof Planning.Impossible impossible) {
            obstacles.putAll(impossible.reasons());
            return;
        }
        AuditPlan plan = ((Planning.Planned) planning).plan();
        obstacles.putAll(plan.unknownWriters());
        try {
            compare(plan, planner, options, earlier, progress);
        } catch (QueryFailure | io.mvwatch.engine.error.ExecutionException failure) {
            if (failure instanceof QueryFailure refused && refused.kind() != QueryFailure.Kind.BAD_VALUE) {
                throw failure;
            }
            levels.clear();
            // Unsliced, since a slice's filter may see rows that the view's own keeps out.
            findErrors(plan.withoutTimeKey(), Selection.EVERYTHING);
            if (errors.isEmpty() && (plan.timeKey() == null || !(failure instanceof QueryFailure))) {
                throw failure;
            }
            if (errors.isEmpty()) {
                compare(plan.withoutTimeKey(), planner, options, earlier, progress);
            }
        }
    }

    @Override
    public CheckResult run(MaterializedView view) {
        Assurance.Inconclusive obstacle = obstacles.get(view.name());
        if (obstacle != null) {
            return new CheckResult(List.of(), obstacle);
        }
        List<Finding> findings =
                new ArrayList<>(Stream.ofNullable(errors.get(standIn(view))).toList());
        if (levels.isEmpty()) {
            return new CheckResult(
                    findings,
                    Assurance.Inconclusive.of(
                            ReasonCode.DEFINITION,
                            "the query of " + errors.keySet().iterator().next()
                                    + " throws, so the target's rows cannot be computed"));
        }
        List<DefinitionIssue> known = issuesOfTarget(view);
        levels.forEach(level -> findings.addAll(level.findings().of(view, known).findings()));
        issues.apply(view).stream()
                .filter(issue -> issue.damage() == DefinitionIssue.Damage.EMPTY_COLUMNS)
                .map(new EmptyColumns(node.connection(), levels.get(0).target().plan())::measured)
                .forEach(findings::add);
        known.stream()
                .filter(issue -> issue.damage() == DefinitionIssue.Damage.FILTERED_ROWS
                        && !issue.isNote()
                        && !findings.isEmpty())
                .map(DefinitionIssue::finding)
                .toList()
                .forEach(findings::add);
        return new CheckResult(findings, assurance(view));
    }

    public List<Discrepancy> discrepancies(MaterializedView view) {
        return obstacles.containsKey(view.name())
                ? List.of()
                : levels.stream()
                        .flatMap(level -> level.findings().of(view, issuesOfTarget(view)).discrepancies().stream())
                        .toList();
    }

    public List<SliceCheckpoint> checkpoints() {
        return levels.stream().map(level -> level.target().checkpoint()).toList();
    }

    /** Whether another audit at once would read nothing. */
    public boolean isComplete() {
        return levels.stream().allMatch(level -> level.target().tracker().isComplete());
    }

    private void compare(
            AuditPlan plan,
            Planner planner,
            ComparisonOptions options,
            List<SliceCheckpoint> earlier,
            DoubleConsumer progress) {
        List<Range> reported = new ArrayList<>();
        for (ComparisonLevels.Level level : ComparisonLevels.of(
                plan,
                node,
                planner,
                options,
                view -> issues.apply(view).stream().noneMatch(DefinitionIssue::spoilsRows))) {
            ComparedTarget target = new TargetComparison(node, options, level.ranges(), level.retention(), earlier)
                    .run(levels.isEmpty() ? progress : share -> {});
            levels.add(new Compared(
                    target,
                    new DataFindings(target, node.lineage(), levels.size(), List.copyOf(reported)),
                    new SliceAssurance(target)));
            List<Range> lacking = new ArrayList<>();
            for (Slice slice : target.tracker().comparable()) {
                Mismatch mismatch = target.mismatch(slice, Retention.Meaning.FAULT);
                if (mismatch.keys() > 0) {
                    reported.add(slice.range());
                }
                if (mismatch.lacking() > 0) {
                    lacking.add(slice.range());
                }
            }
            // The comparison has evaluated only the columns that it compares, and the others can throw too.
            if (!lacking.isEmpty() && !level.plan().leftOut().isEmpty()) {
                findErrors(level.plan(), Selection.EVERYTHING.withRanges(Range.joined(lacking)));
            }
        }
    }

    private void findErrors(AuditPlan plan, Selection selection) {
        for (int index = 0; index < plan.inputs().size(); index++) {
            ViewInput input = plan.inputs().get(index);
            if (!(input.origin() instanceof ViewInput.Origin.Totals)) {
                new ViewErrors(node.connection(), plan, index)
                        .find(selection)
                        .ifPresent(finding -> errors.put(input.view().name(), finding));
            }
        }
    }

    /** Of several views with one query, the first stands for all. */
    private TableName standIn(MaterializedView view) {
        return node.lineage().writers(view.target()).stream()
                .filter(other -> other.queryText().equals(view.queryText()))
                .findFirst()
                .orElse(view)
                .name();
    }

    /** A table further up can settle what the view's own source has forgotten. Where it has doubts of its own, they stand. */
    private Assurance assurance(MaterializedView view) {
        Assurance assurance = levels.get(0).assurance().of(view);
        Coverage coverage = levels.get(0).assurance().coverage();
        boolean open = levels.get(0).assurance().lacksOnlySourceRows();
        // Further siblings are only asked whether they have rows that the view lacks, which the findings say.
        boolean bySiblings = levels.get(0).target().plan().inputs().get(0).origin() instanceof ViewInput.Origin.Totals;
        for (Compared level : levels.subList(1, bySiblings ? 1 : levels.size())) {
            if (!level.assurance().isVacuous()) {
                coverage = coverage.plus(level.assurance().coverage());
                assurance = open || assurance instanceof Assurance.Verified
                        ? level.assurance().of(view)
                        : assurance;
                open &= level.assurance().lacksOnlySourceRows();
            }
        }
        return assurance instanceof Assurance.Inconclusive doubt
                ? doubt.withCoverage(coverage)
                : new Assurance.Verified(coverage);
    }

    /** The view's own flaws first. Those of a broken sibling explain nothing, since its rows are not expected. */
    private List<DefinitionIssue> issuesOfTarget(MaterializedView view) {
        return Stream.concat(
                        issues.apply(view).stream().map(issue -> withJoinEvidence(issue, view)),
                        node.lineage().writers(view.target()).stream()
                                .filter(other -> !other.equals(view))
                                .flatMap(other -> issues.apply(other).stream())
                                .filter(issue -> issue.finding().code() != FindingCode.BROKEN_VIEW && !issue.isNote()))
                .toList();
    }

    /** A join that decides which rows pass is a possible cause only if the joined table was written more than once. */
    private DefinitionIssue withJoinEvidence(DefinitionIssue issue, MaterializedView view) {
        boolean changed = issue.damage() == DefinitionIssue.Damage.FILTERED_ROWS
                && levels.stream().anyMatch(level -> !level.findings().isEmpty())
                && node.lineage().lookups(view).stream()
                        .filter(name -> !name.equals(view.target()))
                        .flatMap(name -> node.lineage().schema().table(name).stream())
                        .anyMatch(table -> !table.kind().hasParts()
                                || PartHistory.read(node.connection(), table).mayHaveChanged());
        return changed ? issue.withFinding(issue.finding().withSeverity(Severity.WARNING)) : issue;
    }
}
