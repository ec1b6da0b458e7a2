package io.mvwatch.migrations.rows;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Works out values that meet conditions. One that it does not understand is left to chance. */
final class Conditions {
    /** Stands for NULL among the values. */
    static final String NULL = "\\N";

    private static final Map<String, String> MIRRORED = Map.of(
            "less", "greater", "greater", "less", "lessOrEquals", "greaterOrEquals", "greaterOrEquals", "lessOrEquals");
    private static final Map<String, String> NEGATED = Map.of(
            "notEquals",
            "equals",
            "notIn",
            "in",
            "notLike",
            "like",
            "isNotNull",
            "isNull",
            "notEmpty",
            "empty",
            "less",
            "greaterOrEquals",
            "greater",
            "lessOrEquals");

    private final Slots slots;
    private final int variant;
    private final Map<Slot, String> values = new HashMap<>();

    /** Where several values would do, as after IN or OR, {@code variant} chooses among them. */
    private Conditions(Slots slots, int variant) {
        this.slots = slots;
        this.variant = variant;
    }

    static Map<Slot, String> solve(List<Expression> conditions, Slots slots, int variant) {
        Conditions solver = new Conditions(slots, variant);
        conditions.forEach(solver::meet);
        return solver.values;
    }

    private void meet(Expression condition) {
        Expression bare = Expressions.unaliased(condition);
        if (!(bare instanceof Call call)
                || call.arguments().isEmpty()
                || call.name().equals("JSONExtractBool")) {
            set(bare, "1");
            return;
        }
        Expression first = call.arguments().get(0);
        switch (call.name()) {
            case "and" -> call.arguments().forEach(this::meet);
            case "or" -> meet(pick(call.arguments()));
            case "not" -> fail(first);
            case "isNull" -> set(first, NULL);
            case "empty" -> set(first, "");
            default -> {
                if (call.arguments().size() == 2) {
                    Expression second = call.arguments().get(1);
                    constant(second).ifPresent(value -> compare(call.name(), first, value));
                    constant(first)
                            .ifPresent(value -> compare(
                                    call.name().equals("has") ? "in" : MIRRORED.getOrDefault(call.name(), call.name()),
                                    second,
                                    value));
                }
            }
        }
    }

    private void fail(Expression condition) {
        if (condition instanceof Call call && NEGATED.containsKey(call.name())) {
            meet(call.withName(NEGATED.get(call.name())));
        } else if (condition instanceof Identifier) {
            set(condition, "0");
        }
    }

    private void compare(String relation, Expression value, String constant) {
        if (Expressions.unaliased(value) instanceof Call call
                && call.name().matches("length|lengthUTF8|modulo")
                && constant.matches("\\d{1,4}")) {
            measure(relation, call, Integer.parseInt(constant));
            return;
        }
        switch (relation) {
            case "has", "hasAny", "hasAll" -> slots.of(value).ifPresent(slot -> values.put(slot.element(), constant));
            case "equals", "in", "globalIn", "hasToken", "position", "positionCaseInsensitive", "multiSearchAny" ->
                set(value, constant);
            case "startsWith" -> set(value, constant + "a");
            case "endsWith" -> set(value, "a" + constant);
            case "like", "ilike" ->
                set(value, constant.replaceAll("(?<!\\\\)%", "").replaceAll("\\\\(.)", "$1"));
            case "match" ->
                set(
                        value,
                        constant.replaceAll("\\\\d[+*]?", "1")
                                .replaceAll("\\\\w[+*]?|(?<!\\\\)\\.[+*]", "a")
                                .replaceAll("\\|[^)]*|[\\^$()\\\\]", ""));
            case "greater", "greaterOrEquals", "less", "lessOrEquals" -> bound(relation, value, constant);
            default -> {}
        }
    }

    /** A condition on a length, or on the remainder of a division. */
    private void measure(String relation, Call call, int bound) {
        int wanted = relation.matches("greater|notEquals")
                ? bound + 1
                : relation.equals("less") ? Math.max(0, bound - 1) : bound;
        Expression measured = call.arguments().get(0);
        if (call.name().equals("modulo")) {
            set(measured, String.valueOf(wanted));
        } else if (wanted == 0
                || slots.of(measured)
                        .filter(slot ->
                                slot.path().isEmpty() && slots.columnType(slot).isString() && !values.containsKey(slot))
                        .isPresent()) {
            set(measured, "a".repeat(wanted));
        }
    }

    private void bound(String relation, Expression value, String constant) {
        if (value instanceof Call call && call.name().matches("position\\w*") && relation.startsWith("greater")) {
            meet(call);
        } else if (constant.matches("-?[\\d.]+")
                && slots.of(value).filter(slot -> !isTime(slot)).isPresent()) {
            BigDecimal limit = new BigDecimal(constant);
            BigDecimal step = BigDecimal.valueOf(relation.endsWith("Equals") ? 0 : relation.equals("less") ? -1 : 1);
            // Of two bounds, the lower one gives the value.
            if (relation.startsWith("greater")
                    || !values.containsKey(slots.of(value).orElseThrow())) {
                set(value, limit.add(step).stripTrailingZeros().toPlainString());
            }
        }
    }

    /** Times are left alone: they must lie before or after the migration, as the batch does. */
    private void set(Expression value, String text) {
        if (value instanceof Call call
                && call.arguments().size() == 2
                && text.equals("1")
                && slots.of(call).isEmpty()) {
            meet(call);
        } else {
            slots.of(value).filter(slot -> !isTime(slot)).ifPresent(slot -> values.put(slot, text));
        }
    }

    private boolean isTime(Slot slot) {
        return slots.columnType(slot).isDate() || slots.columnType(slot).isDateTime();
    }

    private Optional<String> constant(Expression expression) {
        Expression bare = Expressions.unaliased(expression);
        if (bare instanceof Literal.Text text) {
            return Optional.of(text.value());
        } else if (bare instanceof Literal.Bool flag) {
            return Optional.of(flag.value() ? "1" : "0");
        } else if (bare instanceof Literal.Whole whole) {
            return Optional.of(whole.value().toString());
        } else if (bare instanceof Literal.Real real && Double.isFinite(real.value())) {
            return Optional.of(BigDecimal.valueOf(real.value()).toPlainString());
        } else if (bare instanceof Call call
                && !call.arguments().isEmpty()
                && call.name().matches("tuple|array|CAST|to(U?Int|Float|Decimal|UUID|IPv)\\w*")) {
            return constant(
                    call.name().matches("tuple|array")
                            ? pick(call.arguments())
                            : call.arguments().get(0));
        }
        return Optional.empty();
    }

    private Expression pick(List<Expression> choices) {
        return choices.get(variant % choices.size());
    }
}
