package io.mvwatch.checks.compare.plan;

import static io.mvwatch.checks.sql.SqlTemplate.expression;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.TtlRule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out when the TTL of a target first removes anything that a view wrote for a key. */
final class RowExpiry {
    private static final double NEVER = 1e18;

    private RowExpiry() {}

    /** By input, a further output with that time in seconds; empty unless it can be told for all inputs and rules. */
    static Map<Integer, Expression> of(TableInfo target, List<ViewInput> inputs, @Nullable TimeKey timeKey) {
        List<TtlRule> rules = target.expiries().stream()
                .filter(rule -> rule.action() instanceof TtlRule.Delete)
                .toList();
        Set<String> keyColumns =
                timeKey == null ? Set.of() : Expressions.freeNames(timeKey.key().actual());
        // A TTL on the time key alone ends a range of history, which then need not be read at all.
        if (rules.stream()
                .allMatch(
                        rule -> rule.where() == null && keyColumns.containsAll(Expressions.freeNames(rule.expiry())))) {
            return Map.of();
        }
        Map<Integer, Expression> byInput = new HashMap<>();
        for (ViewInput input : inputs) {
            List<Expression> times = rules.stream()
                    .flatMap(rule -> earliest(target, rule, input).stream())
                    .toList();
            if (times.size() < rules.size()) {
                return Map.of();
            }
            byInput.put(byInput.size(), times.size() == 1 ? times.get(0) : expression("least(_1)", times));
        }
        return byInput;
    }

    private static Optional<Expression> earliest(TableInfo target, TtlRule rule, ViewInput input) {
        Expression seconds = expression("toFloat64(toDateTime64(_1, 0))", rule.expiry());
        Expression where = rule.where();
        Expression overOutputs = WrittenValues.overOutputs(
                target,
                where != null && input.analysis().isRowWise()
                        ? expression("if(_1, _2, _3)", where, seconds, NEVER)
                        : seconds,
                input);
        Map<String, Expression> values = new HashMap<>();
        for (String name : Expressions.freeNames(overOutputs)) {
            Output output = input.analysis().output(name).orElse(null);
            if (output == null
                    || output.value().isVolatile()
                    || (output.value().isLookedUp() && !joinsOnlyItsSource(input))
                    || !Expressions.find(output.local(), Call.class).stream()
                            .noneMatch(call -> call.name().equals("arrayJoin"))) {
                return Optional.empty();
            }
            // Each insert writes a row of its own for the key, and the oldest of them expires first.
            Optional<Expression> value = !output.isAggregated()
                            || input.analysis().isRowWise()
                    ? Optional.of(output.local())
                    : output.localAggregate()
                            .filter(call -> AggregateName.base(call.name()).matches("min|max|any(Last)?|arg(Min|Max)")
                                    && !AggregateName.mergesStates(call.name())
                                    && !AggregateName.isConditional(call.name()))
                            .map(call -> expression("min(_1)", call.arguments().get(0)));
            if (value.isEmpty()) {
                return Optional.empty();
            }
            values.put(name, value.get());
        }
        return Optional.of(Expressions.substitute(overOutputs, values))
                .filter(time -> !new SourceExpression(time).isVolatile() && input.acceptsOutput(time));
    }

    /** A time that comes from another table may have been another when the row was written. */
    private static boolean joinsOnlyItsSource(ViewInput input) {
        List<Relation.Table> tables = Queries.tables(input.query());
        return tables.size() > 1
                && tables.stream()
                        .allMatch(table -> table.name().equals(input.source().name()));
    }
}
