package io.mvwatch.checks.plan;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is compared for one target.
 *
 * @param feeds the views whose rows can be computed again
 * @param unknownWriters the target's other views, each with the reason why its rows cannot
 * @param readFinal whether the target is read with FINAL
 * @param axis the key along which history is sliced, if there is one
 */
public record AuditPlan(
        TableInfo target,
        List<Feed> feeds,
        Map<TableName, String> unknownWriters,
        Comparison comparison,
        boolean readFinal,
        @Nullable Axis axis,
        List<Omission> leftOut) {

    public AuditPlan withoutAxis() {
        return new AuditPlan(target, feeds, unknownWriters, comparison, readFinal, null, leftOut);
    }

    /** The axis as an expression over the source of a feed. */
    public Optional<Expression> axisOnSource(int feed) {
        return axis == null ? Optional.empty() : axis.key().onSource(feeds, feed);
    }

    /** The keys that can be computed on every source, so that a hash of them can narrow a slice. */
    public List<PlannedColumn> sourceKeys() {
        return comparison.keys().stream()
                .filter(key -> IntStream.range(0, feeds.size())
                        .allMatch(feed -> key.onSource(feeds, feed).isPresent()))
                .toList();
    }
}
