package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.Planning;
import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.recheck.EvaluatorSelector;
import io.mvwatch.checks.compare.sampling.CheckedSlice;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.compare.sampling.SliceCheckpoint;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One view replayed, with expected beside actual, key by key.
 *
 * @param keys how many keys the source gives; {@code table} lists the first, those that differ before the others
 * @param differing how many keys are confirmed to differ
 * @param view the verdict on the same rows, with its causes and repair
 */
public record KeyListing(TextTable table, long keys, long differing, ViewReport view) {
    /**
     * Replays the view's target over a range, or all history.
     *
     * @throws CannotCompare if the view's rows cannot be computed again
     * @throws EngineException if the reference engine declines
     */
    public static KeyListing of(
            Auditor auditor, ClusterSnapshot snapshot, AuditOptions options, @Nullable TimeRange range, int limit) {
        NodeSnapshot node = snapshot.nodes().get(0);
        MaterializedView view = node.views().get(0);
        Target target = snapshot.targets().get(0);
        AuditPlan plan = plan(node.planner().plan(target.table()), view.name());
        if (range != null && (plan.timeKey() == null || !plan.timeKey().isInstant())) {
            throw new CannotCompare("its target has no time key for --from and --to to cut at");
        }
        ComparisonSchedule sweep = ComparisonSchedule.of(node, plan, options, SliceCheckpoint.EMPTY, range);
        if (range != null && sweep.chunks().isEmpty()) {
            throw new CannotCompare("that range holds no rows that both sides can know");
        }
        Comparer replay = EvaluatorSelector.replayer(
                sweep.sql(), node.connection(), node.lineage().schema());
        TargetVerdict verdict = auditor.check(snapshot, target, null, range);
        if (verdict.memory().slices().isEmpty()
                && verdict.views().stream().allMatch(each -> each.findings().isEmpty())) {
            // An audit turns every failure into a reason; here the failure itself is the answer.
            sweep.chunks().stream()
                    .limit(1)
                    .forEach(chunk ->
                            replay.tallies(new Selection(List.of(chunk.range()), chunk.share(), ComparisonMode.EXACT)));
        }
        List<CheckedSlice> slices = verdict.memory().slices();
        List<ComparedKey> listed = new ArrayList<>();
        for (CheckedSlice slice : slices.stream()
                .sorted(Comparator.comparing(each -> !each.differs()))
                .toList()) {
            for (Chunk chunk : sweep.chunks()) {
                if (listed.size() < limit && chunk.cut().range().equals(slice.range())) {
                    listed.addAll(replay.allKeys(
                            new Selection(List.of(chunk.range()), chunk.share(), slice.mode()), limit - listed.size()));
                }
            }
        }
        listed.sort(Comparator.comparing(key -> key.mismatch().keys() == 0));
        ComparisonCounts total = slices.stream()
                .map(slice -> slice.outcome().counts())
                .reduce(ComparisonCounts.empty(0), ComparisonCounts::plus);
        return new KeyListing(
                Comparer.marked(sweep.sql(), listed),
                total.keys(),
                total.mismatch().keys(),
                snapshot.report(List.of(verdict)).views().get(0));
    }

    private static AuditPlan plan(Planning planning, TableName view) {
        Map<TableName, String> obstacles = planning instanceof Planning.Planned planned
                ? planned.plan().unknownWriters()
                : ((Planning.Impossible) planning).reasons();
        if (obstacles.containsKey(view)) {
            throw new CannotCompare(obstacles.get(view));
        }
        return ((Planning.Planned) planning).plan();
    }
}
