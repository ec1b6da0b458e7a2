package io.mvwatch.checks.check.system;

import io.mvwatch.checks.check.kafka.QueueHistory;
import io.mvwatch.checks.check.refresh.RefreshHistory;
import java.util.Map;

/** What the cheap checks of one node carry from round to round. It can be stored as JSON, and holds no row values. */
public record SystemCheckState(
        Map<String, QueueHistory> queues, Map<String, RefreshHistory> refreshes, Map<String, GrowthHistory> growth) {
    public static final SystemCheckState NONE = new SystemCheckState(Map.of(), Map.of(), Map.of());
}
