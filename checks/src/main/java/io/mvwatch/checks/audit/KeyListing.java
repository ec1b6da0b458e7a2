package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.compare.ComparedKey;
import io.mvwatch.checks.compare.Comparer;
import io.mvwatch.checks.compare.Selection;
import io.mvwatch.checks.compare.Tally;
import io.mvwatch.checks.compare.Trust;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.checks.look.Methods;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.CannotCompare;
import io.mvwatch.checks.plan.Planning;
import io.mvwatch.checks.slice.CheckedSlice;
import io.mvwatch.checks.slice.Piece;
import io.mvwatch.checks.slice.SliceMemory;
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
            Auditor auditor, Survey survey, AuditOptions options, @Nullable TimeRange range, int limit) {
        NodeSurvey node = survey.nodes().get(0);
        MaterializedView view = node.views().get(0);
        Target target = survey.targets().get(0);
        AuditPlan plan = plan(node.planner().plan(target.table()), view.name());
        if (range != null && (plan.axis() == null || !plan.axis().isInstant())) {
            throw new CannotCompare("its target has no time key for --from and --to to cut at");
        }
        Sweep sweep = Sweep.of(node, plan, options, SliceMemory.EMPTY, range);
        if (range != null && sweep.pieces().isEmpty()) {
            throw new CannotCompare("that range holds no rows that both sides can know");
        }
        Comparer replay =
                Methods.replayer(sweep.sql(), node.connection(), node.lineage().schema());
        TargetVerdict verdict = auditor.check(survey, target, null, range);
        if (verdict.memory().slices().isEmpty()
                && verdict.views().stream().allMatch(each -> each.findings().isEmpty())) {
            // An audit turns every failure into a reason; here the failure itself is the answer.
            sweep.pieces().stream()
                    .limit(1)
                    .forEach(
                            piece -> replay.tallies(new Selection(List.of(piece.range()), piece.share(), Trust.EXACT)));
        }
        List<CheckedSlice> slices = verdict.memory().slices();
        List<ComparedKey> listed = new ArrayList<>();
        for (CheckedSlice slice : slices.stream()
                .sorted(Comparator.comparing(each -> !each.differs()))
                .toList()) {
            for (Piece piece : sweep.pieces()) {
                if (listed.size() < limit && piece.cut().range().equals(slice.range())) {
                    listed.addAll(replay.allKeys(
                            new Selection(List.of(piece.range()), piece.share(), slice.trust()),
                            limit - listed.size()));
                }
            }
        }
        listed.sort(Comparator.comparing(key -> key.mismatch().keys() == 0));
        Tally total = slices.stream().map(slice -> slice.outcome().tally()).reduce(Tally.empty(0), Tally::plus);
        return new KeyListing(
                Comparer.marked(sweep.sql(), listed),
                total.keys(),
                total.mismatch().keys(),
                survey.report(List.of(verdict)).views().get(0));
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
