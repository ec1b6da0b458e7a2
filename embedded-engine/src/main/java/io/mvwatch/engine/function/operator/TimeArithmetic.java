package io.mvwatch.engine.function.operator;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.conversion.Scaled;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Types;

/** Plus and minus where a side is a date, a time or an interval. */
final class TimeArithmetic {
    private TimeArithmetic() {}

    static Bound bind(Call call, Operation operation) {
        DataType left = call.type(0);
        DataType right = call.type(1);
        if (operation != Operation.PLUS && operation != Operation.MINUS) {
            throw refuse(call);
        } else if (left instanceof IntervalType && left == right) {
            return Kernels.longsToLong(
                    left, operation == Operation.PLUS ? Long::sum : (first, second) -> first - second);
        } else if (isTime(left) && isTime(right) && operation == Operation.MINUS) {
            return difference(call);
        }
        return operation == Operation.PLUS && isTime(right) ? shift(call, 1, operation) : shift(call, 0, operation);
    }

    private static Bound shift(Call call, int timeIndex, Operation operation) {
        DataType time = call.type(timeIndex);
        DataType amount = call.type(1 - timeIndex);
        String verb = operation == Operation.PLUS ? "add" : "subtract";
        Bound shift;
        if (amount instanceof IntervalType unit && (isTime(time) || time == Types.STRING)) {
            shift = call.bind(verb + unit.unit() + "s", time, Types.INT64);
        } else if (time instanceof DateTime64Type && (amount.isNativeInteger() || amount.isFloat())) {
            shift = call.bind(verb + "Seconds", time, amount);
        } else if (isTime(time) && amount.isNativeInteger()) {
            IntegerType stored = time == Types.DATE ? Types.UINT16 : time == Types.DATE32 ? Types.INT32 : Types.UINT32;
            long sign = operation == Operation.PLUS ? 1 : -1;
            shift = Kernels.longsToLong(time, (value, count) -> stored.wrap(value + sign * count));
        } else {
            throw refuse(call);
        }
        return new Bound(
                shift.type(), arguments -> shift.apply(arguments.encoded(timeIndex), arguments.encoded(1 - timeIndex)));
    }

    private static Bound difference(Call call) {
        DataType left = call.type(0);
        DataType right = call.type(1);
        if (left.isDateTime()
                && right.isDateTime()
                && (left instanceof DateTime64Type || right instanceof DateTime64Type)) {
            return DecimalArithmetic.bind(
                    DecimalType.ofBits(Long.SIZE, Scaled.scale(left)),
                    DecimalType.ofBits(Long.SIZE, Scaled.scale(right)),
                    Operation.MINUS);
        } else if ((left.isDateTime() && right.isDateTime()) || (left == Types.DATE && right == Types.DATE)) {
            return Kernels.longsToLong(Types.INT32, (first, second) -> (int) (first - second));
        }
        throw call.unsupported();
    }

    private static EngineException refuse(Call call) {
        boolean hasText = call.types().stream().anyMatch(DataType::isString)
                && call.types().stream().noneMatch(IntervalType.class::isInstance);
        return hasText ? call.illegalType(call.type(0).isString() ? 0 : 1) : call.unsupported();
    }

    private static boolean isTime(DataType type) {
        return type.isDate() || type.isDateTime();
    }
}
