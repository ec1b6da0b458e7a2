package io.mvwatch.engine.aggregate.collect;

import io.mvwatch.engine.aggregate.state.GroupState;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.error.UnsupportedException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The state of topK: how often each value was seen. It answers only where ClickHouse's counters are exact. */
final class Frequencies implements GroupState {
    private static final int BYTES_PER_ENTRY = 128;

    private final ValueCodec codec;
    private final int wanted;
    private final long counters;
    private final Map<Object, Long> counts = new LinkedHashMap<>();

    Frequencies(ValueCodec codec, int wanted, long counters) {
        this.codec = codec;
        this.wanted = wanted;
        this.counters = counters;
    }

    @Override
    public void add(List<Column> arguments, int row) {
        count(
                Values.copy(arguments.get(0), row),
                arguments.size() > 1 ? arguments.get(1).getLong(row) : 1);
    }

    @Override
    public void merge(BinaryInput input) {
        for (int left = input.readCount(); left > 0; left--) {
            count(Values.read(codec, input), input.readVariable());
        }
    }

    @Override
    public void write(BinaryOutput output) {
        output.writeVariable(counts.size());
        counts.forEach((value, count) -> {
            codec.write(value, output);
            output.writeVariable(count);
        });
    }

    @Override
    public void finish(ColumnBuilder output) {
        List<Map.Entry<Object, Long>> top = counts.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(wanted + 1L)
                .toList();
        if (top.stream().map(Map.Entry::getValue).distinct().count() < top.size()) {
            throw new UnsupportedException("topK over values that are equally frequent, whose order is not defined");
        }
        output.appendValue(top.stream().limit(wanted).map(Map.Entry::getKey).toList());
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_ENTRY * counts.size();
    }

    private void count(Object value, long weight) {
        counts.merge(value, weight, Long::sum);
        if (counts.size() > counters) {
            throw new UnsupportedException(
                    "topK over more than " + counters + " different values, where ClickHouse estimates");
        }
    }
}
