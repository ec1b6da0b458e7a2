package io.mvwatch.engine.function.conditional;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Supertypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code transform(x, from, to[, otherwise])}: a look-up in two constant arrays. */
final class Transform {
    private Transform() {}

    static Bound bind(Call call) {
        call.requireCount(3, 4);
        DataType subject = call.type(0);
        DataType key = call.type(1, ArrayType.class).element();
        DataType value = call.type(2, ArrayType.class).element();
        boolean comparable =
                subject.unwrapped().equals(key) || (subject.unwrapped().isNativeInteger() && key.isNativeInteger());
        if (!comparable
                || (subject.isNullable() && call.count() == 3)
                || key.isFloat()
                || !call.isConstant(1)
                || !call.isConstant(2)) {
            throw call.unsupported();
        }
        Column keys = ((ArrayColumn) call.constant(1)).elements();
        Column values = ((ArrayColumn) call.constant(2)).elements();
        if (keys.size() != values.size()) {
            throw call.refuse("needs two arrays of the same size");
        }
        int otherwise = call.count() == 4 ? 3 : 0;
        DataType type = Supertypes.find(List.of(value, call.type(otherwise))).orElseThrow(call::unsupported);
        Map<Object, Integer> positions = new HashMap<>();
        for (int position = 0; position < keys.size(); position++) {
            positions.putIfAbsent(identity(key, keys, position), position);
        }
        Column results = call.cast(value, type).apply(values).flat();
        UnaryOperator<Column> fallback = call.cast(call.type(otherwise), type);
        return new Bound(type, arguments -> {
            Column subjects = arguments.column(0);
            Column others = fallback.apply(arguments.column(otherwise)).flat();
            ColumnBuilder output = ColumnBuilder.of(type);
            for (int row = 0; row < subjects.size(); row++) {
                Integer found =
                        subjects.isNull(row) ? null : positions.get(identity(subject.unwrapped(), subjects, row));
                output.append(found == null ? others : results, found == null ? row : found);
            }
            return output.build();
        });
    }

    private static @Nullable Object identity(DataType type, Column column, int row) {
        return type.isInteger() ? Numbers.wide(type, column, row) : column.value(row);
    }
}
