package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Relation;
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
 * @param inputs the views whose rows can be computed again
 * @param unknownWriters the target's other views, each with the reason why its rows cannot
 * @param readFinal whether the target is read with FINAL
 * @param timeKey the key along which history is sliced, if there is one
 * @param expiries by input, when the target's TTL first removes something of a key; empty where ranges tell that
 * @param unverifiable why even agreement would not show the target to be right
 */
public record AuditPlan(
        TableInfo target,
        List<ViewInput> inputs,
        Map<TableName, Assurance.Inconclusive> unknownWriters,
        Comparison comparison,
        boolean readFinal,
        @Nullable TimeKey timeKey,
        Map<Integer, Expression> expiries,
        @Nullable String unverifiable,
        List<Omission> leftOut) {
    /** The numbers of the inputs that give a view's rows. */
    public List<Integer> inputsOf(MaterializedView view) {
        return IntStream.range(0, inputs.size())
                .filter(index -> inputs.get(index).standsFor(view))
                .boxed()
                .toList();
    }

    /** The target as it is read. */
    public Relation storedRows() {
        return Relation.Table.of(target.name()).withFinal(readFinal);
    }

    /** The same comparison with a table that holds rows like the target's. */
    public AuditPlan withTarget(TableName table) {
        return new AuditPlan(
                target.readAs(table),
                inputs,
                unknownWriters,
                comparison,
                readFinal,
                timeKey,
                expiries,
                unverifiable,
                leftOut);
    }

    public AuditPlan withComparison(Comparison other) {
        return new AuditPlan(
                target, inputs, unknownWriters, other, readFinal, timeKey, expiries, unverifiable, leftOut);
    }

    /** Whether the only feed groups by nothing but compared keys, taken as they are. */
    public boolean expectsOneRowPerKey() {
        ViewAnalysis analysis = inputs.get(0).analysis();
        List<SourceExpression> compared = comparison.keys().stream()
                .flatMap(key -> key.expected().get(0) instanceof Identifier name
                        ? analysis.output(name.name()).stream()
                        : Stream.empty())
                .map(Output::value)
                .toList();
        return inputs.size() == 1
                && analysis.has(ViewAnalysis.Feature.GROUPED)
                && Set.of(ViewAnalysis.Feature.GROUPED, ViewAnalysis.Feature.UNNESTS)
                        .containsAll(analysis.features())
                && analysis.hasAggregates()
                && analysis.groupKeys().stream().allMatch(key -> key.isPerSourceRow() && compared.contains(key));
    }

    public AuditPlan withoutTimeKey() {
        return new AuditPlan(
                target, inputs, unknownWriters, comparison, readFinal, null, expiries, unverifiable, leftOut);
    }

    /** The axis as an expression over the source of a feed. */
    public Optional<Expression> timeKeyOnSource(int input) {
        return timeKey == null ? Optional.empty() : timeKey.key().onSource(inputs, input);
    }

    /** The keys that can be computed on every source, so that a hash of them can narrow a slice. */
    public List<PlannedColumn> sourceKeys() {
        return comparison.keys().stream()
                .filter(key -> IntStream.range(0, inputs.size())
                        .allMatch(input -> key.onSource(inputs, input).isPresent()))
                .toList();
    }
}
