package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.state.ForwardingStates;
import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Variances, covariances and weighted averages. */
public final class Statistics {
    private Statistics() {}

    public static List<Definition> definitions() {
        List<DoubleBinaryOperator> squares = List.of((x, y) -> 1, (x, y) -> x, (x, y) -> x * x);
        List<DoubleBinaryOperator> products = List.of((x, y) -> 1, (x, y) -> x, (x, y) -> y, (x, y) -> x * y);
        return List.of(
                Definition.of("varPop", call -> moments(call, 1, squares, sums -> variance(sums, 0)), "var_pop"),
                Definition.of("varSamp", call -> moments(call, 1, squares, sums -> variance(sums, 1)), "var_samp"),
                Definition.of(
                        "stddevPop",
                        call -> moments(call, 1, squares, sums -> Math.sqrt(variance(sums, 0))),
                        "stddev_pop",
                        "std"),
                Definition.of(
                        "stddevSamp",
                        call -> moments(call, 1, squares, sums -> Math.sqrt(variance(sums, 1))),
                        "stddev_samp",
                        "stddev"),
                Definition.of("covarPop", call -> moments(call, 2, products, sums -> covariance(sums, 0)), "covar_pop"),
                Definition.of(
                        "covarSamp", call -> moments(call, 2, products, sums -> covariance(sums, 1)), "covar_samp"),
                Definition.of(
                        "corr",
                        call -> moments(
                                call,
                                2,
                                List.of(
                                        (x, y) -> 1,
                                        (x, y) -> x,
                                        (x, y) -> y,
                                        (x, y) -> x * y,
                                        (x, y) -> x * x,
                                        (x, y) -> y * y),
                                sums -> (sums[0] * sums[3] - sums[1] * sums[2])
                                        / Math.sqrt((sums[0] * sums[4] - sums[1] * sums[1])
                                                * (sums[0] * sums[5] - sums[2] * sums[2])))),
                Definition.of("avgWeighted", Statistics::weightedAverage),
                Definition.of("varPopStable", call -> stable(call, 0, DoubleUnaryOperator.identity())),
                Definition.of("varSampStable", call -> stable(call, 1, DoubleUnaryOperator.identity())),
                Definition.of("stddevPopStable", call -> stable(call, 0, Math::sqrt)),
                Definition.of("stddevSampStable", call -> stable(call, 1, Math::sqrt)));
    }

    /** ClickHouse wraps the sum around where one integer is signed and the other is not. */
    private static Aggregation weightedAverage(AggregateCall call) {
        if (call.require(2).argument(0) instanceof IntegerType value
                && call.argument(1) instanceof IntegerType weight
                && value.signed() != weight.signed()) {
            throw call.unsupported();
        }
        return moments(call, 2, List.of((x, y) -> x * y, (x, y) -> y), sums -> sums[0] / sums[1]);
    }

    private static double variance(double[] sums, int correction) {
        double variance = (sums[2] - sums[1] * sums[1] / sums[0]) / (sums[0] - correction);
        return sums[0] <= correction ? Double.NaN : variance > 0 ? variance : 0;
    }

    private static double covariance(double[] sums, int correction) {
        return (sums[3] - sums[1] * sums[2] / sums[0]) / (sums[0] - correction);
    }

    private static Aggregation stable(AggregateCall call, int correction, DoubleUnaryOperator finish) {
        return overDoubles(
                call.require(1),
                Aggregation.perGroup(Types.FLOAT64, () -> new RunningVariance(correction, finish), true));
    }

    /** ClickHouse adds Float32 arguments in 32 bits, where the result depends on how it splits the work. */
    private static Aggregation moments(
            AggregateCall call, int count, List<DoubleBinaryOperator> terms, ToDoubleFunction<double[]> finish) {
        if (call.require(count).arguments().stream().allMatch(type -> type == Types.FLOAT32)) {
            throw call.unsupported();
        }
        return overDoubles(call, Aggregation.perGroup(Types.FLOAT64, () -> new Moments(terms, finish), count == 1));
    }

    private static Aggregation overDoubles(AggregateCall call, Aggregation inner) {
        if (!call.arguments().stream().allMatch(type -> type.isNativeInteger() || type.isFloat())) {
            throw call.unsupported();
        }
        return new Aggregation(
                inner.resultType(),
                () -> new ForwardingStates(inner.states().get()) {
                    @Override
                    public void add(List<Column> arguments, int[] groups) {
                        super.add(
                                IntStream.range(0, arguments.size())
                                        .<Column>mapToObj(index -> new DoubleColumn(
                                                Numbers.doubles(call.argument(index), arguments.get(index))))
                                        .toList(),
                                groups);
                    }
                },
                inner.exchangeable());
    }

    /** One sum for each term of the first and the last argument. */
    private static final class Moments implements GroupState {
        private final List<DoubleBinaryOperator> terms;
        private final ToDoubleFunction<double[]> finish;
        private final double[] sums;

        Moments(List<DoubleBinaryOperator> terms, ToDoubleFunction<double[]> finish) {
            this.terms = terms;
            this.finish = finish;
            this.sums = new double[terms.size()];
        }

        @Override
        public void add(List<Column> arguments, int row) {
            double first = arguments.get(0).getDouble(row);
            double last = arguments.get(arguments.size() - 1).getDouble(row);
            for (int index = 0; index < sums.length; index++) {
                sums[index] += terms.get(index).applyAsDouble(first, last);
            }
        }

        @Override
        public void merge(BinaryInput input) {
            Arrays.setAll(sums, index -> sums[index] + input.readDouble());
        }

        @Override
        public void write(BinaryOutput output) {
            Arrays.stream(sums).forEach(output::writeDouble);
        }

        @Override
        public void finish(ColumnBuilder output) {
            output.appendDouble(finish.applyAsDouble(sums));
        }

        @Override
        public long byteSize() {
            return (long) Double.BYTES * sums.length;
        }
    }
}
