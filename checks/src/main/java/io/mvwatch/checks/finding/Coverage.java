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
