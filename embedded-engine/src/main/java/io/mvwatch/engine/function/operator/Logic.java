package io.mvwatch.engine.function.operator;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Three-valued logic and the tests for NULL. */
public final class Logic {
    private Logic() {}

    public static void declare(Family family) {
        family.add("and", call -> connective(call, false))
                .with(Trait.SEES_NULLS, Trait.LAZY, Trait.DROPS_LOW_CARDINALITY);
        family.add("or", call -> connective(call, true))
                .with(Trait.SEES_NULLS, Trait.LAZY, Trait.DROPS_LOW_CARDINALITY);
        family.add("xor", call -> parity(call, 2, Integer.MAX_VALUE, 0)).with(Trait.DROPS_LOW_CARDINALITY);
        family.add("not", call -> parity(call, 1, 1, 1)).with(Trait.CASE_INSENSITIVE);
        family.add("isNull", call -> nullTest(call, 1))
                .with(Trait.SEES_NULLS, Trait.DROPS_LOW_CARDINALITY, Trait.CASE_INSENSITIVE);
        family.add("isNotNull", call -> nullTest(call, 0)).with(Trait.SEES_NULLS, Trait.DROPS_LOW_CARDINALITY);
        family.add(
                        "isNullable",
                        call -> Bound.constant(
                                Types.UINT8, LongColumn.of(call.type(0).isNullable() ? 1 : 0)))
                .with(Trait.SEES_NULLS, Trait.DROPS_LOW_CARDINALITY);
        family.add("isZeroOrNull", call -> {
                    call.requireCount(1);
                    call.require(0, type -> type.unwrapped().isNumber() || type.equals(Types.NULL));
                    return new Bound(Types.UINT8, arguments -> parity(arguments, 1));
                })
                .with(Trait.SEES_NULLS);
    }

    /** Whether values of a type can stand for true and false. */
    public static boolean isCondition(DataType type) {
        return type.unwrapped().isNativeInteger() || type.unwrapped().isFloat() || type.unwrapped() == Types.NOTHING;
    }

    private static DataType resultType(Call call, int least, int most) {
        call.requireCount(least, most);
        for (int index = 0; index < call.count(); index++) {
            call.require(index, Logic::isCondition);
        }
        if (most > 1
                && call.types().stream().anyMatch(given -> given.unwrapped().isFloat())
                && IntStream.range(0, call.count()).anyMatch(call::isConstant)) {
            throw call.unsupported();
        }
        DataType type = call.types().contains(Types.BOOL) ? Types.BOOL : Types.UINT8;
        return call.types().stream().anyMatch(DataType::isNullable) ? type.nullable() : type;
    }

    /** A row is settled by the first argument that has the {@code decisive} value; later ones are not computed for it. */
    private static Bound connective(Call call, boolean decisive) {
        DataType type = resultType(call, 2, Integer.MAX_VALUE);

        return new Bound(type, arguments -> {
            long[] results = new long[arguments.rows()];
            Arrays.fill(results, decisive ? 0 : 1);
            boolean[] nulls = new boolean[results.length];
            int[] open = Rows.range(0, results.length);
            for (int index = 0; index < arguments.count() && open.length > 0; index++) {
                Column column = open.length == results.length ? arguments.column(index) : arguments.column(index, open);
                open = settle(column, decisive, open, results, nulls);
            }
            return type.isNullable() ? new NullableColumn(new LongColumn(results), nulls) : new LongColumn(results);
        });
    }

    private static int[] settle(Column column, boolean decisive, int[] open, long[] results, boolean[] nulls) {
        boolean[] truth = Columns.truth(column);
        boolean nullable = column instanceof NullableColumn;
        int[] stillOpen = new int[open.length];
        int count = 0;
        for (int position = 0; position < open.length; position++) {
            int row = open[position];
            boolean unknown = nullable && column.isNull(position);
            boolean settled = !unknown && truth[position] == decisive;
            results[row] = settled == decisive ? 1 : 0;
            nulls[row] = !settled && (nulls[row] || unknown);
            stillOpen[count] = row;
            count += settled ? 0 : 1;
        }
        return Arrays.copyOf(stillOpen, count);
    }

    private static Bound parity(Call call, int least, int most, long start) {
        return new Bound(resultType(call, least, most), arguments -> parity(arguments, start));
    }

    /** Flips {@code start} once for each argument that is true. */
    private static Column parity(Arguments arguments, long start) {
        long[] results = new long[arguments.rows()];
        Arrays.fill(results, start);
        for (int index = 0; index < arguments.count(); index++) {
            boolean[] truth = Columns.truth(arguments.column(index));
            for (int row = 0; row < results.length; row++) {
                results[row] ^= truth[row] ? 1 : 0;
            }
        }
        return new LongColumn(results);
    }

    private static Bound nullTest(Call call, long whenNull) {
        call.requireCount(1);
        return new Bound(Types.UINT8, arguments -> {
            Column column = arguments.encoded(0);
            long[] results = new long[arguments.rows()];
            for (int row = 0; row < results.length; row++) {
                results[row] = column.isNull(row) ? whenNull : 1 - whenNull;
            }
            return new LongColumn(results);
        });
    }
}
