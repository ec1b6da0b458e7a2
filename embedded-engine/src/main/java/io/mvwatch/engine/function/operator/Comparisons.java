package io.mvwatch.engine.function.operator;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.RowOrder;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.Padding;
import io.mvwatch.engine.text.ScalarParser;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueReader;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.function.UnaryOperator;

/** The comparison operators. */
public final class Comparisons {
    private Comparisons() {}

    public static void declare(Family family) {
        for (Relation relation : Relation.values()) {
            family.add(relation.function(), call -> bind(call, relation));
        }
        family.add("isNotDistinctFrom", call -> nullSafe(call, 1)).with(Trait.SEES_NULLS);
        family.add("isDistinctFrom", call -> nullSafe(call, 0)).with(Trait.SEES_NULLS);
    }

    private static Bound bind(Call call, Relation relation) {
        call.requireCount(2);
        DataType left = call.type(0);
        DataType right = call.type(1);
        if (left.isString() && right.isString()) {
            return strings(relation, left != Types.STRING || right != Types.STRING);
        } else if ((left.isString() && call.isConstant(0)) || (right.isString() && call.isConstant(1))) {
            return withLiteral(call, relation, left.isString() ? 0 : 1);
        } else if (left instanceof TupleType first && right instanceof TupleType second) {
            return TupleComparison.bind(call, relation, first, second);
        } else if (call.types().containsAll(List.of(Types.IPV4, Types.IPV6))) {
            return inType(call, relation, left, right, Types.IPV6);
        } else if (NumberComparison.applies(left, right)) {
            return NumberComparison.bind(relation, left, right);
        }
        DataType common = Supertypes.find(List.of(left, right))
                .orElseThrow(() -> left.layout() == right.layout() && left.layout() != Layout.BYTES
                        ? call.unsupported()
                        : call.refuse("cannot compare " + left + " with " + right));
        return inType(call, relation, left, right, common);
    }

    private static Bound inType(Call call, Relation relation, DataType left, DataType right, DataType common) {
        UnaryOperator<Column> first = call.cast(left, common);
        UnaryOperator<Column> second = call.cast(right, common);
        Bound same = common.layout() == Layout.ARRAY
                        || common.layout() == Layout.BYTES
                        || common.layout() == Layout.TUPLE
                        || common.layout() == Layout.STATE
                ? ordered(relation, common)
                : NumberComparison.bind(relation, common, common);
        return new Bound(
                Types.UINT8,
                arguments -> same.apply(first.apply(arguments.encoded(0)), second.apply(arguments.encoded(1))));
    }

    private static Bound ordered(Relation relation, DataType type) {
        return new Bound(Types.UINT8, arguments -> {
            RowOrder order = RowOrder.of(type, arguments.column(0), arguments.column(1), 1);
            long[] results = new long[arguments.rows()];
            for (int row = 0; row < results.length; row++) {
                results[row] = relation.holds(Integer.signum(order.compare(row, row)));
            }
            return new LongColumn(results);
        });
    }

    private static Bound strings(Relation relation, boolean padded) {
        return new Bound(Types.UINT8, arguments -> {
            Column left = arguments.encoded(0);
            Column right = arguments.encoded(1);
            long[] results = new long[arguments.rows()];
            for (int row = 0; row < results.length; row++) {
                Bytes first = left.getBytes(row);
                Bytes second = right.getBytes(row);
                results[row] = relation.holds(Integer.signum(
                        padded ? Padding.strip(first).compareTo(Padding.strip(second)) : first.compareTo(second)));
            }
            return new LongColumn(results);
        });
    }

    /** A constant string is read as a value of the other side's type. */
    private static Bound withLiteral(Call call, Relation relation, int literalIndex) {
        DataType type = call.type(1 - literalIndex);
        Bytes text = call.constant(literalIndex).getBytes(0);
        if (type instanceof EnumType members && members.valueOf(text.toString()).isEmpty()) {
            if (relation != Relation.EQUALS || text.toString().matches("[+-]?\\d+")) {
                throw new UnsupportedException(
                        "comparing " + type + " with '" + text + "', which is not one of its names");
            }
            return Kernels.perRow(Types.UINT8, (arguments, row, output) -> output.appendLong(0));
        }
        Object value =
                ValueReader.of(type, TextForm.PLAIN, call.environment().zone()).value(text);
        if (type.isNativeInteger()
                && ScalarParser.of(
                                        type,
                                        ScalarParser.Mode.CHECKED,
                                        call.environment().zone())
                                .parse(text)
                        == null) {
            throw new UnsupportedException("comparing " + type + " with '" + text + "', which it cannot hold");
        }
        Bound same = call.bind(relation.function(), type, type);
        return new Bound(same.type(), arguments -> {
            Column literal = Columns.constant(type, value, arguments.rows());
            return literalIndex == 0
                    ? same.apply(literal, arguments.encoded(1))
                    : same.apply(arguments.encoded(0), literal);
        });
    }

    /** Equality under which NULL equals NULL; {@code whenSame} is the result for equal values. */
    private static Bound nullSafe(Call call, long whenSame) {
        call.requireCount(2);
        if (call.types().stream().anyMatch(type -> type.layout() == Layout.TUPLE)) {
            throw call.unsupported();
        }
        Bound equals = call.bind("equals", List.of(call.argument(0), call.argument(1)));
        return new Bound(Types.UINT8, arguments -> {
            boolean[] equal = Columns.truth(equals.kernel().apply(arguments));
            long[] results = new long[equal.length];
            for (int row = 0; row < results.length; row++) {
                boolean same = equal[row]
                        || (arguments.encoded(0).isNull(row)
                                && arguments.encoded(1).isNull(row));
                results[row] = same ? whenSame : 1 - whenSame;
            }
            return new LongColumn(results);
        });
    }
}
