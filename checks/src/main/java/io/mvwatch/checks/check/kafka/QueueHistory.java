package io.mvwatch.checks.check.kafka;

import java.util.List;
import java.util.Map;

/**
 * What is remembered of a Kafka table that has had a consuming view. Times are seconds since 1970, and 0 where there is none.
 *
 * @param views the views that last consumed it
 * @param wellAt when it was last seen without a symptom
 * @param unwellSince since when every round has seen one
 * @param rebalances the count of revocations when the present run of rebalances without a commit began
 * @param lag the whole lag at the start of the present stall period
 * @param backlogs by {@code topic/partition}
 */
public record QueueHistory(
        List<String> views, long wellAt, long unwellSince, Mark rebalances, Mark lag, Map<String, Backlog> backlogs) {
    static final QueueHistory NONE = new QueueHistory(List.of(), 0, 0, new Mark(0, 0), new Mark(0, 0), Map.of());

    QueueHistory seen(List<String> consumingViews, boolean well, long now) {
        return new QueueHistory(
                consumingViews,
                well ? now : wellAt,
                well ? 0 : unwellSince == 0 ? now : unwellSince,
                rebalances,
                lag,
                backlogs);
    }

    QueueHistory withoutSpell() {
        return new QueueHistory(views, wellAt, 0, rebalances, lag, backlogs);
    }

    /** A count at a time. */
    public record Mark(long time, long count) {}

    /** {@code growingSince} is when the partition was first seen to have grown while the offset stood still. */
    public record Backlog(long offset, long end, long growingSince) {}
}
