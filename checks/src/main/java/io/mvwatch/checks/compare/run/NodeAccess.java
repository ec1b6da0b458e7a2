package io.mvwatch.checks.compare.run;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.parts.TableRangeReader;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Evaluator;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.ServerTables;
import io.mvwatch.checks.compare.recheck.PendingWrites;
import io.mvwatch.checks.compare.retention.RetentionAnalyzer;
import io.mvwatch.checks.compare.sampling.Sampler;
import io.mvwatch.engine.function.Environment;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * What a comparison needs of the node that it runs on.
 *
 * @param peers every node of the cluster, this one included
 * @param permits bounds how many comparisons run on the node at once
 */
public record NodeAccess(
        Connection connection,
        Lineage lineage,
        TableRangeReader rangeReader,
        List<Connection> peers,
        Semaphore permits) {
    private static final long LARGE_SET = 100;
    private static final long MEMBERS_PER_BLOCK = 500_000;
    private static final long FEWEST_SETS_PER_BLOCK = 32;

    public TableRanges ranges(AuditPlan plan, long budget) {
        return TableRanges.read(plan, lineage, rangeReader, budget);
    }

    /** The most keys for one query. Without a time key each query reads the whole source, so a server that can spill to disk gets many more. */
    long keysOnServer(TableRanges ranges) {
        boolean many = ranges.plan().timeKey() == null
                && Math.max(ranges.target().rows(), ranges.sourceRows(Range.ALL)) > Sampler.KEYS_ON_SERVER;
        return many
                        && connection
                                .rows(
                                        "SELECT toBool(getSetting('max_bytes_before_external_group_by') > 0) AS spills",
                                        Spilling.class)
                                .get(0)
                                .spills()
                ? Sampler.KEYS_WITH_SPILLING
                : Sampler.KEYS_ON_SERVER;
    }

    private record Spilling(boolean spills) {}

    public Evaluator server() {
        return Evaluator.on(connection).limitedBy(permits);
    }

    /** Compares on the server. Large sets are read a few at a time, so that the copies made of them stay in the cache. */
    Comparer comparer(ComparisonQuery query, TableRanges ranges) {
        boolean hasSets = query.plan().comparison() instanceof Comparison.Groups groups
                && groups.measures().stream().anyMatch(measure -> measure.match() == Measure.Match.MEMBERS);
        long rowsPerKey =
                ranges.sourceRows(Range.ALL) / Math.max(1, ranges.target().rows());
        return new Comparer(
                hasSets && rowsPerKey >= LARGE_SET
                        ? connection
                                .blockRows(Math.max(FEWEST_SETS_PER_BLOCK, MEMBERS_PER_BLOCK / rowsPerKey))
                                .map(query::withTargetBlocks)
                                .orElse(query)
                        : query,
                server());
    }

    /** Compares on the reference engine, with rows read from the server. */
    public Comparer replayer(ComparisonQuery query, TableRanges ranges) {
        Schema schema = lineage.schema();
        return new Comparer(
                query.forReplay(),
                new SplitReplay(
                        selection -> new ServerTables(connection, schema, query.plan(), selection, ranges),
                        new Environment(
                                schema.zone(),
                                schema.now(),
                                query.plan().inputs().get(0).view().name().database()),
                        permits,
                        ranges));
    }

    public PendingWrites pendingWrites(AuditPlan plan) {
        return PendingWrites.of(plan, lineage, connection, peers);
    }

    public RetentionAnalyzer retention(TableRanges ranges) {
        return new RetentionAnalyzer(ranges, connection, lineage);
    }
}
