package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Optional;

/** Binds one call, and puts ClickHouse's default rules for NULL and LowCardinality around it. */
final class Binding {
    private final Declaration declaration;
    private final List<Argument> arguments;
    private final List<Argument.Value> values;

    Binding(Declaration declaration, List<Argument> arguments) {
        this.declaration = declaration;
        this.arguments = arguments;
        this.values = arguments.stream()
                .filter(Argument.Value.class::isInstance)
                .map(Argument.Value.class::cast)
                .toList();
    }

    Bound bind(FunctionRegistry registry, Environment environment) {
        Call call = new Call(
                declaration.name(),
                arguments,
                arguments.stream().map(this::visibleType).toList(),
                registry,
                environment);
        if (hasLambda() && !declaration.has(Trait.HIGHER_ORDER)) {
            throw call.refuse("does not take a lambda");
        }
        if (!declaration.has(Trait.TAKES_OBJECTS) && hasObjects()) {
            Optional<Bound> adapted = new ObjectArguments(call, arguments).adapt();
            if (adapted.isPresent()) {
                return adapted.get();
            }
        }
        boolean skipsNulls = !declaration.has(Trait.SEES_NULLS);
        if (skipsNulls && values.stream().anyMatch(value -> value.type().equals(Types.NULL))) {
            return Bound.constant(Types.NULL, Columns.defaults(Types.NULL, 1));
        }
        if (skipsNulls && values.stream().anyMatch(value -> value.type() == Types.NOTHING)) {
            return new Bound(Types.NOTHING, given -> Columns.defaults(Types.NOTHING, given.rows()));
        }
        Bound bound = declaration.binder().bind(call);
        if (skipsNulls && values.stream().anyMatch(value -> value.type().isNullable())) {
            bound = new Bound(bound.type().nullable(), new NullSkippingKernel(bound, call.types()));
        }
        DataType type = keepsLowCardinality(bound.type()) ? new LowCardinalityType(bound.type()) : bound.type();
        if (bound.constant() != null) {
            return Bound.constant(type, bound.constant());
        }
        boolean pure =
                !hasLambda() && !declaration.has(Trait.NON_DETERMINISTIC) && !declaration.has(Trait.NEVER_CONSTANT);
        return new Bound(
                type, pure && !declaration.has(Trait.LAZY) ? new EncodedKernel(bound.kernel(), type) : bound.kernel());
    }

    private boolean hasObjects() {
        return values.stream().anyMatch(value -> Types.hasObjects(value.type()));
    }

    private boolean hasLambda() {
        return values.size() < arguments.size();
    }

    private DataType visibleType(Argument argument) {
        if (!(argument instanceof Argument.Value value)) {
            return Types.NOTHING;
        }
        DataType type = declaration.has(Trait.SEES_LOW_CARDINALITY)
                ? value.type()
                : value.type().plain();
        return type.isNullable() && !declaration.has(Trait.SEES_NULLS) ? type.unwrapped() : type;
    }

    /** The result is LowCardinality if the function can run on the dictionary of its only column. */
    private boolean keepsLowCardinality(DataType result) {
        List<Argument.Value> columns =
                values.stream().filter(value -> value.constant() == null).toList();
        return !declaration.has(Trait.SEES_LOW_CARDINALITY)
                && !declaration.has(Trait.DROPS_LOW_CARDINALITY)
                && !hasLambda()
                && LowCardinalityType.canHold(result)
                && columns.size() <= 1
                && values.stream().anyMatch(Binding::isLowCardinality)
                && columns.stream().allMatch(Binding::isLowCardinality);
    }

    private static boolean isLowCardinality(Argument.Value value) {
        DataType type = value.type() instanceof SimpleAggregateFunctionType simple ? simple.inner() : value.type();
        return type instanceof LowCardinalityType;
    }
}
