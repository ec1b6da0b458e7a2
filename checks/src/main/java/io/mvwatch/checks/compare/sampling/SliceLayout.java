package io.mvwatch.checks.compare.sampling;

import static java.util.stream.Collectors.toCollection;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.Retention;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** History cut into slices that cover every row of both sides. Their bounds are multiples of one width, so they last. */
public record SliceLayout(long width, List<Slice> slices) {
    private static final int MOST_SLICES = 2_000;
    private static final int SLICES_PER_BUDGET = 4;
    private static final long DAY = TimeSteps.DAY;
    private static final List<Long> TIME_WIDTHS =
            List.of(60L, 300L, 900L, 3_600L, 10_800L, 21_600L, DAY, 7 * DAY, 28 * DAY, 364 * DAY, 3_640 * DAY);
    private static final List<Long> NUMBER_WIDTHS =
            LongStream.iterate(1, width -> width * 10).limit(19).boxed().toList();

    /** {@code earlierWidth} is kept while it is within one step of the best, so that what was verified stays so. */
    public static SliceLayout of(
            TableRanges tables, Retention retention, long budget, long earlierWidth, List<Long> moreBounds) {
        TimeKey timeKey = tables.plan().timeKey();
        if (timeKey == null) {
            return new SliceLayout(0, List.of(slice(tables, retention, Range.ALL)));
        }
        List<Long> widths = (timeKey.isInstant() ? TIME_WIDTHS : NUMBER_WIDTHS)
                .stream()
                        .filter(width -> width >= Math.min(timeKey.step(), 364 * DAY))
                        .toList();
        int best = best(tables, widths, timeKey.isInstant(), budget);
        int earlier = widths.indexOf(earlierWidth);
        long width = earlier >= 0
                        && Math.abs(earlier - best) <= 1
                        && cells(tables, earlierWidth).isPresent()
                ? earlierWidth
                : widths.get(best);
        TreeSet<Long> bounds =
                cells(tables, width).orElseGet(() -> new TreeSet<>(List.of(Long.MIN_VALUE / width + 1))).stream()
                        .map(cell -> cell * width)
                        .collect(toCollection(TreeSet::new));
        if (bounds.isEmpty()) {
            return new SliceLayout(width, List.of());
        }
        long last = tables.tables()
                .flatMap(TableRange::occupied)
                .mapToLong(range -> range.to() - 1)
                .max()
                .orElseThrow();
        bounds.add(last > Long.MAX_VALUE - width ? Long.MAX_VALUE : (Math.floorDiv(last, width) + 1) * width);
        Stream.concat(retention.bounds(), moreBounds.stream())
                .filter(end -> end > bounds.first() && end < bounds.last())
                .forEach(bounds::add);
        List<Long> ordered = List.copyOf(bounds);
        return new SliceLayout(
                width,
                IntStream.range(1, ordered.size())
                        .mapToObj(index ->
                                slice(tables, retention, new Range(ordered.get(index - 1), ordered.get(index))))
                        .filter(slice -> slice.rows() > 0)
                        .toList());
    }

    /** A day, or less while the fullest slice takes too much of the budget, or more while the slices are too many. */
    private static int best(TableRanges tables, List<Long> widths, boolean instant, long budget) {
        int index = 0;
        while (index < widths.size() - 1
                && (cells(tables, widths.get(index))
                                .filter(cells -> instant || cells.size() <= 100)
                                .isEmpty()
                        || (instant && widths.get(index) < DAY))) {
            index++;
        }
        while (index > 0
                && fullest(tables, widths.get(index)) * SLICES_PER_BUDGET > budget
                && tables.sourceRows(Range.ALL) > budget
                && cells(tables, widths.get(index - 1)).isPresent()) {
            index--;
        }
        return index;
    }

    private static double fullest(TableRanges tables, long width) {
        Map<Long, Double> rows = new HashMap<>();
        tables.sources().forEach(source -> source.addRowsByWidth(width, rows));
        return rows.values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
    }

    /** The cells of this width that hold rows; empty if they are too many. */
    private static Optional<TreeSet<Long>> cells(TableRanges tables, long width) {
        TreeSet<Long> cells = new TreeSet<>();
        for (Range span : tables.tables().flatMap(TableRange::occupied).toList()) {
            for (long cell = Math.floorDiv(span.from(), width); cell <= Math.floorDiv(span.to() - 1, width); cell++) {
                if (cells.add(cell) && cells.size() > MOST_SLICES) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(cells);
    }

    private static Slice slice(TableRanges tables, Retention retention, Range range) {
        Range occupied = tables.tables()
                .flatMap(TableRange::occupied)
                .filter(range::overlaps)
                .map(range::intersection)
                .reduce((one, other) -> new Range(Math.min(one.from(), other.from()), Math.max(one.to(), other.to())))
                .orElse(range);
        long sourceRows = tables.sourceRows(range);
        long targetRows = tables.target().rowsIn(range);
        Set<DifferenceKind> examined = retention.examined(range);
        boolean comparable = !retention.excludes(range)
                && (sourceRows > 0
                        ? targetRows > 0 || examined.contains(DifferenceKind.LACKS)
                        : retention.sourceGap(range).isEmpty());
        return new Slice(range, occupied, examined, comparable, sourceRows, targetRows);
    }
}
