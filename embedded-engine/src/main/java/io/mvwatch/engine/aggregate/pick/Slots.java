package io.mvwatch.engine.aggregate.pick;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import org.jspecify.annotations.Nullable;

/** At most one value for each group. */
abstract sealed class Slots permits LongSlots, BoxedSlots {
    private final DataType type;
    private final ValueCodec codec;

    Slots(DataType type) {
        this.type = type;
        this.codec = ValueCodec.of(type);
    }

    static Slots of(DataType type, Rule rule) {
        return type.layout() == Layout.LONG ? new LongSlots(type, rule) : new BoxedSlots(type, rule);
    }

    abstract void grow(int capacity);

    /** Keeps a row if the rule prefers it, and tells whether it did. */
    abstract boolean offer(int group, Column column, int row);

    abstract boolean offer(int group, Object value);

    abstract @Nullable Object get(int group);

    abstract long byteSize();

    Column column(int groupCount) {
        ColumnBuilder output = ColumnBuilder.of(type);
        for (int group = 0; group < groupCount; group++) {
            output.appendValue(get(group));
        }
        return output.build();
    }

    /** A String has a 32-bit length that counts a final zero byte, and is -1 where there is no value. */
    @Nullable
    Object read(BinaryInput input) {
        if (type != Types.STRING) {
            return input.readFlag() ? codec.read(input) : null;
        }
        int length = (int) input.readUnsigned(Integer.BYTES);
        if (length <= 0) {
            return null;
        }
        Bytes text = input.readBytes(length);
        return text.at(length - 1) == 0 ? text.slice(0, length - 1) : text;
    }

    void write(int group, BinaryOutput output) {
        Object value = get(group);
        if (type != Types.STRING) {
            output.writeFlag(value != null);
            if (value != null) {
                codec.write(value, output);
            }
        } else if (value instanceof Bytes text) {
            output.write(text.length() + 1L, Integer.BYTES);
            output.writeBytes(text);
            output.write(0, 1);
        } else {
            output.write(-1, Integer.BYTES);
        }
    }
}
