package io.mvwatch.engine.aggregate;

import io.mvwatch.engine.aggregate.combinator.DistinctRows;
import io.mvwatch.engine.aggregate.combinator.KeyCombinators;
import io.mvwatch.engine.aggregate.combinator.Presence;
import io.mvwatch.engine.aggregate.combinator.RowCombinators;
import io.mvwatch.engine.aggregate.combinator.StateCombinators;
import io.mvwatch.engine.aggregate.pick.Picking;
import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Set;

/** Binds a name from its outermost combinator inwards, with ClickHouse's handling of NULL at each step. */
record Composition(AggregateName name, List<String> parameters, List<DataType> arguments) {
    private static final Set<String> WITHOUT_FLAG = Set.of("count", "sumCount");

    Composition {
        arguments = arguments.stream().map(DataType::plain).toList();
    }

    Aggregation bind() {
        boolean keepsNulls = name.endsWith(Combinator.STATE) || name.endsWith(Combinator.SIMPLE_STATE);
        if (!keepsNulls && arguments.stream().anyMatch(DataType::isNullable)) {
            return skippingNulls();
        }
        return name.combinators().isEmpty() ? name.base().binder().apply(call()) : combined();
    }

    private AggregateCall call() {
        return new AggregateCall(name.toString(), parameters, arguments);
    }

    private Composition inner(List<DataType> types) {
        return new Composition(name.inner(), parameters, types);
    }

    private Aggregation combined() {
        return switch (name.outermost()) {
            case IF -> RowCombinators.conditional(inner(withoutCondition()).bind());
            case STATE ->
                StateCombinators.givingStates(
                        inner(arguments).stateType(), inner(arguments).bind());
            case SIMPLE_STATE -> simpleState();
            case MERGE -> StateCombinators.takingStates(merged().bind());
            case ARRAY -> RowCombinators.overElements(call(), inner(elements()).bind());
            case FOR_EACH ->
                KeyCombinators.perPosition(call(), inner(elements()).bind());
            case MAP -> perKey();
            case DISTINCT -> DistinctRows.around(call(), inner(arguments).bind());
            case OR_NULL, OR_DEFAULT -> {
                Aggregation inner = inner(arguments).bind();
                if (name.endsWith(Combinator.OR_NULL)
                        && !inner.resultType().isNullable()
                        && !canBeNull(inner.resultType())) {
                    throw call().unsupported();
                }
                yield Presence.around(
                        inner,
                        name.endsWith(Combinator.OR_NULL) ? inner.resultType().nullable() : inner.resultType(),
                        Presence.Flag.TRAILING);
            }
        };
    }

    private static boolean canBeNull(DataType type) {
        return type.canBeNullable() && !(type instanceof TupleType);
    }

    /** A NULL condition is false, and does not make the result nullable. */
    private Aggregation skippingNulls() {
        List<DataType> present = arguments.stream().map(DataType::unwrapped).toList();

        boolean conditional = name.endsWith(Combinator.IF);
        Composition values = conditional ? inner(withoutCondition()) : this;
        if (values.arguments().contains(Types.NULL) && !name.base().counts()) {
            return alwaysNull();
        }
        Aggregation inner = new Composition(
                        values.name(),
                        parameters,
                        present.subList(0, values.arguments().size()))
                .bind();
        if (name.base().counts()) {
            boolean unflagged = name.combinators().isEmpty()
                    && WITHOUT_FLAG.contains(name.base().name());
            inner = unflagged ? inner : Presence.around(inner, inner.resultType(), Presence.Flag.ALWAYS_SET);
        } else if (values.arguments().stream().anyMatch(DataType::isNullable)
                && inner.resultType().canBeNullable()) {
            if (inner.resultType() instanceof SimpleAggregateFunctionType) {
                throw call().unsupported();
            }
            inner = Presence.around(inner, inner.resultType().nullable(), Presence.Flag.LEADING);
        }
        return RowCombinators.skippingNulls(conditional ? RowCombinators.conditional(inner) : inner);
    }

    private Aggregation alwaysNull() {
        if (!name.isPlain() || name.base().name().startsWith("group")) {
            throw call().unsupported();
        }
        Aggregation none = Picking.least(new AggregateCall(name.toString(), List.of(), List.of(Types.NOTHING)));
        return RowCombinators.skippingNulls(new Aggregation(
                Types.NULL,
                Presence.around(none, Types.NULL, Presence.Flag.LEADING).states(),
                false));
    }

    private List<DataType> withoutCondition() {
        DataType condition = arguments.isEmpty()
                ? Types.STRING
                : arguments.get(arguments.size() - 1).unwrapped();
        if (condition != Types.UINT8 && condition != Types.BOOL && condition != Types.NOTHING) {
            throw call().refuse("needs a condition of type UInt8 as its last argument");
        }
        return arguments.subList(0, arguments.size() - 1);
    }

    private List<DataType> elements() {
        if (arguments.isEmpty() || !arguments.stream().allMatch(ArrayType.class::isInstance)) {
            throw call().refuse("needs arrays");
        }
        return arguments.stream().map(Types::elementOf).toList();
    }

    private AggregateFunctionType stateType() {
        if (name.toString().matches("groupBitmap(Or|And|Xor)")
                && arguments.size() == 1
                && arguments.get(0) instanceof AggregateFunctionType bitmap) {
            return bitmap;
        }
        return name.endsWith(Combinator.MERGE)
                ? merged().stateType()
                : new AggregateFunctionType(name.toString(), parameters, arguments);
    }

    /** The function whose states a -Merge takes. */
    private Composition merged() {
        if (arguments.size() == 1 && arguments.get(0) instanceof AggregateFunctionType states) {
            Composition function = inner(states.arguments());
            String canonical = AggregateName.parse(states.function())
                    .map(AggregateName::toString)
                    .orElse(states.function());
            if (function.stateType()
                    .holdsSameStatesAs(new AggregateFunctionType(canonical, states.parameters(), states.arguments()))) {
                return function;
            }
            throw call().unsupported();
        }
        throw call().refuse("needs one argument of an AggregateFunction type");
    }

    private Aggregation simpleState() {
        Aggregation inner = inner(arguments).bind();
        String function = name.inner().toString();
        if (!StateColumns.SIMPLE_FUNCTIONS.contains(function)) {
            throw call().refuse("does not exist: " + function + " has no simple state");
        }
        return new Aggregation(
                new SimpleAggregateFunctionType(function, parameters, inner.resultType()),
                inner.states(),
                inner.exchangeable());
    }

    /** Over arrays, sumMap, minMap and maxMap are functions of their own. */
    private Aggregation perKey() {
        if (arguments.size() == 1 && arguments.get(0) instanceof MapType map) {
            return KeyCombinators.perKey(map.key(), inner(List.of(map.value())).bind());
        }
        return Definitions.find(name.inner() + "MappedArrays")
                .orElseThrow(call()::unsupported)
                .binder()
                .apply(call());
    }
}
