package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The columns that a table has besides those that it declares. */
final class VirtualColumns {
    private static final DataType NAME = new LowCardinalityType(Types.STRING);
    private static final Field TABLE = new Field("_table", NAME);
    private static final Field DATABASE = new Field("_database", NAME);

    private VirtualColumns() {}

    static List<Field> of(TableSchema schema) {
        Stream<Field> own =
                schema.engine().isMergeTree() ? StoredTable.PART_COLUMNS.stream() : KafkaColumns.of(schema).stream();
        return Stream.concat(own, Stream.of(TABLE, DATABASE))
                .filter(field -> schema.find(field.name()).isEmpty())
                .toList();
    }

    /** Reads a table, and answers for the columns that name it. */
    static BlockStream withNames(
            TableName table, TableSchema schema, List<String> names, Function<List<String>, BlockStream> reader) {
        List<Field> wanted = Stream.of(TABLE, DATABASE)
                .filter(field -> names.contains(field.name())
                        && schema.find(field.name()).isEmpty())
                .toList();
        if (wanted.isEmpty()) {
            return reader.apply(names);
        }
        return reader.apply(names.stream()
                        .filter(name -> !wanted.contains(new Field(name, NAME)))
                        .toList())
                .map(block -> {
                    Block named = block;
                    for (Field field : wanted) {
                        named = named.with(
                                field,
                                Columns.constant(
                                        NAME,
                                        Bytes.of(field.equals(TABLE) ? table.name() : table.database()),
                                        block.rows()));
                    }
                    return named;
                });
    }
}
