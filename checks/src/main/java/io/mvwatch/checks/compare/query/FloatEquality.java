package io.mvwatch.checks.compare.query;

import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the SQL that tells whether two values are the same, with floats allowed their rounding error. */
final class FloatEquality {
    private FloatEquality() {}

    static boolean holdsFloats(DataType type) {
        return type.toString().contains("Float");
    }

    /** {@code floor} is the size below which the tolerance stops shrinking with the values. */
    static String same(String left, String right, DataType type, String tolerance, String floor) {
        DataType plain = type.unwrapped();
        if (plain.isFloat()) {
            return "ifNull(%1$s = %2$s OR (isFinite(%1$s - %2$s) AND abs(%1$s - %2$s) <= %3$s * greatest(abs(%1$s), abs(%2$s), %4$s)) OR (isNaN(%1$s) AND isNaN(%2$s)), isNull(%1$s) AND isNull(%2$s))"
                    .formatted(left, right, tolerance, floor);
        }
        if (!holdsFloats(plain)) {
            return plain.isNumber() && !type.isNullable()
                    ? "ifNull(" + left + " = " + right + ", 0)"
                    : sameText(left, right);
        }
        if (plain instanceof ArrayType array) {
            String depth = Integer.toString(array.toString().length());
            // The arrays are cut to one length, since ClickHouse may evaluate both halves of an AND.
            return "(length(%1$s) = length(%2$s) AND arrayAll((mvw_x%3$s, mvw_y%3$s) -> %4$s, %1$s, arrayResize(%2$s, length(%1$s))))"
                    .formatted(
                            left,
                            right,
                            depth,
                            same("mvw_x" + depth, "mvw_y" + depth, array.element(), tolerance, floor));
        }
        if (plain instanceof MapType map) {
            return KeySql.all(List.of(
                    sameText("mapKeys(" + left + ")", "mapKeys(" + right + ")"),
                    same(
                            "mapValues(" + left + ")",
                            "mapValues(" + right + ")",
                            new ArrayType(map.value()),
                            tolerance,
                            floor)));
        }
        if (plain instanceof TupleType tuple) {
            return KeySql.all(IntStream.rangeClosed(1, tuple.elements().size())
                    .mapToObj(index -> same(
                            element(left, index),
                            element(right, index),
                            tuple.elements().get(index - 1),
                            tolerance,
                            floor))
                    .toList());
        }
        return sameText(left, right);
    }

    /** As text NULL equals NULL and NaN equals NaN, at any depth. */
    static String sameText(String left, String right) {
        return "toString(tuple(" + left + ")) = toString(tuple(" + right + "))";
    }

    private static String element(String tuple, int index) {
        return "tupleElement(" + tuple + ", " + index + ")";
    }
}
