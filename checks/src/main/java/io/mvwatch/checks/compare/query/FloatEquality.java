package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;

import io.mvwatch.checks.catalog.ContainedTypes;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Lambda;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells whether two values are the same, with floats allowed their rounding error. */
final class FloatEquality {
    private FloatEquality() {}

    /** {@code floor} is the size below which the tolerance stops shrinking with the values. */
    static Expression same(Expression left, Expression right, DataType type, Expression tolerance, Expression floor) {
        DataType plain = type.unwrapped();
        if (plain.isFloat()) {
            return expression(
                    "ifNull(_1 = _2 OR (isFinite(_1 - _2) AND abs(_1 - _2) <= _3 * greatest(abs(_1), abs(_2), _4)) OR (isNaN(_1) AND isNaN(_2)), isNull(_1) AND isNull(_2))",
                    left,
                    right,
                    tolerance,
                    floor);
        }
        if (!ContainedTypes.anyMatch(plain, DataType::isFloat)) {
            return identical(left, right, type);
        }
        if (plain instanceof ArrayType array) {
            List<String> elements = Stream.of("mvw_x", "mvw_y")
                    .map(name -> name + array.toString().length())
                    .toList();
            // The arrays are cut to one length, since ClickHouse may evaluate both halves of an AND.
            return expression(
                    "length(_1) = length(_2) AND arrayAll(_3, _1, arrayResize(_2, length(_1)))",
                    left,
                    right,
                    new Lambda(
                            elements,
                            same(name(elements.get(0)), name(elements.get(1)), array.element(), tolerance, floor)));
        }
        if (plain instanceof MapType map) {
            return all(List.of(
                    sameText(expression("mapKeys(_1)", left), expression("mapKeys(_1)", right)),
                    same(
                            expression("mapValues(_1)", left),
                            expression("mapValues(_1)", right),
                            new ArrayType(map.value()),
                            tolerance,
                            floor)));
        }
        if (plain instanceof TupleType tuple) {
            return all(IntStream.rangeClosed(1, tuple.elements().size())
                    .mapToObj(index -> same(
                            expression("tupleElement(_1, _2)", left, index),
                            expression("tupleElement(_1, _2)", right, index),
                            tuple.elements().get(index - 1),
                            tolerance,
                            floor))
                    .toList());
        }
        return sameText(left, right);
    }

    static Expression identical(Expression left, Expression right, DataType type) {
        if (type.unwrapped().isFloat()) {
            return same(left, right, type, FALSE, FALSE);
        }
        return type.unwrapped().isNumber() && !type.isNullable()
                ? expression("ifNull(_1 = _2, 0)", left, right)
                : sameText(left, right);
    }

    /** As text NULL equals NULL and NaN equals NaN, at any depth. */
    static Expression sameText(Expression left, Expression right) {
        return expression("toString(tuple(_1)) = toString(tuple(_2))", left, right);
    }
}
