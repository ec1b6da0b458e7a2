package io.mvwatch.engine.column;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Rows in columns, with names and types. It may have rows and no columns. */
public record Block(List<Field> fields, List<Column> columns, int rows) {
    public Block {
        fields = List.copyOf(fields);
        columns = List.copyOf(columns);
        if (fields.size() != columns.size() || columns.stream().anyMatch(column -> column.size() != rows)) {
            throw new IllegalArgumentException("The columns do not fit " + fields + " and " + rows + " rows");
        }
    }

    /** The rows of all blocks, which have the columns of {@code fields} in that order. */
    public static Block concat(List<Field> fields, List<Block> blocks) {
        List<Column> columns = IntStream.range(0, fields.size())
                .mapToObj(i -> Columns.concat(
                        fields.get(i).type(),
                        blocks.stream().map(block -> block.column(i)).toList()))
                .toList();
        return new Block(
                fields,
                columns,
                Rows.checkedLength(blocks.stream().mapToLong(Block::rows).sum()));
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public Column column(String name) {
        return columns.get(require(name));
    }

    public DataType type(int index) {
        return fields.get(index).type();
    }

    /** The position of the first column of this name, or -1. */
    public int indexOf(String name) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equals(name)) {
                return i;
            }
        }
        return -1;
    }

    /** Only the named columns, in the order given. */
    public Block select(List<String> names) {
        List<Integer> indexes = names.stream().map(this::require).toList();
        return new Block(
                indexes.stream().map(fields::get).toList(),
                indexes.stream().map(columns::get).toList(),
                rows);
    }

    /** This block with a column added, or put in place of the one of that name. */
    public Block with(Field field, Column column) {
        List<Field> newFields = new ArrayList<>(fields);
        List<Column> newColumns = new ArrayList<>(columns);
        int index = indexOf(field.name());
        if (index < 0) {
            newFields.add(field);
            newColumns.add(column);
        } else {
            newFields.set(index, field);
            newColumns.set(index, column);
        }
        return new Block(newFields, newColumns, rows);
    }

    public Block take(int[] positions) {
        return new Block(fields, Columns.take(columns, positions), positions.length);
    }

    public Block filter(boolean[] keep) {
        int[] positions = Rows.where(keep, true);
        return positions.length == rows ? this : take(positions);
    }

    public Block slice(int from, int to) {
        return from == 0 && to == rows
                ? this
                : new Block(
                        fields,
                        columns.stream().map(column -> column.slice(from, to)).toList(),
                        to - from);
    }

    /** The same rows without constant or dictionary columns. */
    public Block flat() {
        return new Block(fields, columns.stream().map(Column::flat).toList(), rows);
    }

    public long byteSize() {
        return columns.stream().mapToLong(Column::byteSize).sum();
    }

    private int require(String name) {
        int index = indexOf(name);
        if (index < 0) {
            throw new ExecutionException("There is no column " + name);
        }
        return index;
    }
}
