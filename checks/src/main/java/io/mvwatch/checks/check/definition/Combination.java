package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Conversions;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells with which function the results of two inserts combine into the result of both. */
final class Combination {
    static final String SUM = "sum";
    static final String ANY = "any";
    /** The same in every insert, for one group. */
    static final String CONSTANT = "constant";

    private static final Map<String, String> OF_AGGREGATE = Map.ofEntries(
            Map.entry("count", SUM),
            Map.entry("countArray", SUM),
            Map.entry("sumArray", SUM),
            Map.entry("sumWithOverflow", SUM),
            Map.entry("sumKahan", SUM),
            Map.entry("minArray", "min"),
            Map.entry("maxArray", "max"),
            Map.entry("anyLast", ANY),
            Map.entry("anyHeavy", ANY),
            Map.entry("any_value", ANY),
            Map.entry("first_value", ANY),
            Map.entry("last_value", ANY),
            Map.entry("anyRespectNulls", ANY),
            Map.entry("anyLastRespectNulls", ANY),
            Map.entry("any_respect_nulls", ANY),
            Map.entry("anyLast_respect_nulls", ANY),
            Map.entry("groupArray", "groupArrayArray"),
            Map.entry("groupUniqArray", "groupUniqArrayArray"),
            Map.entry("groupArrayLast", "groupArrayLastArray"),
            Map.entry("sumMappedArrays", "sumMap"),
            Map.entry("sumMapWithOverflow", "sumMap"),
            Map.entry("minMappedArrays", "minMap"),
            Map.entry("maxMappedArrays", "maxMap"));
    private static final Set<String> IDEMPOTENT = Set.of("min", "max", ANY);
    private static final Set<String> FILLS_NULL = Set.of("ifnull", "coalesce", "assumenotnull");

    private final ViewContext context;

    Combination(ViewContext context) {
        this.context = context;
    }

    /** The combining function for an aggregate's name; its own base name where no other is known. */
    static String ofFunction(String name) {
        String base = AggregateName.base(name);
        return OF_AGGREGATE.getOrDefault(base, base);
    }

    /** Empty where the aggregates are mixed in a way that no function undoes, as in a ratio. */
    Optional<String> of(Expression value) {
        Expression bare = Conversions.strip(value);
        if (context.aggregatesIn(bare).isEmpty() || !(bare instanceof Expression.Call call)) {
            return Optional.of(CONSTANT);
        }
        if (context.lineage().schema().isAggregate(call.name())) {
            String function = ofFunction(call.name());
            return Optional.of(IDEMPOTENT.contains(function) && readsOnlyKeys(call) ? CONSTANT : function);
        }
        List<String> parts = call.arguments().stream()
                .map(argument -> of(argument).orElse(""))
                .toList();
        Set<String> varying =
                parts.stream().filter(part -> !part.equals(CONSTANT)).collect(Collectors.toSet());
        if (varying.size() != 1) {
            return varying.isEmpty() ? Optional.of(CONSTANT) : Optional.empty();
        }
        String inner = varying.iterator().next();
        boolean kept = switch (inner) {
            case SUM -> isLinear(call, parts);
            case ANY -> true;
            case "max" -> call.name().equals("greatest") || keepsOrder(call, parts);
            case "min" -> call.name().equals("least") || keepsOrder(call, parts);
            case "sumMap", "minMap", "maxMap" -> call.name().equals("tupleElement");
            case "groupUniqArrayArray", "groupArrayArray" -> call.name().equals("arraySort");
            default -> false;
        };
        return kept ? Optional.of(inner) : Optional.empty();
    }

    private boolean readsOnlyKeys(Expression.Call aggregate) {
        return !aggregate.arguments().isEmpty()
                && aggregate.arguments().stream()
                        .allMatch(argument -> argument instanceof Literal
                                || (!new SourceExpression(argument).isLookedUp()
                                        && context.analysis().groupKeys().contains(new SourceExpression(argument))));
    }

    private static boolean isLinear(Expression.Call call, List<String> parts) {
        return switch (call.name()) {
            case "plus", "minus", "negate" -> !parts.contains(CONSTANT);
            case "multiply" -> parts.contains(CONSTANT);
            case "divide" -> parts.equals(List.of(SUM, CONSTANT));
            default -> FILLS_NULL.contains(call.name().toLowerCase(Locale.ROOT));
        };
    }

    private static boolean keepsOrder(Expression.Call call, List<String> parts) {
        List<Expression> arguments = new ArrayList<>();
        parts.forEach(part -> arguments.add(part.equals(CONSTANT) ? Literal.of(1) : Expression.Identifier.of("value")));
        return call.name().equals("round")
                || FILLS_NULL.contains(call.name().toLowerCase(Locale.ROOT))
                || TimeSteps.orderedBy(call.withArguments(arguments)).isPresent();
    }
}
