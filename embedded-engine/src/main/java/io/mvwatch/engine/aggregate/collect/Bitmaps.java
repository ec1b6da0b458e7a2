package io.mvwatch.engine.aggregate.collect;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.type.IntegerType;
import java.util.List;
import java.util.function.BiConsumer;

/** groupBitmap, which collects integers, and the aggregates that combine its states. Each gives the number of members, in their own type. */
public final class Bitmaps {
    private Bitmaps() {}

    public static List<Definition> definitions() {
        return List.of(
                Definition.of("groupBitmap", Bitmaps::collecting),
                Definition.of("groupBitmapOr", call -> combining(call, Bitmap::or)),
                Definition.of("groupBitmapAnd", call -> combining(call, Bitmap::and)),
                Definition.of("groupBitmapXor", call -> combining(call, Bitmap::xor)));
    }

    private static Aggregation collecting(AggregateCall call) {
        if (!(call.require(1).argument(0) instanceof IntegerType type) || !type.isNativeInteger()) {
            throw call.unsupported();
        }
        return Aggregation.perGroup(type, () -> new Members(type, Bitmap::or), true);
    }

    private static Aggregation combining(AggregateCall call, BiConsumer<Bitmap, Bitmap> operation) {
        IntegerType type = Bitmap.memberType(call.require(1).argument(0));
        if (type == null) {
            throw call.unsupported();
        }
        return Aggregation.perGroup(type, () -> new Members(type, operation), false);
    }

    private static final class Members implements GroupState {
        private final IntegerType type;
        private final BiConsumer<Bitmap, Bitmap> operation;
        private final Bitmap bitmap;
        private boolean started;

        Members(IntegerType type, BiConsumer<Bitmap, Bitmap> operation) {
            this.type = type;
            this.operation = operation;
            this.bitmap = new Bitmap(type);
        }

        @Override
        public void add(List<Column> arguments, int row) {
            if (arguments.get(0).value(row) instanceof Long member) {
                bitmap.add(member);
            } else {
                combine(Bitmap.of(type, arguments.get(0), row));
            }
        }

        @Override
        public void merge(BinaryInput input) {
            Bitmap other = new Bitmap(type);
            other.merge(input);
            combine(other);
        }

        private void combine(Bitmap other) {
            if (started) {
                operation.accept(bitmap, other);
            } else {
                bitmap.or(other);
            }
            started = true;
        }

        @Override
        public void write(BinaryOutput output) {
            bitmap.write(output);
        }

        @Override
        public void finish(ColumnBuilder output) {
            output.appendLong(type.wrap(bitmap.size()));
        }

        @Override
        public long byteSize() {
            return bitmap.byteSize();
        }
    }
}
