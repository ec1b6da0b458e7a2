package io.mvwatch.checks.signs;

import io.mvwatch.checks.activity.GrowthHistory;
import io.mvwatch.checks.kafka.QueueHistory;
import io.mvwatch.checks.refresh.RefreshHistory;
import java.util.Map;

/** What the cheap checks of one node carry from round to round. It can be stored as JSON, and holds no row values. */
public record SignsMemory(
        Map<String, QueueHistory> queues, Map<String, RefreshHistory> refreshes, Map<String, GrowthHistory> growth) {
    public static final SignsMemory NONE = new SignsMemory(Map.of(), Map.of(), Map.of());
}
