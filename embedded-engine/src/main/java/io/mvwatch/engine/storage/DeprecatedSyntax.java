package io.mvwatch.engine.storage;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.OrderItem;
import io.mvwatch.engine.sql.Setting;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The old form {@code MergeTree(date, [sample,] key, granularity, …)}, which has monthly partitions. */
public final class DeprecatedSyntax {
    static final String SETTING = "allow_deprecated_syntax_for_merge_tree";

    private DeprecatedSyntax() {}

    /** The clause in today's form. ClickHouse refuses the old one unless a setting allows it. */
    public static EngineClause modernized(EngineClause clause, boolean allowed) {
        List<Expression> arguments = clause.baseArguments();
        boolean hasClauses = clause.orderBy() != null
                || clause.primaryKey() != null
                || clause.partitionBy() != null
                || !clause.settings().isEmpty();
        int granularity = IntStream.of(2, 3)
                .filter(index -> index < arguments.size() && arguments.get(index) instanceof Literal.Whole)
                .findFirst()
                .orElse(-1);
        if (hasClauses || granularity < 0 || !clause.name().endsWith("MergeTree")) {
            return clause;
        } else if (!allowed) {
            throw new ExecutionException(
                    "Keys as arguments of " + clause.name() + " are deprecated: use ORDER BY, or set " + SETTING);
        }
        return new EngineClause(
                clause.name(),
                Stream.concat(
                                clause.arguments().stream()
                                        .limit(clause.arguments().size() - arguments.size()),
                                arguments.stream().skip(granularity + 1L))
                        .toList(),
                Expression.Call.of("toYYYYMM", arguments.get(0)),
                null,
                Expressions.tupleElements(arguments.get(granularity - 1)).stream()
                        .map(OrderItem::ascending)
                        .toList(),
                granularity == 3 ? arguments.get(1) : null,
                clause.ttl(),
                List.of(new Setting(SETTING, Literal.of(1))));
    }
}
