package io.mvwatch.migrations.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.compare.Comparison;
import io.mvwatch.migrations.compare.Shape;
import io.mvwatch.migrations.compare.Totals;
import io.mvwatch.migrations.files.Step;
import io.mvwatch.migrations.rows.Cutoffs;
import io.mvwatch.migrations.run.DryRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks what the new migrations do to the rows that a target already has. They may keep those as they were, or bring
 * them to what the new views give; anything else is a loss or a surplus.
 */
final class HistoryCheck {
    private final Runs runs;
    private final Results results;
    private final DryRun migrated;
    private final Target target;
    private final Origins origins;
    private final Optional<Target> former;
    private final Shape shape;

    /** {@code migrated} had the history before the migrations, and the fresh run had it after them. */
    HistoryCheck(Runs runs, Results results, DryRun migrated, Target target) {
        this.runs = runs;
        this.results = results;
        this.migrated = migrated;
        this.target = target;
        origins = Origins.of(target, runs.steps);
        Set<TableName> above = runs.after.above(target.name());
        former = Stream.concat(
                        runs.renames.backFrom(target.name()).stream(),
                        origins.tables().stream().filter(name -> !above.contains(name) && hasSourcesOf(name, above)))
                .flatMap(name -> Target.of(name, runs.before).stream())
                .filter(old -> !old.writers().isEmpty())
                .findFirst();
        shape = former.map(this::inCommon).orElseGet(() -> target.shape(false));
    }

    Target target() {
        return target;
    }

    Totals totals(Block rows) {
        return Totals.of(rows, shape, runs.scratch);
    }

    void run() {
        Totals actual = totals(target.rows(migrated, false));
        Totals recomputed = totals(target.recomputed(migrated, runs.fresh.views(), query -> query));
        Optional<Totals> kept = kept();
        List<Totals> right = new ArrayList<>(kept.stream().toList());
        if (kept.isEmpty() && (origins.backfills().isEmpty() || origins.isPartial())) {
            right.add(Totals.none(shape));
        }
        right.add(recomputed);
        if (!new Comparison(actual, right).differences().isEmpty()) {
            // Rows that a migration lists, a backfill up to the view's cutoff, and one that reads with FINAL are right
            // too.
            Stream.of(
                            target.rows(runs.fresh, false),
                            target.recomputed(migrated, runs.fresh.views(), Cutoffs::withoutCutoff),
                            target.recomputed(migrated, runs.fresh.views(), target::withFinal))
                    .filter(rows -> rows.rows() > 0)
                    .map(this::totals)
                    .forEach(right::add);
        }
        Map<FindingCode, Difference> differences = new Comparison(actual, right).differences();
        if (differences.isEmpty() && !origins.isPartial()) {
            // Where the right contents have other keys than each other, no single key is sure to be there.
            differences = new Comparison(
                            actual.overall(),
                            right.stream().map(Totals::overall).toList())
                    .differences();
        }
        if (importsRows()) {
            differences.keySet().retainAll(Set.of(FindingCode.MISSING_ROWS));
            target.writers()
                    .forEach(view -> results.leaveOut(
                            view.name(),
                            new Omission(
                                    Omission.Kind.CHECK,
                                    "surplus rows in " + target.name(),
                                    "a migration brings it rows from elsewhere")));
        }
        if (!origins.backfills().isEmpty()) {
            leaveOutUncompared();
        }
        differences.forEach((code, difference) ->
                report(DataFindings.ofHistory(code, difference, target.name(), kept.isPresent())));
        if (differences.isEmpty()) {
            Map<FindingCode, Difference> againstSources = new Comparison(actual, List.of(recomputed)).differences();
            noteGap(againstSources.get(FindingCode.MISSING_ROWS));
            former.ifPresent(old -> {
                warnOfChangedSource(old, kept.orElseThrow(), againstSources);
                RebuiltHistory.warning(old, target, origins, runs.steps).ifPresent(this::report);
            });
        }
    }

    /** A refresh fills its target again, unless it appends: then the rows that the target has are the only record. */
    void runForRefreshes() {
        if (target.writers().stream()
                .allMatch(view -> view.refresh() == null || view.refresh().append())) {
            kept().map(kept -> new Comparison(totals(target.rows(migrated, false)), List.of(kept))
                            .differences()
                            .get(FindingCode.MISSING_ROWS))
                    .ifPresent(missing ->
                            report(DataFindings.ofHistory(FindingCode.MISSING_ROWS, missing, target.name(), true)));
        }
    }

    private Optional<Totals> kept() {
        return former.map(
                old -> Totals.of(old.rows(runs.old, false), old.shape(false).keyedLike(shape), runs.scratch));
    }

    /** The keys that mean the same before and after. */
    private Shape inCommon(Target old) {
        Set<String> changed = target.table().columns().stream()
                .map(ColumnInfo::name)
                .filter(column -> !old.expressions(column).equals(target.expressions(column)))
                .collect(toSet());
        Shape own = target.shape(false).without(changed, Set.of());
        return own.keyedLike(old.shape(false));
    }

    private boolean hasSourcesOf(TableName table, Set<TableName> above) {
        return !Collections.disjoint(runs.before.above(table), above);
    }

    /** Whether a backfill reads rows that did not come from the target's own sources. */
    private boolean importsRows() {
        Set<TableName> above = Sets.union(runs.after.above(target.name()), runs.before.above(target.name()));
        boolean throughNewSource = former.isEmpty()
                && target.writers().stream()
                        .anyMatch(view -> view.source() != null
                                && runs.after.readable(view.source()).isEmpty()
                                && runs.fresh.views().inputRows(view.name()) == 0
                                && migrated.views().inputRows(view.name()) > 0);
        return throughNewSource
                || origins.tables().stream()
                        .anyMatch(table -> runs.before.stored().containsKey(table) && !hasSourcesOf(table, above));
    }

    private void leaveOutUncompared() {
        Set<String> compared = Stream.concat(
                        shape.keys().keySet().stream().flatMap(key -> Expressions.freeNames(key).stream()),
                        shape.measures().stream().map(Shape.Measure::name))
                .collect(toSet());
        for (MaterializedView view : target.writers()) {
            List<String> others = runs.after.analysis(view).outputs().stream()
                    .map(Output::name)
                    .filter(column -> !compared.contains(column))
                    .toList();
            if (!others.isEmpty()) {
                results.leaveOut(
                        view.name(),
                        new Omission(
                                Omission.Kind.CHECK,
                                "the backfilled values of " + String.join(", ", others),
                                "more than one value can be right"));
            }
        }
    }

    private void noteGap(@Nullable Difference missing) {
        for (MaterializedView view : missing == null ? List.<MaterializedView>of() : target.writers()) {
            if (former.isEmpty() || runs.predecessor(view).isEmpty()) {
                results.add(
                        view,
                        DataFindings.ofGap(
                                requireNonNull(missing),
                                view,
                                target,
                                origins.backfills().isEmpty()));
            }
        }
    }

    /** No view sees rows that are changed or removed in its source. */
    private void warnOfChangedSource(Target old, Totals kept, Map<FindingCode, Difference> againstSources) {
        Set<TableName> sources = target.writers().stream()
                .flatMap(view -> Stream.ofNullable(view.source()))
                .map(runs.after.lineage()::local)
                .collect(toSet());
        Optional<Step> change = Lists.reverse(runs.steps).stream()
                .filter(step -> step.removesRows() && !Collections.disjoint(step.changes(), sources))
                .findFirst();
        boolean sameViews = old.writers().stream()
                .map(MaterializedView::query)
                .toList()
                .equals(target.writers().stream().map(MaterializedView::query).toList());
        boolean explained = sources.stream()
                .flatMap(source -> runs.after.writers(source).stream())
                .anyMatch(view -> results.has(
                        view.name(),
                        finding -> finding.code().isDataDifference() && finding.severity() != Severity.INFO));
        if (change.isEmpty()
                || againstSources.isEmpty()
                || !sameViews
                || explained
                || sources.stream().anyMatch(this::dropsRowsItself)) {
            return;
        }
        if (new Comparison(
                        kept,
                        List.of(Totals.of(
                                old.recomputed(runs.old, runs.old.views(), query -> query),
                                kept.shape(),
                                runs.scratch)))
                .differences()
                .isEmpty()) {
            Map.Entry<FindingCode, Difference> first =
                    againstSources.entrySet().iterator().next();
            results.add(
                    target.writers().get(0).name(),
                    DataFindings.ofChangedSource(first.getKey(), first.getValue(), target.name()),
                    change.get().location());
        }
    }

    private boolean dropsRowsItself(TableName source) {
        return runs.after
                .readable(source)
                .filter(table -> table.kind() != TableKind.REPLACING && table.kind() != TableKind.COLLAPSING)
                .isEmpty();
    }

    private void report(Finding finding) {
        target.writers().forEach(view -> results.add(view, finding));
    }
}
