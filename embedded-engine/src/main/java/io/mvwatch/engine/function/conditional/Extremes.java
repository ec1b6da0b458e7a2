package io.mvwatch.engine.function.conditional;

import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.operator.Arithmetic;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** greatest and least, which pass over NULL, and clamp. */
final class Extremes {
    private Extremes() {}

    /** {@code direction} is 1 for the greatest and -1 for the least. */
    static Bound bind(Call call, int direction) {
        call.requireCount(1, Integer.MAX_VALUE);
        boolean twoNumbers = call.count() == 2 && call.types().stream().allMatch(DataType::isNumber);
        if (twoNumbers && call.types().contains(Types.UINT64) && call.types().contains(Types.INT64)) {
            return Arithmetic.wide(
                    call.type(0),
                    call.type(1),
                    direction > 0 ? Types.UINT64 : Types.INT64,
                    direction > 0 ? BigInteger::max : BigInteger::min);
        }
        boolean mixesSigns = twoNumbers
                && call.types().contains(Types.UINT64)
                && call.types().stream()
                        .anyMatch(type ->
                                type instanceof IntegerType integer && integer.signed() && integer.bits() < Long.SIZE);
        if (twoNumbers
                && call.types().stream().anyMatch(DecimalType.class::isInstance)
                && call.types().stream().anyMatch(type -> type.isInteger() && Widths.of(type) >= Long.BYTES)) {
            throw call.unsupported();
        }
        DataType common =
                mixesSigns ? IntegerType.INT128 : Supertypes.find(call.types()).orElseThrow(call::unsupported);
        DataType type = twoNumbers && common == Types.BOOL ? Types.UINT8 : common;
        List<UnaryOperator<Column>> casts =
                call.types().stream().map(from -> call.cast(from, type)).toList();
        return new Bound(type, arguments -> {
            Column best = casts.get(0).apply(arguments.column(0)).flat();
            for (int index = 1; index < arguments.count(); index++) {
                best = better(
                        type,
                        best,
                        casts.get(index).apply(arguments.column(index)).flat(),
                        direction,
                        twoNumbers && type.isFloat());
            }
            return best;
        });
    }

    static Bound clamp(Call call) {
        call.requireCount(3);
        if (!call.types().stream().allMatch(DataType::isNumber)) {
            throw call.unsupported();
        }
        DataType type = Supertypes.find(call.types()).orElseThrow(call::unsupported);
        List<UnaryOperator<Column>> casts =
                call.types().stream().map(from -> call.cast(from, type)).toList();
        return new Bound(type, arguments -> {
            List<Column> columns = IntStream.range(0, 3)
                    .mapToObj(index ->
                            casts.get(index).apply(arguments.column(index)).flat())
                    .toList();
            RowOrder bounds = RowOrder.of(type, columns.get(1), columns.get(2), 1);
            if (IntStream.range(0, arguments.rows()).anyMatch(row -> bounds.compare(row, row) > 0)) {
                throw call.refuse("needs a minimum that is not above its maximum");
            }
            return better(type, better(type, columns.get(0), columns.get(2), -1, false), columns.get(1), 1, false);
        });
    }

    /** Two floats are compared with a bare operator, so that a tie or a NaN gives the second. */
    private static Column better(DataType type, Column first, Column second, int direction, boolean twoFloats) {
        RowOrder order = RowOrder.of(type, first, second, -direction);
        ColumnBuilder output = ColumnBuilder.of(type);
        for (int row = 0; row < first.size(); row++) {
            boolean keeps = twoFloats
                    ? direction * first.getDouble(row) > direction * second.getDouble(row)
                    : direction * Integer.signum(order.compare(row, row)) >= 0;
            output.append(keeps ? first : second, row);
        }
        return output.build();
    }
}
