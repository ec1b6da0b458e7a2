package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.Planning;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.KeyTables;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.compare.run.TargetComparison;
import io.mvwatch.checks.compare.sampling.CheckedSlice;
import io.mvwatch.checks.compare.sampling.Chunk;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One view replayed, with expected beside actual, key by key.
 *
 * @param keys how many keys the source gives; {@code table} lists the first, those that differ before the others
 * @param differing how many keys are confirmed to differ
 * @param view the verdict on the same rows, with its causes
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
        TimeKey timeKey = plan.timeKey();
        if (range != null && (timeKey == null || !timeKey.isInstant())) {
            throw new CannotCompare(ReasonCode.UNSUPPORTED, "its target has no time key for --from and --to to cut at");
        }
        NodeAccess access = snapshot.access(node);
        ComparisonOptions comparing = options.comparing(node.lineage().writers(target.table()), range);
        TableRanges ranges = access.ranges(plan, comparing.budget());
        List<Chunk> chunks = new TargetComparison(
                        access, comparing, ranges, access.retention(ranges).ofInserts(comparing.since()), List.of())
                .allChunks();
        if (range != null && chunks.isEmpty()) {
            throw new CannotCompare(ReasonCode.NO_ROWS, "that range holds no rows that both sides can know");
        }
        ComparisonQuery query = new ComparisonQuery(plan, comparing.tolerance());
        Comparer replay = access.replayer(query, ranges);
        TargetVerdict verdict = auditor.check(snapshot, target, null, range);
        List<CheckedSlice> slices = verdict.checkpoints().stream()
                .limit(1)
                .flatMap(checkpoint -> checkpoint.slices().stream())
                .toList();
        if (slices.isEmpty()
                && verdict.views().stream().allMatch(each -> each.findings().isEmpty())) {
            // An audit turns every failure into a reason; here the failure itself is the answer.
            chunks.stream()
                    .limit(1)
                    .forEach(chunk -> replay.counts(new Selection(List.of(chunk.range()), chunk.bucket())));
        }
        List<ComparedKey> listed = new ArrayList<>();
        for (CheckedSlice slice : slices.stream()
                .sorted(Comparator.comparing(each -> !each.differs()))
                .toList()) {
            for (Chunk chunk : chunks) {
                if (listed.size() < limit && chunk.slice().range().equals(slice.range())) {
                    replay.allKeys(new Selection(List.of(chunk.range()), chunk.bucket()), limit).stream()
                            .filter(key ->
                                    key.kind() == null || slice.examined().contains(key.kind()))
                            .limit((long) limit - listed.size())
                            .forEach(listed::add);
                }
            }
        }
        listed.sort(Comparator.comparing(key -> key.kind() == null));
        return new KeyListing(
                KeyTables.marked(query, listed),
                slices.stream()
                        .mapToLong(slice -> slice.outcome().counts().keys())
                        .sum(),
                slices.stream()
                        .mapToLong(slice -> slice.outcome()
                                .counts()
                                .mismatch(slice.examined())
                                .keys())
                        .sum(),
                snapshot.report(List.of(verdict)).views().get(0));
    }

    private static AuditPlan plan(Planning planning, TableName view) {
        Assurance.Inconclusive obstacle = (planning instanceof Planning.Planned planned
                        ? planned.plan().unknownWriters()
                        : ((Planning.Impossible) planning).reasons())
                .get(view);
        if (obstacle != null) {
            throw new CannotCompare(obstacle.code(), obstacle.why());
        }
        return ((Planning.Planned) planning).plan();
    }
}
