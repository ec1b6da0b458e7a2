package io.mvwatch.migrations.check;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.compare.Comparison;
import io.mvwatch.migrations.compare.Shape;
import io.mvwatch.migrations.compare.Totals;
import io.mvwatch.migrations.run.DryRun;
import io.mvwatch.migrations.run.Problem;
import io.mvwatch.migrations.run.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks the rows that are inserted after the migrations: each view must run, let rows through, and leave what its query gives. */
record NewRowsCheck(Runs runs, Results results, NewFlaws flaws) {
    /** Empties the sources and targets of the fresh run, and inserts several batches. */
    void insert() {
        for (MaterializedView view : runs.after.views()) {
            Stream.concat(
                            Stream.of(runs.after.target(view)),
                            Stream.ofNullable(view.source()).map(runs.after.lineage()::local))
                    .filter(table -> runs.after.readable(table).isPresent())
                    .forEach(runs.fresh::truncate);
        }
        runs.fresh.watchAnew();
        runs.fresh.feed(
                Stream.concat(runs.feedAfter.past().stream(), runs.feedAfter.later(0, table -> true).stream())
                        .toList(),
                runs.after);
    }

    void requireRows(MaterializedView view) {
        Optional<Problem> failure = runs.fresh.views().failure(view.name());
        if (failure.isPresent()) {
            failed(view, failure.get());
        } else if (runs.fresh.views().outputRows(view.name()) == 0) {
            Optional<Problem> above = runs.after.lineage().upstream(view).stream()
                    .flatMap(other -> runs.fresh.views().failure(other.name()).stream())
                    .findFirst();
            results.doubt(
                    view.name(),
                    ReasonCode.NO_ROWS,
                    above.map(problem -> "a view above it did not run, as " + problem.cause())
                            .orElse("it wrote nothing for the test rows"),
                    "Give rows that pass its filters with --insert TABLE=FILE.");
        }
    }

    /** Made-up values may not be what a view expects, but a NULL in a Nullable column is one that it must expect. */
    private void failed(MaterializedView view, Problem problem) {
        boolean isNew = runs.predecessor(view)
                .flatMap(old -> runs.old.views().failure(old.name()))
                .isEmpty();
        boolean supplied = runs.getsSuppliedRows(view);
        if (isNew
                && problem.isRefusal()
                && !flaws.isBroken(view)
                && (supplied || problem.cause().contains("NULL"))) {
            results.add(
                    view,
                    Finding.of(
                            view.refreshable() ? FindingCode.REFRESH_FAILED : FindingCode.VIEW_ERRORS,
                            supplied ? Severity.CRITICAL : Severity.WARNING,
                            "",
                            "The view fails on the test rows"
                                    + (view.refreshable() ? ": " : ", and with it the insert into its source: ")
                                    + problem.cause() + ".",
                            "Let its query handle such a value, for instance with ifNull or a function that ends in OrNull or OrZero."));
        }
        results.doubt(
                view.name(),
                problem.isRefusal()
                        ? new Problem(null, new ExecutionException("It fails on the test rows: " + problem.cause()))
                        : problem);
    }

    void compare(Target target) {
        if (!target.writers().stream().allMatch(view -> seesStoredRows(view, runs.after))) {
            return;
        }
        Map<FindingCode, Difference> differences =
                differences(target, runs.fresh, target.writers().stream().anyMatch(flaws::collapsesKeys));
        if (differences.isEmpty()) {
            return;
        }
        Map.Entry<FindingCode, Difference> first =
                differences.entrySet().iterator().next();
        if (target.writers().stream().anyMatch(flaws::spoilsRows)) {
            target.writers()
                    .forEach(view -> results.show(
                            view.name(),
                            finding -> finding.severity() != Severity.INFO
                                    && Set.of(
                                                    FindingCode.KEY_MISMATCH,
                                                    FindingCode.UNMERGEABLE_AGGREGATE,
                                                    FindingCode.BLOCK_DEPENDENT)
                                            .contains(finding.code()),
                            first.getValue()));
        } else if (Target.of(target.name(), runs.before)
                .filter(old -> !old.writers().isEmpty()
                        && !differences(old, runs.old, false).isEmpty())
                .isEmpty()) {
            target.writers()
                    .forEach(view ->
                            results.add(view, DataFindings.ofNewRows(first.getKey(), first.getValue(), target.name())));
        }
    }

    private Map<FindingCode, Difference> differences(Target target, DryRun run, boolean byGroups) {
        Shape shape = target.shape(byGroups);
        return new Comparison(
                        Totals.of(target.rows(run, byGroups), shape, runs.scratch),
                        List.of(Totals.of(target.recomputed(run, run.views(), query -> query), shape, runs.scratch)))
                .differences();
    }

    /** Whether its tables still hold what the view saw: a source that merges folds rows, and a table that it joins may have grown since. */
    private static boolean seesStoredRows(MaterializedView view, Snapshot schema) {
        Set<TableName> sources = schema.views().stream()
                .flatMap(other -> Stream.of(other.source(), other.target()))
                .filter(Objects::nonNull)
                .collect(toSet());
        return !view.refreshable()
                && view.source() != null
                && schema.readable(view.source())
                        .filter(source -> source.kind().merges())
                        .isEmpty()
                && schema.writers(view.source()).stream().allMatch(above -> !above.refreshable())
                && schema.lineage().lookups(view).stream()
                        .flatMap(lookup -> schema.above(lookup).stream())
                        .noneMatch(sources::contains);
    }
}
