package io.mvwatch.engine.analysis;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.KeyIndex;
import io.mvwatch.engine.column.Keys;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Kernel;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The kernel of IN; its members are gathered when the first row asks. The first argument is the left
 * side as written, and the others are its parts in the members' types. A NULL part matches nothing.
 */
final class ValueSet implements Kernel {
    private final List<DataType> types;
    private final Supplier<List<Column>> members;
    private @Nullable KeyIndex index;

    ValueSet(List<DataType> types, Supplier<List<Column>> members) {
        this.types = types;
        this.members = members;
    }

    @Override
    public Column apply(Arguments arguments) {
        List<Column> probes = IntStream.range(1, arguments.count())
                .mapToObj(arguments::encoded)
                .toList();
        Keys keys = Keys.withoutNulls(probes, arguments.rows());
        long[] found = new long[arguments.rows()];
        int[] ids = keys.rows().length == 0 ? new int[0] : index().find(keys.columns(), keys.rows().length);
        for (int i = 0; i < ids.length; i++) {
            found[keys.rows()[i]] = ids[i] < 0 ? 0 : 1;
        }
        Column left = arguments.encoded(0);
        return Columns.isNullable(left)
                ? new NullableColumn(
                        new LongColumn(found), NullableColumn.wrap(left).nulls())
                : new LongColumn(found);
    }

    private KeyIndex index() {
        if (index == null) {
            List<Column> columns = members.get();
            Keys keys = Keys.withoutNulls(
                    columns, columns.isEmpty() ? 0 : columns.get(0).size());
            index = new KeyIndex(types);
            index.add(keys.columns(), keys.rows().length);
        }
        return index;
    }
}
