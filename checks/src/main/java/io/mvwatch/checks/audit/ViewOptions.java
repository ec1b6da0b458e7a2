package io.mvwatch.checks.audit;

import io.mvwatch.checks.finding.FindingCode;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a user may set for one view. Of views that share a target, the latest start and the widest tolerance hold.
 *
 * @param since nothing before this is compared
 * @param tolerance the relative error allowed to floats
 * @param ignored findings of these codes are dropped
 * @param trustsSource whether a repair may remove or overwrite rows of its target
 */
public record ViewOptions(@Nullable Instant since, double tolerance, Set<FindingCode> ignored, boolean trustsSource) {
    public static final double DEFAULT_TOLERANCE = 1e-9;
    public static final ViewOptions DEFAULT = new ViewOptions(null, DEFAULT_TOLERANCE, Set.of(), false);
}
