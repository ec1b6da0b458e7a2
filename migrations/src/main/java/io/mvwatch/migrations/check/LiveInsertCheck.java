package io.mvwatch.migrations.check;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.migrations.compare.Comparison;
import io.mvwatch.migrations.compare.Totals;
import io.mvwatch.migrations.files.Migration;
import io.mvwatch.migrations.files.Step;
import io.mvwatch.migrations.rows.Batch;
import io.mvwatch.migrations.run.DryRun;
import io.mvwatch.migrations.run.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Checks the rows that arrive between one new migration and the next. Where it makes no difference whether they come
 * before all migrations or after them, it must make none that they come in between.
 */
final class LiveInsertCheck {
    private final Runs runs;
    private final Results results;
    /** The inserts after each migration but the last. */
    private final List<List<Batch>> gaps = new ArrayList<>();

    LiveInsertCheck(Runs runs, Results results) {
        this.runs = runs;
        this.results = results;
        List<Migration> added = runs.migrations.added();
        Map<TableName, IntSummaryStatistics> touched = new HashMap<>();
        for (TableName source : runs.feedBefore.tables()) {
            Set<TableName> pipeline = pipeline(source);
            // Views that are only added, or changed in place, leave no moment at which a row has no way or two.
            boolean hasRisk = runs.steps.stream()
                    .anyMatch(step -> (step.removesRows()
                                    || step.changesOnlyRows()
                                    || step.backfill().isPresent())
                            && !Collections.disjoint(Sets.union(step.changes(), step.copies()), pipeline));
            touched.put(
                    source,
                    IntStream.range(0, hasRisk ? added.size() : 0)
                            .filter(index -> added.get(index).steps().stream()
                                    .anyMatch(step -> movesRows(step)
                                            && !Collections.disjoint(
                                                    Sets.union(step.changes(), step.copies()), pipeline)))
                            .summaryStatistics());
        }
        for (int index = 0; index < added.size() - 1; index++) {
            int gap = index;
            boolean follows = added.get(gap).steps().stream().anyMatch(LiveInsertCheck::movesRows);
            gaps.add(runs.feedBefore.later(
                    gap,
                    source -> follows
                            && requireNonNull(touched.get(source)).getMin() <= gap
                            && gap < requireNonNull(touched.get(source)).getMax()));
        }
    }

    /** {@code migrated} has had the history and the migrations, and now gets the inserts. */
    void run(DryRun migrated, List<HistoryCheck> targets) {
        List<Batch> all = gaps.stream().flatMap(List::stream).toList();
        if (all.isEmpty() || targets.isEmpty()) {
            return;
        }
        DryRun early = runs.withHistory();
        all.forEach(early::insert);
        early.flush(runs.before);
        early.migrate();
        early.flush(runs.after);
        all.forEach(migrated::insert);
        migrated.flush(runs.after);
        DryRun live = interleaved();
        for (HistoryCheck check : targets) {
            Target target = check.target();
            Function<DryRun, Totals> totals = run -> check.totals(target.rows(run, false));
            new Comparison(totals.apply(live), List.of(totals.apply(migrated), totals.apply(early)))
                    .undisputedDifferences()
                    .forEach((code, difference) -> target.writers()
                            .forEach(view ->
                                    results.add(view, DataFindings.ofLiveInserts(code, difference, target.name()))));
        }
    }

    private DryRun interleaved() {
        DryRun live = runs.withHistory();
        List<Batch> waiting = new ArrayList<>();
        for (int index = 0; index < runs.migrations.added().size(); index++) {
            live.migrate(runs.migrations.added().get(index));
            waiting.addAll(index < gaps.size() ? gaps.get(index) : List.of());
            List<Batch> failed = new ArrayList<>();
            for (Batch batch : waiting) {
                // A writer whose insert fails sends it again, also while its table is between two renames.
                boolean returns = runs.renames.from(batch.table()).size() > 1
                        && runs.after.stored().containsKey(batch.table());
                if ((returns && !live.exists(batch.table()))
                        || live.insert(batch).isPresent()) {
                    failed.add(batch);
                }
            }
            waiting = failed;
        }
        live.flush(runs.after);
        return live;
    }

    /** Only such a statement opens or closes a way that rows can take. */
    private static boolean movesRows(Step step) {
        return step.removesRows()
                || step.changesOnlyRows()
                || step.createsMaterializedView()
                || step.backfill().isPresent()
                || step.as(Statement.Attach.class).isPresent()
                || step.alterations().stream().anyMatch(Alteration.ModifyQuery.class::isInstance);
    }

    private Set<TableName> pipeline(TableName source) {
        Set<TableName> names = new HashSet<>(Set.of(source));
        for (Snapshot schema : List.of(runs.before, runs.after)) {
            schema.views().stream()
                    .filter(view -> view.source() != null
                            && schema.above(view.source())
                                    .contains(schema.lineage().local(source)))
                    .forEach(view -> names.addAll(schema.neighbours(view)));
        }
        return names;
    }
}
