package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A value that both sides can produce in one type.
 *
 * @param type the type in which it is compared, which can hold what the views write
 * @param storedType the target's own type
 * @param expected for each feed, its expression over the view's outputs
 * @param actual its expression over the target's columns
 */
public record PlannedColumn(
        String name, DataType type, DataType storedType, List<Expression> expected, Expression actual) {
    /** Whether the target's type cannot hold every value that the views may write. */
    public boolean isNarrowed() {
        return !type.plain().equals(storedType.plain());
    }

    /** The expression that gives this value for one row of a feed's source, if there is one. */
    public Optional<Expression> onSource(List<ViewInput> inputs, int input) {
        ViewAnalysis analysis = inputs.get(input).analysis();
        if (analysis.has(ViewAnalysis.Feature.CROSSES_KEYS) || analysis.has(ViewAnalysis.Feature.UNION)) {
            return Optional.empty();
        }
        Map<String, Expression> values = new HashMap<>();
        for (String outputName : Expressions.freeNames(expected.get(input))) {
            Output output = analysis.output(outputName).orElse(null);
            if (output == null || output.isAggregated() || !output.value().isPerSourceRow()) {
                return Optional.empty();
            }
            values.put(outputName, output.value().expression());
        }
        return Optional.of(Expressions.substitute(expected.get(input), values));
    }
}
