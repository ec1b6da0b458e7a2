package io.mvwatch.engine.view;

import com.google.common.base.Suppliers;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.KeyedTable;
import io.mvwatch.engine.storage.JoinRows;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A table of the Join engine as joinGet reads it during one statement. */
final class JoinLookup implements KeyedTable {
    private final List<Field> keys;
    private final List<Field> attributes;
    private final Supplier<KeyedRows> rows;

    JoinLookup(StoredTable table, QueryRunner runner) {
        JoinRows join = new JoinRows(table.schema());
        keys = join.keys().stream()
                .map(key -> table.schema().column(key).field())
                .toList();
        attributes = table.schema().fields(column -> column.isStored() && !keys.contains(column.field()));
        List<Field> fields = Stream.concat(keys.stream(), attributes.stream()).toList();
        List<String> names = fields.stream().map(Field::name).toList();
        rows = Suppliers.memoize(() -> KeyedRows.byKey(
                Block.concat(
                        fields,
                        table.read(names, false, runner)
                                .map(block -> block.select(names))
                                .toList()),
                keys.size(),
                false));
    }

    @Override
    public List<DataType> keyTypes() {
        return keys.stream().map(Field::type).toList();
    }

    @Override
    public List<Field> attributes() {
        return attributes;
    }

    @Override
    public Column absent(Field attribute) {
        return Columns.defaults(attribute.type(), 1);
    }

    @Override
    public Block rows() {
        return rows.get().rows();
    }

    @Override
    public int[] find(List<Column> sought, int count) {
        return rows.get().find(sought, count);
    }
}
