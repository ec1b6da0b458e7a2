package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.compare.parts.PartitionVersion;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Range;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * What is remembered of a slice whose totals were compared.
 *
 * @param differences the kinds of difference that the totals point to
 * @param expectedRows the totals, where they count rows; {@code actualRows} is the target's
 */
public record TotalledSlice(
        Range range,
        Set<DifferenceKind> differences,
        long expectedRows,
        long actualRows,
        List<PartitionVersion> versions,
        Instant checkedAt) {}
