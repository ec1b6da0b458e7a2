package io.mvwatch.engine.aggregate.quantile;

import com.google.common.primitives.Doubles;
import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The quantile functions, each in the singular, in the plural and as a median. */
public final class Quantiles {
    private Quantiles() {}

    public static List<Definition> definitions() {
        ExactValues.Rank plain = (level, count) -> (int) (level * count);
        return Stream.of(
                        family("", (call, levels) -> {
                            ValueCodec codec = ValueCodec.of(
                                    call.require(1, Integer.MAX_VALUE).argument(0));
                            return sketched(
                                    call, levels, Types.FLOAT64, () -> new Reservoir(call.argument(0), codec), true);
                        }),
                        family("Deterministic", (call, levels) -> {
                            ValueCodec codec = ValueCodec.of(withUnsigned(call).argument(0));
                            return sketched(
                                    call, levels, Types.FLOAT64, () -> new HashedSample(call.argument(0), codec), true);
                        }),
                        family(
                                "TimingWeighted",
                                (call, levels) -> sketched(
                                        inFloats(withUnsigned(call)),
                                        levels,
                                        Types.FLOAT32,
                                        () -> new Timings(true),
                                        true)),
                        family(
                                "BFloat16",
                                (call, levels) -> sketched(
                                        inFloats(call.require(1, Integer.MAX_VALUE)),
                                        levels,
                                        Types.FLOAT64,
                                        BFloat16Histogram::new,
                                        true)),
                        family(
                                "BFloat16Weighted",
                                (call, levels) -> sketched(
                                        inFloats(withUnsigned(call)),
                                        levels,
                                        Types.FLOAT64,
                                        BFloat16Histogram::new,
                                        true)),
                        List.of(
                                Definition.of("quantileDD", call -> logarithmic(call, false), "medianDD"),
                                Definition.counting("quantilesDD", call -> logarithmic(call, true))),
                        interpolating("ExactInclusive", true),
                        interpolating("ExactExclusive", false),
                        family(
                                "TDigest",
                                (call, levels) -> sketched(
                                        inFloats(call.require(1, Integer.MAX_VALUE)),
                                        levels,
                                        Types.FLOAT32,
                                        Digest::new,
                                        true)),
                        family(
                                "TDigestWeighted",
                                (call, levels) -> sketched(
                                        inFloats(withUnsigned(call)), levels, Types.FLOAT32, Digest::new, true)),
                        family(
                                "Timing",
                                (call, levels) -> sketched(
                                        inFloats(call.require(1, Integer.MAX_VALUE)),
                                        levels,
                                        Types.FLOAT32,
                                        () -> new Timings(false),
                                        true)),
                        family("Exact", (call, levels) -> exact(call, levels, plain)),
                        family("ExactWeighted", (call, levels) -> {
                            DataType type = ordered(withUnsigned(call));
                            ValueCodec codec = ValueCodec.of(type);
                            return Aggregation.perGroup(
                                    levels.resultType(type), () -> new WeightedValues(type, codec, levels), true);
                        }),
                        family("ExactHigh", (call, levels) -> exact(call, levels, plain)),
                        family(
                                "ExactLow",
                                (call, levels) -> exact(
                                        call,
                                        levels,
                                        (level, count) -> level == 0.5 ? (count - 1) / 2 : plain.of(level, count))))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Definition> family(String suffix, BiFunction<AggregateCall, Levels, Aggregation> binder) {
        return List.of(
                Definition.of(
                        "quantile" + suffix, call -> binder.apply(call, Levels.of(call, false)), "median" + suffix),
                Definition.counting("quantiles" + suffix, call -> binder.apply(call, Levels.of(call, true))));
    }

    /** The first parameter is the relative accuracy. */
    private static Aggregation logarithmic(AggregateCall call, boolean plural) {
        if (call.parameters().isEmpty() || !(call.number(0) > 0 && call.number(0) < 1)) {
            throw call.unsupported();
        }
        Levels levels = Levels.of(
                new AggregateCall(
                        call.name(),
                        call.parameters().subList(1, call.parameters().size()),
                        call.arguments()),
                plural);
        return sketched(
                inFloats(call.require(1, Integer.MAX_VALUE)),
                levels,
                Types.FLOAT64,
                () -> new LogarithmicHistogram(call.number(0)),
                true);
    }

    private static List<Definition> interpolating(String suffix, boolean inclusive) {
        return family(suffix, (call, levels) -> {
                    DataType type = inFloats(call.require(1, Integer.MAX_VALUE)).argument(0);
                    if (!inclusive
                            && (levels.values().contains(0.0) || levels.values().contains(1.0))) {
                        throw call.unsupported();
                    }
                    ValueCodec codec = ValueCodec.of(type);
                    return Aggregation.perGroup(
                            levels.resultType(Types.FLOAT64),
                            () -> new InterpolatedValues(
                                    new ExactValues(type, codec, levels, (level, count) -> 0), type, levels, inclusive),
                            true);
                })
                .stream()
                .map(definition ->
                        new Definition(definition.name(), definition.binder(), definition.counts(), List.of()))
                .toList();
    }

    private static AggregateCall withUnsigned(AggregateCall call) {
        if (call.require(2, Integer.MAX_VALUE).argument(1) instanceof IntegerType integer
                && integer.isNativeInteger()
                && !integer.signed()) {
            return call;
        }
        throw call.unsupported();
    }

    private static AggregateCall inFloats(AggregateCall call) {
        if (call.argument(0).isNativeInteger() || call.argument(0).isFloat()) {
            return call;
        }
        throw call.unsupported();
    }

    private static DataType ordered(AggregateCall call) {
        DataType type = call.argument(0);
        if (!type.isNumber() && type != Types.DATE && !type.isDateTime()) {
            throw call.unsupported();
        }
        return type;
    }

    private static Aggregation exact(AggregateCall call, Levels levels, ExactValues.Rank rank) {
        DataType type = ordered(call.require(1, Integer.MAX_VALUE));
        ValueCodec codec = ValueCodec.of(type);
        return Aggregation.perGroup(levels.resultType(type), () -> new ExactValues(type, codec, levels, rank), true);
    }

    /** Of dates, times and decimals the result has the argument's type. */
    private static Aggregation sketched(
            AggregateCall call, Levels levels, FloatType floats, Supplier<Sketch> sketch, boolean exchangeable) {
        DataType type = call.argument(0);
        boolean inFloats = type.isNativeInteger() || type.isFloat();
        if (!inFloats
                && !(type.layout() == Layout.LONG
                        && (type instanceof DecimalType || type == Types.DATE || type.isDateTime()))) {
            throw call.unsupported();
        }
        return Aggregation.perGroup(
                levels.resultType(inFloats ? floats : type),
                () -> new Sketching(type, inFloats, levels, sketch.get()),
                exchangeable);
    }

    private record Sketching(DataType type, boolean inFloats, Levels levels, Sketch sketch) implements GroupState {
        @Override
        public void add(List<Column> arguments, int row) {
            Column values = arguments.get(0);
            double value = type.isFloat()
                    ? values.getDouble(row)
                    : type == Types.UINT64
                            ? Numbers.unsignedToDouble(values.getLong(row))
                            : (double) values.getLong(row);
            if (!Double.isNaN(value)) {
                sketch.add(value, arguments.size() > 1 ? arguments.get(1).getLong(row) : 1);
            }
        }

        @Override
        public void merge(BinaryInput input) {
            sketch.merge(input);
        }

        @Override
        public void write(BinaryOutput output) {
            sketch.write(output);
        }

        @Override
        public void finish(ColumnBuilder output) {
            DoubleStream results = Arrays.stream(sketch.quantiles(Doubles.toArray(levels.values())));
            levels.append(
                    inFloats
                            ? results.boxed().toList()
                            : results.mapToObj(value -> (long) value).toList(),
                    output);
        }

        @Override
        public long byteSize() {
            return sketch.byteSize();
        }
    }
}
