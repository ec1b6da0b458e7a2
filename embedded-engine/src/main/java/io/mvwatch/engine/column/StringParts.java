package io.mvwatch.engine.column;

import java.util.Arrays;
import java.util.List;

/** Lays the strings of several columns side by side, row by row, without flattening constants and dictionaries first. */
public final class StringParts {
    private final List<Column> columns;
    private final int rows;

    public StringParts(List<Column> columns, int rows) {
        this.columns = columns.stream()
                .map(column -> column instanceof DictionaryColumn coded
                                && coded.dictionary().size() > rows
                        ? column.flat()
                        : column)
                .toList();
        this.rows = rows;
    }

    /** One string for each row. */
    public StringColumn concatenated() {
        StringColumn parts = interleaved();
        int[] offsets = parts.offsets();
        int count = columns.size();
        int[] ends = new int[rows + 1];
        for (int row = 1; row <= rows; row++) {
            ends[row] = offsets[row * count];
        }
        return new StringColumn(parts.bytes(), ends);
    }

    /** The first row's strings, then the second's, and so on. */
    public StringColumn interleaved() {
        if (rows > 1 && columns.stream().allMatch(ConstantColumn.class::isInstance)) {
            return repeated(new StringParts(columns, 1).interleaved());
        }
        int[] starts = new int[Rows.checkedLength((long) rows * columns.size())];
        int[] lengths = new int[starts.length + 1];
        long total =
                columns.stream().mapToLong(column -> byteCount(strings(column))).sum();
        byte[] source = new byte[Rows.checkedLength(total) + ShortCopy.SLACK];
        int base = 0;
        for (int part = 0; part < columns.size(); part++) {
            Column column = columns.get(part);
            StringColumn strings = strings(column);
            System.arraycopy(strings.bytes(), 0, source, base, byteCount(strings));
            if (column instanceof ConstantColumn) {
                placeConstant(strings.length(0), base, part, starts, lengths);
            } else {
                int[] entries = column instanceof DictionaryColumn coded ? coded.codes() : Rows.range(0, rows);
                place(strings.offsets(), entries, base, part, starts, lengths);
            }
            base += byteCount(strings);
        }
        return StringColumn.ofRanges(source, starts, lengths);
    }

    /** Each copy doubles what is there. */
    private StringColumn repeated(StringColumn row) {
        int width = byteCount(row);
        int total = Rows.checkedLength((long) width * rows);
        byte[] bytes = Arrays.copyOf(row.bytes(), total + ShortCopy.SLACK);
        for (int done = width; done < total; done *= 2) {
            System.arraycopy(bytes, 0, bytes, done, Math.min(done, total - done));
        }
        int[] offsets = new int[Rows.checkedLength((long) rows * row.size()) + 1];
        int step = row.size();
        for (int part = 1; part <= step; part++) {
            int end = row.offsets()[part];
            for (int copy = 0; copy < rows; copy++) {
                offsets[copy * step + part] = end + copy * width;
            }
        }
        return new StringColumn(bytes, offsets);
    }

    private void placeConstant(int length, int base, int part, int[] starts, int[] lengths) {
        int step = columns.size();
        for (int row = 0; row < rows; row++) {
            starts[row * step + part] = base;
            lengths[row * step + part + 1] = length;
        }
    }

    private void place(int[] offsets, int[] entries, int base, int part, int[] starts, int[] lengths) {
        int step = columns.size();
        for (int row = 0; row < rows; row++) {
            int start = offsets[entries[row]];
            int end = offsets[entries[row] + 1];
            starts[row * step + part] = base + start;
            lengths[row * step + part + 1] = end - start;
        }
    }

    private static StringColumn strings(Column column) {
        return (StringColumn)
                (column instanceof ConstantColumn constant
                        ? constant.single()
                        : column instanceof DictionaryColumn coded ? coded.dictionary() : column);
    }

    private static int byteCount(StringColumn strings) {
        return strings.offsets()[strings.size()];
    }
}
