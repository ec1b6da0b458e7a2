package io.mvwatch.alerting.watch;

import io.mvwatch.checks.finding.FindingCode;
import java.util.Map;
import java.util.Set;

/** What the configuration says of one view. */
public record ViewPolicy(Map<String, String> labels, Set<FindingCode> ignored) {
    public static final ViewPolicy NONE = new ViewPolicy(Map.of(), Set.of());
}
