package io.mvwatch.engine.aggregate.sum;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of deltaSumTimestamp: the sum of the rises from one value to the next. States merge in the order of their times. */
final class Increases implements GroupState {
    /** What the states of one call share. */
    private record Arithmetic(
            DataType type,
            ValueCodec values,
            ValueCodec times,
            Comparator<Object> valueOrder,
            Comparator<Object> timeOrder) {
        Object plus(Object left, Object right, int sign) {
            if (type instanceof FloatType floating) {
                return floating.round((Double) left + sign * (Double) right);
            }
            return ((IntegerType) type).wrap((Long) left + sign * (Long) right);
        }

        Object addRise(Object sum, Object from, Object to) {
            return valueOrder.compare(to, from) > 0 ? plus(sum, plus(to, from, -1), 1) : sum;
        }

        boolean precedes(Stretch left, Stretch right) {
            int gap = timeOrder.compare(left.lastTime(), right.firstTime());
            return gap < 0 || (gap == 0 && timeOrder.compare(left.firstTime(), right.lastTime()) < 0);
        }
    }

    private record Stretch(Object sum, Object first, Object firstTime, Object last, Object lastTime) {}

    private static final int BYTES_PER_STATE = 128;

    private final Arithmetic arithmetic;
    private final Object zero;
    private @Nullable Stretch stretch;

    private Increases(Arithmetic arithmetic, Object zero) {
        this.arithmetic = arithmetic;
        this.zero = zero;
    }

    static Aggregation bind(AggregateCall call) {
        DataType type = call.require(2).argument(0);
        DataType time = call.argument(1);
        if (type == Types.BOOL
                || Widths.of(time) < Integer.BYTES
                || !(type.isNativeInteger() || type.isFloat())
                || !(time.isNativeInteger() || time.isFloat() || time instanceof DateTimeType)) {
            throw call.unsupported();
        }
        Arithmetic arithmetic =
                new Arithmetic(type, ValueCodec.of(type), ValueCodec.of(time), Values.order(type), Values.order(time));
        Object zero = Values.copy(Columns.defaults(type, 1), 0);
        return Aggregation.perGroup(type, () -> new Increases(arithmetic, zero), false);
    }

    @Override
    public void add(List<Column> arguments, int row) {
        Object value = Values.copy(arguments.get(0), row);
        Object time = Values.copy(arguments.get(1), row);
        if (value instanceof Double number && number.isNaN()) {
            throw new UnsupportedException("NaN in deltaSumTimestamp");
        }
        stretch = stretch == null
                ? new Stretch(zero, value, time, value, time)
                : new Stretch(
                        arithmetic.addRise(stretch.sum(), stretch.last(), value),
                        stretch.first(),
                        stretch.firstTime(),
                        value,
                        time);
    }

    @Override
    public void merge(BinaryInput input) {
        if (input.readFlag()) {
            ValueCodec values = arithmetic.values();
            ValueCodec times = arithmetic.times();
            Stretch theirs = new Stretch(
                    Values.read(values, input),
                    Values.read(values, input),
                    Values.read(times, input),
                    Values.read(values, input),
                    Values.read(times, input));
            stretch = stretch == null ? theirs : join(stretch, theirs);
        }
    }

    /** Of two stretches that overlap in time, ClickHouse keeps the first sum. */
    private Stretch join(Stretch ours, Stretch theirs) {
        if (arithmetic.precedes(ours, theirs) || arithmetic.precedes(theirs, ours)) {
            Stretch early = arithmetic.precedes(ours, theirs) ? ours : theirs;
            Stretch late = arithmetic.precedes(ours, theirs) ? theirs : ours;
            return new Stretch(
                    arithmetic.plus(arithmetic.addRise(ours.sum(), early.last(), late.first()), theirs.sum(), 1),
                    early.first(),
                    early.firstTime(),
                    late.last(),
                    late.lastTime());
        }
        return arithmetic.valueOrder().compare(ours.first(), theirs.first()) < 0
                ? new Stretch(ours.sum(), theirs.first(), ours.firstTime(), theirs.last(), ours.lastTime())
                : ours;
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeFlag(stretch != null);
        if (stretch != null) {
            arithmetic.values().write(stretch.sum(), output);
            arithmetic.values().write(stretch.first(), output);
            arithmetic.times().write(stretch.firstTime(), output);
            arithmetic.values().write(stretch.last(), output);
            arithmetic.times().write(stretch.lastTime(), output);
        }
    }

    @Override
    public void finish(ColumnBuilder output) {
        output.appendValue(stretch == null ? zero : stretch.sum());
    }

    @Override
    public long byteSize() {
        return BYTES_PER_STATE;
    }
}
