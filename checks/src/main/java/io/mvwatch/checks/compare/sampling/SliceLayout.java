package io.mvwatch.checks.compare.sampling;

import static java.util.stream.Collectors.toCollection;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.Range;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** History cut into slices that cover every row of both sides. Their bounds are multiples of one width, so they last. */
public record SliceLayout(long width, List<Slice> cuts) {
    private static final int MOST_SLICES = 2_000;
    private static final int SLICES_PER_BUDGET = 4;
    private static final long DAY = TimeSteps.DAY;
    private static final List<Long> TIME_WIDTHS =
            List.of(60L, 300L, 900L, 3_600L, 10_800L, 21_600L, DAY, 7 * DAY, 28 * DAY, 364 * DAY, 3_640 * DAY);
    private static final List<Long> NUMBER_WIDTHS =
            LongStream.iterate(1, width -> width * 10).limit(19).boxed().toList();

    /** {@code earlierWidth} is kept while it is within one step of the best, so that what was verified stays so. */
    public static SliceLayout of(
            TableRanges history, List<RetentionRange> zones, long budget, long earlierWidth, List<Long> moreBounds) {
        TimeKey timeKey = history.plan().timeKey();
        if (timeKey == null) {
            return new SliceLayout(0, List.of(cut(history, zones, Range.ALL)));
        }
        List<Long> widths = (timeKey.isInstant() ? TIME_WIDTHS : NUMBER_WIDTHS)
                .stream()
                        .filter(width -> width >= Math.min(timeKey.step(), 364 * DAY))
                        .toList();
        int best = best(history, widths, timeKey.isInstant(), budget);
        int earlier = widths.indexOf(earlierWidth);
        long width = earlier >= 0
                        && Math.abs(earlier - best) <= 1
                        && cells(history, earlierWidth).isPresent()
                ? earlierWidth
                : widths.get(best);
        TreeSet<Long> bounds =
                cells(history, width).orElseGet(() -> new TreeSet<>(List.of(Long.MIN_VALUE / width + 1))).stream()
                        .map(cell -> cell * width)
                        .collect(toCollection(TreeSet::new));
        if (bounds.isEmpty()) {
            return new SliceLayout(width, List.of());
        }
        long last = history.extents()
                .flatMap(TableRange::spans)
                .mapToLong(PartRange::last)
                .max()
                .orElseThrow();
        bounds.add(last > Long.MAX_VALUE - width ? Long.MAX_VALUE : (Math.floorDiv(last, width) + 1) * width);
        Stream.concat(zones.stream().map(RetentionRange::end), moreBounds.stream())
                .filter(end -> end > bounds.first() && end < bounds.last())
                .forEach(bounds::add);
        List<Long> ordered = List.copyOf(bounds);
        return new SliceLayout(
                width,
                IntStream.range(1, ordered.size())
                        .mapToObj(index -> cut(history, zones, new Range(ordered.get(index - 1), ordered.get(index))))
                        .filter(cut -> cut.rows() > 0)
                        .toList());
    }

    /** A day, or less while the fullest slice takes too much of the budget, or more while the slices are too many. */
    private static int best(TableRanges history, List<Long> widths, boolean instant, long budget) {
        int index = 0;
        while (index < widths.size() - 1
                && (cells(history, widths.get(index))
                                .filter(cells -> instant || cells.size() <= 100)
                                .isEmpty()
                        || (instant && widths.get(index) < DAY))) {
            index++;
        }
        while (index > 0
                && fullest(history, widths.get(index)) * SLICES_PER_BUDGET > budget
                && history.sourceRows(Range.ALL) > budget
                && cells(history, widths.get(index - 1)).isPresent()) {
            index--;
        }
        return index;
    }

    private static double fullest(TableRanges history, long width) {
        Map<Long, Double> rows = new HashMap<>();
        history.sources().stream().flatMap(TableRange::spans).forEach(span -> {
            for (long cell = Math.floorDiv(span.first(), width); cell <= Math.floorDiv(span.last(), width); cell++) {
                rows.merge(cell, span.rowsIn(new Range(cell * width, (cell + 1) * width)), Double::sum);
            }
        });
        return rows.values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
    }

    /** The cells of this width that hold rows; empty if they are too many. */
    private static Optional<TreeSet<Long>> cells(TableRanges history, long width) {
        TreeSet<Long> cells = new TreeSet<>();
        for (PartRange span : history.extents().flatMap(TableRange::spans).toList()) {
            for (long cell = Math.floorDiv(span.first(), width); cell <= Math.floorDiv(span.last(), width); cell++) {
                if (cells.add(cell) && cells.size() > MOST_SLICES) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(cells);
    }

    private static Slice cut(TableRanges history, List<RetentionRange> zones, Range range) {
        LongSummaryStatistics ends = history.extents()
                .flatMap(TableRange::spans)
                .filter(span -> span.overlaps(range))
                .flatMapToLong(span ->
                        LongStream.of(Math.max(span.first(), range.from()), Math.min(span.last(), range.to() - 1)))
                .summaryStatistics();
        ComparisonMode mode = zones.stream()
                .filter(zone -> range.from() < zone.end())
                .map(RetentionRange::mode)
                .reduce(ComparisonMode.EXACT, ComparisonMode::and);
        return new Slice(
                range,
                ends.getCount() == 0 ? range : new Range(ends.getMin(), ends.getMax() + 1),
                mode,
                history.sourceRows(range),
                history.target().rowsIn(range));
    }
}
