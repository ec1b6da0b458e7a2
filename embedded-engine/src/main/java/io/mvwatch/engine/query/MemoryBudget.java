package io.mvwatch.engine.query;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.type.Field;
import java.util.ArrayList;
import java.util.List;

/** Counts what the steps of one query hold, and refuses to pass the limit. */
final class MemoryBudget {
    private final long limit;
    private long used;

    MemoryBudget(long limit) {
        this.limit = limit;
    }

    /** An empty share for one step; {@code holder} begins the error's sentence. */
    Reservation reserve(String holder) {
        return new Reservation(holder);
    }

    final class Reservation {
        private final String holder;
        private long bytes;

        private Reservation(String holder) {
            this.holder = holder;
        }

        void resize(long newBytes) {
            used += newBytes - bytes;
            bytes = newBytes;
            if (newBytes > 0 && used > limit) {
                throw new LimitException(holder + " needs more than the memory limit of "
                        + (limit >= 1 << 20 ? (limit >> 20) + " MiB" : limit + " bytes"));
            }
        }

        /** A block that is to be kept, flat; it counts twice, as it will be copied into a larger one. */
        Block keep(Block block) {
            Block flat = block.flat();
            resize(bytes + 2 * flat.byteSize());
            return flat;
        }

        Block collect(List<Field> fields, BlockStream stream) {
            List<Block> blocks = new ArrayList<>();
            stream.forEach(block -> blocks.add(keep(block)));
            return Block.concat(fields, blocks);
        }
    }
}
