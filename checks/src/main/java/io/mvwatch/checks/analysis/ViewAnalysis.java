package io.mvwatch.checks.analysis;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The meaning of a view's query. Of a UNION it describes the first branch, which is the one that inserts trigger.
 *
 * @param groupKeys the keys of the aggregation that makes the result's rows
 * @param filters the conditions on source rows, at every level of the query
 */
public record ViewAnalysis(
        List<Output> outputs, List<SourceExpression> groupKeys, List<SourceExpression> filters, Set<Feature> features) {
    public enum Feature {
        /** The result has one row for each group. */
        GROUPED,
        DISTINCT,
        /** A result row may depend on source rows of other keys: LIMIT, a window, a self-join. */
        CROSSES_KEYS,
        UNION,
        /** ARRAY JOIN or arrayJoin makes several rows of one source row. */
        UNNESTS,
        /** Another table decides which rows pass: an inner join, IN, or a filter on a looked-up value. */
        FILTERED_BY_LOOKUP
    }

    public static ViewAnalysis of(Query query, NameResolver names) {
        return new ViewAnalyzer(names, query).read();
    }

    /** The shape of a query of which only the names of the outputs are known. */
    public static ViewAnalysis opaque(List<String> outputNames) {
        List<Output> outputs = outputNames.stream()
                .map(name -> new Output(
                        name,
                        new SourceExpression(SourceExpression.derivedFrom(Literal.of(name))),
                        List.of(),
                        Identifier.of(name)))
                .toList();
        return new ViewAnalysis(outputs, List.of(), List.of(), Set.of(Feature.CROSSES_KEYS));
    }

    /** The columns of the source that the result depends on. */
    public Set<String> sourceColumns() {
        return Stream.of(outputs.stream().map(Output::value), groupKeys.stream(), filters.stream())
                .flatMap(values -> values)
                .flatMap(value -> value.sourceColumns().stream())
                .collect(toSet());
    }

    public boolean hasAggregates() {
        return outputs.stream().anyMatch(Output::isAggregated);
    }

    /** Whether each source row gives result rows of its own. */
    public boolean isRowWise() {
        return !has(Feature.GROUPED) && !has(Feature.DISTINCT);
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    public Optional<Output> output(String name) {
        return outputs.stream().filter(output -> output.name().equals(name)).findFirst();
    }
}
