package io.mvwatch.checks.finding;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which ranges and columns of a target were compared, and how.
 *
 * @param detailed the share of comparable source rows that were compared key by key, 0 to 1
 * @param totalled the share whose totals were compared, which includes those compared key by key
 * @param sourceRows how many source rows were compared key by key
 * @param verifiedAt when data was last compared or found unchanged
 */
public record Coverage(
        Method method,
        double detailed,
        double totalled,
        long sourceRows,
        @Nullable Instant verifiedAt,
        List<SliceReport> slices,
        List<Omission> leftOut) {
    public static final Coverage NONE = new Coverage(Method.NONE, 0, 0, 0, null, List.of(), List.of());

    /** With the comparison of a table further up, which takes the place of this one in the ranges that it covers. */
    public Coverage plus(Coverage higher) {
        if (method == Method.NONE) {
            return higher;
        }
        double own = comparableRows();
        double weight = own / Math.max(1, own + higher.comparableRows());
        Stream<SliceReport> kept = slices.stream()
                .filter(slice -> slice.state() == SliceReport.State.DIFFERS
                        || higher.slices.stream()
                                .noneMatch(other -> other.range() == null
                                        || slice.range() == null
                                        || other.range().overlaps(slice.range())));
        return new Coverage(
                method == higher.method ? method : Method.SERVER,
                detailed == higher.detailed ? detailed : weight * detailed + (1 - weight) * higher.detailed,
                totalled == higher.totalled ? totalled : weight * totalled + (1 - weight) * higher.totalled,
                sourceRows + higher.sourceRows,
                verifiedAt,
                Stream.concat(higher.slices.stream(), kept).toList(),
                Stream.concat(
                                leftOut.stream().filter(omission -> omission.kind() != Omission.Kind.RANGE),
                                higher.leftOut.stream())
                        .distinct()
                        .toList());
    }

    private double comparableRows() {
        return slices.stream()
                .filter(slice -> slice.state() != SliceReport.State.CANNOT_CHECK)
                .mapToLong(SliceReport::sourceRows)
                .sum();
    }

    public Coverage withLeftOut(List<Omission> more) {
        return new Coverage(
                method,
                detailed,
                totalled,
                sourceRows,
                verifiedAt,
                slices,
                Stream.concat(leftOut.stream(), more.stream()).distinct().toList());
    }
}
