package io.mvwatch.checks.finding;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a view's data was compared.
 *
 * @param reason why the view counts as not verified; absent if it was verified
 * @param coverage the share of comparable source rows that were compared, 0 to 1
 * @param sourceRows how many source rows were compared
 * @param verifiedAt when data was last compared or found unchanged
 */
public record Verification(
        Method method,
        @Nullable String reason,
        double coverage,
        long sourceRows,
        @Nullable Instant verifiedAt,
        List<Slice> slices,
        List<Omission> leftOut) {

    public static Verification none(String reason) {
        return new Verification(Method.NONE, reason, 0, 0, null, List.of(), List.of());
    }

    /** The same knowledge, which no longer counts as a verification. */
    public Verification withReason(String why) {
        return new Verification(method, why, coverage, sourceRows, verifiedAt, slices, leftOut);
    }
}
