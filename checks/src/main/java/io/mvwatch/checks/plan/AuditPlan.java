package io.mvwatch.checks.plan;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.shape.Output;
import io.mvwatch.checks.shape.QueryShape;
import io.mvwatch.checks.shape.Traced;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

    /** Whether the only feed groups by nothing but compared keys, taken as they are. */
    public boolean expectsOneRowPerKey() {
        QueryShape shape = feeds.get(0).shape();
        List<Traced> compared = comparison.keys().stream()
                .flatMap(key -> key.expected().get(0) instanceof Identifier name
                        ? shape.output(name.name()).stream()
                        : Stream.empty())
                .map(Output::value)
                .toList();
        return feeds.size() == 1
                && shape.has(QueryShape.Feature.GROUPED)
                && Set.of(QueryShape.Feature.GROUPED, QueryShape.Feature.UNNESTS)
                        .containsAll(shape.features())
                && shape.hasAggregates()
                && shape.groupKeys().stream().allMatch(key -> key.isPerSourceRow() && compared.contains(key));
    }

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
