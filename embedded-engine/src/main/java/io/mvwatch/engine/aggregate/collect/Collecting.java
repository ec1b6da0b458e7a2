package io.mvwatch.engine.aggregate.collect;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.MemoryImage;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** groupArray and its kin. */
public final class Collecting {
    private static final int DEFAULT_TOP = 10;
    private static final int COUNTERS_PER_TOP_VALUE = 3;

    private Collecting() {}

    public static List<Definition> definitions() {
        return List.of(
                Definition.of("groupArray", Collecting::all, "array_agg"),
                Definition.of("groupUniqArray", Collecting::distinct),
                Definition.of("groupArrayLast", Collecting::last),
                Definition.of("groupArraySorted", Collecting::sorted),
                Definition.of("groupConcat", Collecting::joined, "group_concat"),
                Definition.counting("topK", call -> top(call.require(1, 2))),
                Definition.counting("topKWeighted", call -> top(call.require(2, 2))));
    }

    private static Aggregation all(AggregateCall call) {
        return collect(call.require(1, 1), ArrayList::new, UnaryOperator.identity());
    }

    public static Aggregation distinct(AggregateCall call) {
        DataType type = call.require(1, 1).argument(0);
        return collect(call, LinkedHashSet::new, values -> TableOrder.of(type, values));
    }

    private static Aggregation collect(
            AggregateCall call, Supplier<Collection<Object>> values, UnaryOperator<List<Object>> order) {
        DataType type = call.argument(0);
        // ClickHouse writes numbers as they are, and what else has a fixed width as strings.
        boolean plain = Values.hasPlainForm(type) || type.isInteger() || type instanceof EnumType || type == Types.IPV4;
        boolean asString = !plain && MemoryImage.exists(type);
        ValueCodec codec = asString ? ValueCodec.withLength(type) : ValueCodec.of(type);
        int limit = call.size(0, Integer.MAX_VALUE);
        return Aggregation.perGroup(
                new ArrayType(call.argument(0)),
                () -> new Collected(codec, values.get(), limit, order, kept -> kept),
                plain || asString);
    }

    private static Aggregation last(AggregateCall call) {
        if (call.require(1, 1).parameters().isEmpty()) {
            throw call.refuse("needs a size as its parameter");
        }
        ValueCodec codec = ValueCodec.of(call.argument(0));
        int limit = call.size(0, 0);
        return Aggregation.perGroup(new ArrayType(call.argument(0)), () -> new LastValues(codec, limit), false);
    }

    private static Aggregation sorted(AggregateCall call) {
        if (call.require(1, 1).parameters().isEmpty()) {
            throw call.refuse("needs a size as its parameter");
        }
        int size = call.size(0, 0);
        return finished(
                call,
                new ArrayType(call.argument(0)),
                values -> values.stream()
                        .sorted(Values.order(call.argument(0)))
                        .limit(size)
                        .toList());
    }

    private static Aggregation joined(AggregateCall call) {
        if (!call.arguments().equals(List.of(Types.STRING))
                || call.parameters().size() > 1
                || !(Sql.expression(
                                call.parameters().isEmpty()
                                        ? "''"
                                        : call.parameters().get(0))
                        instanceof Literal.Text separator)) {
            throw call.unsupported();
        }
        return finished(call, Types.STRING, values -> {
            BinaryOutput text = new BinaryOutput();
            Bytes glue = Bytes.EMPTY;
            for (Object value : values) {
                text.writeBytes(glue);
                text.writeBytes((Bytes) value);
                glue = value.equals(Bytes.EMPTY) ? glue : Bytes.of(separator.bytes());
            }
            return text.drain();
        });
    }

    private static Aggregation finished(AggregateCall call, DataType result, Function<List<Object>, Object> finish) {
        ValueCodec codec = ValueCodec.of(call.argument(0));
        return Aggregation.perGroup(
                result,
                () -> new Collected(codec, new ArrayList<>(), Integer.MAX_VALUE, UnaryOperator.identity(), finish),
                false);
    }

    private static Aggregation top(AggregateCall call) {
        if (!call.arguments().stream().skip(1).allMatch(DataType::isNativeInteger)) {
            throw call.unsupported();
        }
        ValueCodec codec = ValueCodec.of(call.argument(0));
        int wanted = call.size(0, DEFAULT_TOP);
        long counters = (long) wanted * call.size(1, COUNTERS_PER_TOP_VALUE);
        return Aggregation.perGroup(
                new ArrayType(call.argument(0)), () -> new Frequencies(codec, wanted, counters), false);
    }
}
