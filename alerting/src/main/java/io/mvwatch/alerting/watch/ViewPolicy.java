package io.mvwatch.alerting.watch;

import io.mvwatch.alerting.difference.Acceptance;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.TimeRange;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the configuration says of one view. Nothing before {@code since} is compared. */
public record ViewPolicy(
        Map<String, String> labels,
        Set<FindingCode> ignored,
        List<Acceptance> accepted,
        @Nullable Instant since) {
    public static final ViewPolicy NONE = new ViewPolicy(Map.of(), Set.of(), List.of(), null);

    boolean ignores(TrackedFinding tracked) {
        List<TimeRange> ranges = tracked.differing().ranges();
        return ignored.contains(tracked.finding().code())
                || (since != null
                        && !ranges.isEmpty()
                        && ranges.stream().noneMatch(range -> range.to().isAfter(since)));
    }
}
