package io.mvwatch.engine.analysis;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a constant as the literal by which ClickHouse names an aggregate's parameter. */
final class Constants {
    private Constants() {}

    static String literal(DataType type, Column column, int row) {
        DataType value = type.unwrapped();
        if (column.isNull(row)) {
            return Sql.print(Literal.NULL);
        } else if (value.isInteger()) {
            return Numbers.wide(value, column, row).toString();
        } else if (value.isFloat()) {
            return Sql.print(new Literal.Real(column.getDouble(row)));
        } else if (value.isString()) {
            return Quoting.string(column.getString(row));
        } else if (value instanceof ArrayType array && column instanceof ArrayColumn arrays) {
            return IntStream.range(arrays.start(row), arrays.end(row))
                    .mapToObj(position -> literal(array.element(), arrays.elements(), position))
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        throw new UnsupportedException("an aggregate's parameter of type " + type);
    }
}
