package io.mvwatch.repair.plan;

import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static io.mvwatch.checks.sql.SqlTemplate.unionAll;

import com.google.common.collect.Lists;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.WrittenValues;
import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.repair.rows.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts ranges into steps that are bounded in the rows that they read and in the partitions that they write. */
final class Steps {
    /** A tenth below the default of {@code max_partitions_per_insert_block}. */
    private static final int MOST_PARTITIONS = 90;

    private static final int MOST_RANGES = 40;
    private static final int MOST_BUCKETS = 1_024;
    /** A view without GROUP BY keeps every row of a step in memory. */
    private static final int ROW_WISE_DIVISOR = 5;

    private record Counted(long partitions) {}

    private final Connection connection;
    private final TableRanges ranges;
    private final AuditPlan plan;
    private final long mostRows;
    private final Change above;

    /** {@code above} is what the same repair adds to the sources before these steps run. */
    Steps(Connection connection, TableRanges ranges, long stepRows, Change above) {
        this.connection = connection;
        this.ranges = ranges;
        this.plan = ranges.plan();
        this.above = above;
        mostRows = plan.inputs().stream().anyMatch(input -> input.analysis().isRowWise())
                ? Math.max(1, stepRows / ROW_WISE_DIVISOR)
                : stepRows;
    }

    /** The newest first, so that what is done always joins what was there. */
    List<Step> of(List<Range> wanted, Source source) {
        List<Step> steps = new ArrayList<>();
        if (!wanted.isEmpty()) {
            cut(wanted, source, steps);
        }
        return steps;
    }

    private void cut(List<Range> some, Source source, List<Step> steps) {
        long rows = some.stream().mapToLong(this::rowsIn).sum();
        Selection selection = new Selection(some, HashBucket.WHOLE);
        boolean fits = rows <= mostRows && some.size() <= MOST_RANGES;
        boolean manyPartitions = !fitsByWidth(some) && (!fits || !fitsByCount(selection));
        if (!fits || manyPartitions) {
            List<List<Range>> halves = halves(some);
            // Partitions that do not follow the time key may be as many in each half.
            if (halves.size() > 1 && (!fits || followsTimeKey())) {
                Lists.reverse(halves).forEach(half -> cut(half, source, steps));
                return;
            }
        }
        int buckets = plan.sourceKeys().isEmpty()
                ? 1
                : (int) Math.min(MOST_BUCKETS, Math.max(1, (rows + mostRows - 1) / mostRows));
        boolean empty = some.stream().allMatch(range -> ranges.target().rowsIn(range) == 0);
        for (int bucket = 0; bucket < buckets; bucket++) {
            steps.add(new Step(
                    new Selection(some, new HashBucket(bucket, buckets)),
                    source,
                    rows / buckets,
                    empty,
                    manyPartitions));
        }
    }

    private long rowsIn(Range range) {
        double added = above.touched().stream()
                .filter(range::overlaps)
                .mapToDouble(each -> width(each.intersection(range)))
                .sum();
        double all = above.touched().stream().mapToDouble(this::width).sum();
        return ranges.sourceRows(range) + (all == 0 ? 0 : (long) (above.keys() * added / all));
    }

    private List<List<Range>> halves(List<Range> some) {
        TimeKey timeKey = plan.timeKey();
        if (some.size() > 1) {
            return Lists.partition(some, (some.size() + 1) / 2);
        }
        Range range = some.get(0);
        Range held = occupied(range);
        if (timeKey == null || width(held) <= timeKey.step()) {
            return List.of(some);
        }
        long middle = Math.floorDiv(held.from() / 2 + held.to() / 2, timeKey.step()) * timeKey.step();
        middle = middle <= held.from() ? middle + timeKey.step() : middle;
        return List.of(List.of(new Range(range.from(), middle)), List.of(new Range(middle, range.to())));
    }

    /** The part of a range in which there are rows, or will be. */
    private Range occupied(Range range) {
        List<Range> held = Stream.concat(
                        ranges.sources().stream().flatMap(TableRange::occupied),
                        above.touched().stream()
                                .filter(each -> each.from() != Long.MIN_VALUE && each.to() != Long.MAX_VALUE))
                .filter(range::overlaps)
                .map(range::intersection)
                .toList();
        return new Range(
                held.stream().mapToLong(Range::from).min().orElse(0),
                held.stream().mapToLong(Range::to).max().orElse(0));
    }

    private double width(Range range) {
        return (double) range.to() - range.from();
    }

    private boolean fitsByWidth(List<Range> some) {
        TimeKey timeKey = plan.timeKey();
        List<Expression> partitionKey = plan.target().partitionKey();
        if (timeKey == null || !timeKey.isInstant() || !partitionKey.stream().allMatch(this::isOfTimeKey)) {
            return partitionKey.isEmpty();
        }
        long step = Math.max(
                timeKey.step(),
                partitionKey.stream().mapToLong(TimeSteps::step).min().orElse(Long.MAX_VALUE));
        return partitionKey.isEmpty()
                || some.stream()
                                .mapToDouble(range -> width(occupied(range)) / step + 2)
                                .sum()
                        <= MOST_PARTITIONS;
    }

    /** Rows that the repair has yet to add to a source cannot be counted. */
    private boolean fitsByCount(Selection selection) {
        if (above.keys() > 0) {
            return false;
        }
        Expression partition =
                expression("cityHash64(toString(tuple(_1)))", plan.target().partitionKey());
        Query partitions = unionAll(IntStream.range(0, plan.inputs().size())
                .mapToObj(index -> select(
                        "SELECT _1 AS mvw_partition FROM _2 WHERE _3",
                        WrittenValues.overOutputs(
                                plan.target(), partition, plan.inputs().get(index)),
                        plan.inputs().get(index).query(),
                        selection.onOutputs(plan, index)))
                .toList());
        return connection
                        .rows(
                                Sql.print(select("SELECT uniqExact(mvw_partition) AS partitions FROM _1", partitions)),
                                Counted.class)
                        .get(0)
                        .partitions()
                <= MOST_PARTITIONS;
    }

    private boolean followsTimeKey() {
        List<Expression> partitionKey = plan.target().partitionKey();
        return above.keys() > 0
                ? partitionKey.stream().allMatch(this::isOfTimeKey)
                : partitionKey.stream().anyMatch(this::isOfTimeKey);
    }

    private boolean isOfTimeKey(Expression part) {
        TimeKey timeKey = plan.timeKey();
        return timeKey != null
                && Expressions.freeNames(timeKey.key().actual()).containsAll(Expressions.freeNames(part));
    }
}
