package io.mvwatch.engine.aggregate.distinct;

import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.aggregate.state.SizeGauge;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Runs;
import io.mvwatch.engine.hash.IntegerHashes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The states of uniq. */
final class UniqStates implements GroupStates {
    private final Function<List<Column>, long[]> hasher;
    private final boolean mixes;
    private final RepeatRemover remover = new RepeatRemover();
    private final SizeGauge gauge = new SizeGauge();
    private @Nullable ThinnedHashes[] sets = new ThinnedHashes[0];

    /** {@code mixes} says whether the numbers that {@code hasher} gives are hashed once more. */
    UniqStates(Function<List<Column>, long[]> hasher, boolean mixes) {
        this.hasher = hasher;
        this.mixes = mixes;
    }

    @Override
    public void grow(int capacity) {
        sets = Arrays.copyOf(sets, capacity);
    }

    @Override
    public void add(List<Column> arguments, int[] groups) {
        int[] hashes = hashes(hasher.apply(arguments));
        if (Runs.seemLong(groups)) {
            for (int from = 0, to; from < groups.length; from = to) {
                to = Runs.end(groups, from);
                set(groups[from]).addAll(hashes, from, to);
            }
        } else {
            addEach(hashes, groups);
        }
        gauge.count(groups.length);
    }

    @Override
    public void merge(int group, BinaryInput input) {
        set(group).merge(input);
        gauge.count(1);
    }

    @Override
    public void write(int group, BinaryOutput output) {
        set(group).write(output);
    }

    @Override
    public Column result(int groupCount) {
        return new LongColumn(IntStream.range(0, groupCount)
                .mapToLong(group -> set(group).estimate())
                .toArray());
    }

    @Override
    public long byteSize() {
        return gauge.read(sets, ThinnedHashes::byteSize);
    }

    private int[] hashes(long[] keys) {
        int[] hashes = new int[keys.length];
        for (int row = 0; row < keys.length; row++) {
            hashes[row] = (int) (mixes ? IntegerHashes.mix64(keys[row]) : keys[row]);
        }
        return hashes;
    }

    private void addEach(int[] hashes, int[] groups) {
        for (int row = 0; row < groups.length; row++) {
            set(groups[row]).add(hashes[row]);
        }
    }

    private ThinnedHashes set(int group) {
        ThinnedHashes set = sets[group];
        if (set == null) {
            set = new ThinnedHashes(remover);
            sets[group] = set;
        }
        return set;
    }
}
