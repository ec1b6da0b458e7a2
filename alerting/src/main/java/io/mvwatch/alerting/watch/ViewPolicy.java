package io.mvwatch.alerting.watch;

import io.mvwatch.alerting.difference.Acceptance;
import io.mvwatch.checks.finding.FindingCode;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the configuration says of one view. */
public record ViewPolicy(Map<String, String> labels, Set<FindingCode> ignored, List<Acceptance> accepted) {
    public static final ViewPolicy NONE = new ViewPolicy(Map.of(), Set.of(), List.of());
}
