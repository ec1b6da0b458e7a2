package io.mvwatch.engine.binary;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;

/** The bytes in which ClickHouse holds a value in memory, which is what its hashes read. */
public final class MemoryImage {
    private final DataType type;
    private final ValueCodec codec;
    private final BinaryOutput output = new BinaryOutput();

    /** The type must {@link #exists have one}. */
    public MemoryImage(DataType type) {
        this.type = type;
        this.codec = ValueCodec.of(type);
    }

    public static boolean exists(DataType type) {
        return type == Types.STRING || Widths.of(type) > 0;
    }

    /** One row's bytes, valid until the next call. */
    public Bytes of(Column column, int row) {
        if (type.isString()) {
            return column.getBytes(row);
        }
        codec.write(column.value(row), output);
        return output.drain();
    }
}
