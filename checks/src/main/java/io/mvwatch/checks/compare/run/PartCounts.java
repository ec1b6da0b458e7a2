package io.mvwatch.checks.compare.run;

import static io.mvwatch.checks.sql.SqlTemplate.select;
import static io.mvwatch.checks.sql.SqlTemplate.unionAll;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.query.TotalsQuery;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Select;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares a count of all source rows with the row counts of the parts, which reads none of them. */
final class PartCounts {
    /** Below this, reading a day costs less than finding its ends in the primary index. */
    private static final long ROWS_WORTH_THE_INDEX = 32_768;

    private static final int COUNTS_PER_QUERY = 100;
    private static final int DAYS_OF_A_MONTH = 31;

    /** Slices that are judged together, since parts tell only how many rows lie between their first and last key. */
    record Span(Range range, List<Slice> slices) {}

    private record Count(int number, long rows) {}

    private final NodeAccess node;
    private final TotalsQuery totals;
    private final SliceTracker tracker;
    private final TableRanges ranges;
    private final boolean targetByParts;

    PartCounts(NodeAccess node, TotalsQuery totals, SliceTracker tracker) {
        this.node = node;
        this.totals = totals;
        this.tracker = tracker;
        ranges = tracker.ranges();
        targetByParts = totals.countsAllTargetRows() && ranges.target().hasExactCounts();
    }

    /** The spans that hold some of these slices, and as many rows on both sides. */
    List<Span> agreeing(Set<Slice> wanted) {
        if (!totals.countsAllSourceRows() || !ranges.sources().stream().allMatch(TableRange::hasExactCounts)) {
            return List.of();
        }
        List<Span> spans = spans().stream()
                .filter(span -> span.slices().stream().anyMatch(wanted::contains))
                // A surplus that retention explains in one slice could make up for a loss in another.
                .filter(span -> span.slices().stream().allMatch(Slice::isWhole))
                .toList();
        List<Range> all = spans.stream().map(Span::range).toList();
        List<Long> actual =
                targetByParts ? all.stream().map(ranges.target()::countedRowsIn).toList() : targetTotals(all);
        return IntStream.range(0, spans.size())
                .filter(index -> actual.get(index)
                        == ranges.sources().stream()
                                .mapToLong(source -> source.countedRowsIn(all.get(index)))
                                .sum())
                .mapToObj(spans::get)
                .toList();
    }

    /**
     * Of the agreeing spans, those in which a loss on one day may have been made up for by a surplus on another. Where
     * the tables are sorted by time their days are counted, which reads only the granules at the ends.
     */
    List<Span> unprovenByDay(List<Span> spans, Set<Slice> wanted, BooleanSupplier goOn) {
        return spans.stream()
                .filter(this::isLongerThanADay)
                .filter(span -> !(isIndexed(span) && goOn.getAsBoolean() && daysAgree(span, wanted)))
                .toList();
    }

    private List<Span> spans() {
        NavigableMap<Long, Slice> byStart = new TreeMap<>();
        tracker.slices().forEach(slice -> byStart.put(slice.range().from(), slice));
        return Range.joined(counted()
                        .flatMap(table -> table.countedRanges().stream())
                        .map(span -> new Range(
                                byStart.floorKey(span.from()),
                                byStart.floorEntry(span.to() - 1)
                                                .getValue()
                                                .range()
                                                .to()
                                        - 1))
                        .map(span -> new Range(span.from(), Math.max(span.to(), span.from() + 1)))
                        .toList())
                .stream()
                .map(span -> new Range(
                        span.from(),
                        byStart.floorEntry(span.to() - 1).getValue().range().to()))
                .map(span -> new Span(
                        span, List.copyOf(byStart.subMap(span.from(), span.to()).values())))
                .toList();
    }

    private Stream<TableRange> counted() {
        return Stream.concat(ranges.sources().stream(), targetByParts ? Stream.of(ranges.target()) : Stream.empty());
    }

    /** A time key that is a number has no days, so each slice stands for one. */
    private List<Range> days(Span span) {
        TimeKey timeKey = ranges.plan().timeKey();
        long day = timeKey != null && timeKey.isInstant() ? TimeSteps.DAY : 1;
        return List.copyOf(span.slices().stream()
                .map(Slice::range)
                .collect(toMap(
                        range -> Math.floorDiv(range.from(), day),
                        range -> range,
                        (first, last) -> new Range(first.from(), last.to()),
                        TreeMap::new))
                .values());
    }

    /** A partition of one day in another time zone lies in two days here, and may have 25 hours. */
    private boolean isLongerThanADay(Span span) {
        return days(span).size() > 1
                && !(requireNonNull(ranges.plan().timeKey()).isInstant()
                        && span.range().to() - span.range().from() <= TimeSteps.DAY + 3_600);
    }

    private boolean isIndexed(Span span) {
        AuditPlan plan = ranges.plan();
        return ranges.sourceRows(span.range())
                        >= ROWS_WORTH_THE_INDEX * days(span).size()
                && IntStream.range(0, plan.inputs().size())
                        .allMatch(input -> plan.timeKeyOnSource(input)
                                .filter(plan.inputs().get(input).source()::isSortedBy)
                                .isPresent());
    }

    private boolean daysAgree(Span span, Set<Slice> wanted) {
        List<Range> days = days(span);
        // Counted from the start of its part, a day has one end to read and not two. A server that cannot count from
        // the index would read the days before it each time, so that is kept to a month.
        boolean fromStart = days.size() <= DAYS_OF_A_MONTH;
        List<Range> stretches = days.stream()
                .limit(days.size() - 1L)
                .filter(day ->
                        span.slices().stream().anyMatch(slice -> day.encloses(slice.range()) && wanted.contains(slice)))
                .map(day -> fromStart ? new Range(span.range().from(), day.to()) : day)
                .toList();
        AuditPlan plan = ranges.plan();
        long[] difference = new long[stretches.size()];
        for (int input = 0; input < plan.inputs().size(); input++) {
            add(
                    difference,
                    1,
                    count(
                            plan.inputs().get(input).source(),
                            plan.timeKeyOnSource(input).orElseThrow(),
                            stretches));
        }
        Expression stored = requireNonNull(plan.timeKey()).key().actual();
        if (targetByParts && plan.target().isSortedBy(stored)) {
            add(difference, -1, count(plan.target(), stored, stretches));
        } else {
            List<Long> byDay = targetTotals(days);
            add(
                    difference,
                    -1,
                    stretches.stream()
                            .map(stretch -> IntStream.range(0, days.size())
                                    .filter(day -> stretch.encloses(days.get(day)))
                                    .mapToLong(byDay::get)
                                    .sum())
                            .toList());
        }
        return Arrays.stream(difference).allMatch(rows -> rows == 0);
    }

    private static void add(long[] sums, int sign, List<Long> rows) {
        Arrays.setAll(sums, index -> sums[index] + sign * rows.get(index));
    }

    private List<Long> count(TableInfo table, Expression key, List<Range> stretches) {
        TimeKey timeKey = requireNonNull(ranges.plan().timeKey());
        List<Select> counts = IntStream.range(0, stretches.size())
                .mapToObj(index -> select(
                        "SELECT toInt64(_1) AS mvw_number, count() AS mvw_rows FROM _2 WHERE _3",
                        index,
                        table.name(),
                        timeKey.within(
                                key,
                                stretches.get(index).from(),
                                stretches.get(index).to())))
                .toList();
        List<Long> rows = new ArrayList<>(Collections.nCopies(stretches.size(), 0L));
        for (List<Select> some : Lists.partition(counts, COUNTS_PER_QUERY)) {
            node.server()
                    .rows(
                            select("SELECT mvw_number AS number, mvw_rows AS rows FROM _1", unionAll(some)),
                            Selection.EVERYTHING,
                            Count.class)
                    .forEach(count -> rows.set(count.number(), count.rows()));
        }
        return rows;
    }

    private List<Long> targetTotals(List<Range> stretches) {
        Selection selection = Selection.EVERYTHING.withRanges(stretches);
        return stretches.isEmpty()
                ? List.of()
                : TotalsQuery.read(node.server(), totals.targetOnly(selection), selection).stream()
                        .map(total -> (long) total.actual())
                        .toList();
    }
}
