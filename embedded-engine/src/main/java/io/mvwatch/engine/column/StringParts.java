package io.mvwatch.engine.column;

import java.util.Arrays;
import java.util.List;

/** Lays the strings of several columns side by side, row by row, without flattening constants and dictionaries first. */
public final class StringParts {
    private final byte[][] bytes;
    private final int[][] offsets;
    /** For each column and row, which of its strings stands there. */
    private final int[][] entries;

    private final int rows;

    public StringParts(List<Column> columns, int rows) {
        this.rows = rows;
        bytes = new byte[columns.size()][];
        offsets = new int[columns.size()][];
        entries = new int[columns.size()][];
        int[] first = new int[rows];
        int[] own = Rows.range(0, rows);
        for (int part = 0; part < bytes.length; part++) {
            Column column = columns.get(part);
            StringColumn strings = (StringColumn)
                    (column instanceof ConstantColumn constant
                            ? constant.single()
                            : column instanceof DictionaryColumn coded ? coded.dictionary() : column);
            // A constant is padded, so that it is copied by words too.
            bytes[part] = column instanceof ConstantColumn
                    ? Arrays.copyOf(strings.bytes(), strings.end(0) + ShortCopy.SLACK)
                    : strings.bytes();
            offsets[part] = strings.offsets();
            entries[part] = column instanceof ConstantColumn
                    ? first
                    : column instanceof DictionaryColumn coded ? coded.codes() : own;
        }
    }

    /** One string for each row. */
    public StringColumn concatenated() {
        StringColumn parts = interleaved();
        int[] ends = new int[rows + 1];
        for (int row = 1; row <= rows; row++) {
            ends[row] = parts.offsets()[row * bytes.length];
        }
        return new StringColumn(parts.bytes(), ends);
    }

    /** The first row's strings, then the second's, and so on. */
    public StringColumn interleaved() {
        int[] ends = new int[Rows.checkedLength((long) rows * bytes.length) + 1];
        byte[] all = new byte[Rows.checkedLength(totalLength()) + ShortCopy.SLACK];
        int length = 0;
        int count = 0;
        for (int row = 0; row < rows; row++) {
            for (int part = 0; part < bytes.length; part++) {
                int entry = entries[part][row];
                int from = offsets[part][entry];
                int size = offsets[part][entry + 1] - from;
                ShortCopy.copy(bytes[part], from, all, length, size);
                length += size;
                ends[++count] = length;
            }
        }
        return new StringColumn(all, ends);
    }

    private long totalLength() {
        long total = 0;
        for (int part = 0; part < bytes.length; part++) {
            int[] ends = offsets[part];
            int[] chosen = entries[part];
            for (int row = 0; row < rows; row++) {
                total += ends[chosen[row] + 1] - ends[chosen[row]];
            }
        }
        return total;
    }
}
