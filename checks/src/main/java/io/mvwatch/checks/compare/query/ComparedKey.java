package io.mvwatch.checks.compare.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key with expected beside actual, as text.
 *
 * @param slice where the range that holds it starts
 * @param kind absent if the key agrees
 * @param valueHash a hash of the values on both sides, blind to the noise of adding floats
 * @param expectedValue a figure that only grows as rows arrive; {@code actualValue} is the target's
 * @param expected empty if the source gives no such key; {@code actual} likewise
 * @param mismatch the figures of this key alone
 */
public record ComparedKey(
        long slice,
        @Nullable DifferenceKind kind,
        long identity,
        long valueHash,
        double expectedValue,
        double actualValue,
        List<String> key,
        List<String> expected,
        List<String> actual,
        Mismatch mismatch) {}
