package io.mvwatch.checks.compare.query;

import java.util.List;

/**
 * One key with expected beside actual, as text.
 *
 * @param reading a hash of the key and of the values on both sides, blind to the noise of adding floats
 * @param expectedValue a figure that only grows as rows arrive; {@code actualValue} is the target's
 * @param expected empty if the source gives no such key; {@code actual} likewise
 * @param mismatch the figures of this key alone
 */
public record ComparedKey(
        long slice,
        long identity,
        long reading,
        double expectedValue,
        double actualValue,
        List<String> key,
        List<String> expected,
        List<String> actual,
        Mismatch mismatch) {
    /** Whether an earlier look at this key proves that the difference is no insert on its way. */
    public boolean isConfirmedBy(ComparedKey earlier) {
        return reading == earlier.reading
                || (mismatch.lacking() > 0
                        && actualValue < Math.min(earlier.expectedValue, expectedValue)
                        && earlier.actualValue <= actualValue)
                || (mismatch.exceeding() > 0
                        && earlier.actualValue > expectedValue
                        && earlier.expectedValue <= expectedValue);
    }
}
