package io.mvwatch.engine.aggregate.distinct;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.error.UnsupportedException;
import java.util.List;

/** The state of uniqCombined: a set of hashes, behind a byte that names the container which ClickHouse keeps them in. */
final class CombinedKeys implements GroupState {
    private static final int ARRAY = 1;
    private static final int HASH_TABLE = 2;
    private static final int MOST_IN_ARRAY = 16;

    private final ExactKeys hashes;

    CombinedKeys(int hashBits) {
        hashes = new ExactKeys(hashBits / Byte.SIZE, keys -> Estimates.combined(keys.words(), hashBits));
    }

    @Override
    public void add(List<Column> arguments, int row) {
        hashes.add(arguments, row);
    }

    @Override
    public void merge(BinaryInput input) {
        long container = input.readUnsigned(1);
        if (container != ARRAY && container != HASH_TABLE) {
            throw new UnsupportedException("a state of uniqCombined that has grown into a HyperLogLog");
        }
        hashes.merge(input);
    }

    @Override
    public void write(BinaryOutput output) {
        output.write(hashes.count() <= MOST_IN_ARRAY ? ARRAY : HASH_TABLE, 1);
        hashes.write(output);
    }

    @Override
    public void finish(ColumnBuilder output) {
        hashes.finish(output);
    }

    @Override
    public long byteSize() {
        return hashes.byteSize();
    }
}
