package io.mvwatch.engine.function.conditional;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.conversion.CommonType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Arguments of which each row takes one, in their common type. Each is computed only for the rows that take it. */
final class Branches {
    /** Says which of the rows that are still open take a branch. */
    interface Chooser {
        boolean[] takes(int branch, int[] openRows);
    }

    private final DataType type;
    private final int[] indexes;
    private final List<UnaryOperator<Column>> casts = new ArrayList<>();

    Branches(Call call, int... indexes) {
        this.indexes = indexes.clone();
        this.type = CommonType.of(call, indexes);
        for (int index : indexes) {
            DataType from = call.type(index).unwrapped();
            // What becomes of these as a String depends on which of ClickHouse's code paths runs.
            if ((from instanceof FixedStringType || from instanceof EnumType) && type.unwrapped() == Types.STRING) {
                throw call.unsupported();
            }
            casts.add(CommonType.cast(call, call.type(index), type));
        }
    }

    /** An argument for some rows, which may be all of them. */
    static Column forRows(Arguments arguments, int index, int[] rows) {
        return rows.length == arguments.rows() ? arguments.column(index) : arguments.column(index, rows);
    }

    DataType type() {
        return type;
    }

    /** The last branch takes the rows that no other did. */
    Column choose(Arguments arguments, Chooser chooser) {
        return choose(
                type,
                arguments.rows(),
                indexes.length,
                chooser,
                (branch, rows) -> casts.get(branch).apply(forRows(arguments, indexes[branch], rows)));
    }

    static Column choose(
            DataType type, int size, int count, Chooser chooser, BiFunction<Integer, int[], Column> values) {
        List<Column> pieces = new ArrayList<>();
        int[] positions = new int[size];
        int filled = 0;
        int[] open = Rows.range(0, size);
        for (int branch = 0; open.length > 0; branch++) {
            int[] taken = open;
            if (branch == count - 1) {
                open = new int[0];
            } else {
                boolean[] takes = chooser.takes(branch, open);
                taken = Rows.take(open, Rows.where(takes, true));
                open = Rows.take(open, Rows.where(takes, false));
            }
            if (taken.length > 0) {
                pieces.add(values.apply(branch, taken));
            }
            for (int row : taken) {
                positions[row] = filled++;
            }
        }
        return pieces.size() == 1 ? pieces.get(0) : Columns.concat(type, pieces).take(positions);
    }
}
