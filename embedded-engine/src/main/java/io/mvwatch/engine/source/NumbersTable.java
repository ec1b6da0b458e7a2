package io.mvwatch.engine.source;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code numbers(first, count, step)}; {@code count} is unsigned, so -1 is as good as endless. */
public record NumbersTable(long first, long count, long step) implements Table {
    private static final List<Field> FIELDS = List.of(new Field("number", Types.UINT64));
    private static final int BLOCK_ROWS = 8192;

    @Override
    public List<Field> columns() {
        return FIELDS;
    }

    @Override
    public BlockStream read(List<String> columns, boolean isFinal) {
        return read(BLOCK_ROWS);
    }

    /** The numbers in blocks of a given size. */
    public BlockStream read(int blockRows) {
        return new BlockStream() {
            private long next = first;
            private long left = count == 0 ? 0 : Long.divideUnsigned(count - 1, step) + 1;

            @Override
            public @Nullable Block next() {
                if (left == 0) {
                    return null;
                }
                long[] values = new long[left < 0 || left > blockRows ? blockRows : (int) left];
                for (int row = 0; row < values.length; row++) {
                    values[row] = next + row * step;
                }
                next += values.length * step;
                left -= values.length;
                return new Block(FIELDS, List.of(new LongColumn(values)), values.length);
            }
        };
    }
}
