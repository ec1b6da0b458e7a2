package io.mvwatch.engine.aggregate.combinator;

import io.mvwatch.engine.aggregate.state.GroupStates;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** An aggregate for each key within each group. Its argument and its result are maps, the result sorted by key. */
final class KeyedStates implements GroupStates {
    private static final int BYTES_PER_KEY = 96;

    /** What the serialized state holds: each key before its state, or only states, for the keys 0, 1, 2 and so on. */
    enum Form {
        KEYS,
        POSITIONS
    }

    private final Form form;
    private final DataType keyType;
    private final ValueCodec codec;
    private final Comparator<Object> order;
    private final GroupStates inner;
    private final List<SortedMap<Object, Integer>> slots = new ArrayList<>();
    private int slotCount;
    private int capacity;

    KeyedStates(DataType keyType, GroupStates inner, Form form) {
        this.form = form;
        this.keyType = keyType;
        // ClickHouse writes a FixedString key with its length.
        this.codec = ValueCodec.of(keyType.isString() ? Types.STRING : keyType);
        this.order = Values.order(keyType);
        this.inner = inner;
    }

    @Override
    public void grow(int groups) {
        while (slots.size() < groups) {
            slots.add(new TreeMap<>(order));
        }
    }

    /** The entries may hold more than one value after the key. */
    @Override
    public void add(List<Column> arguments, int[] groups) {
        ArrayColumn maps = (ArrayColumn) arguments.get(0);
        List<Column> entries = ((TupleColumn) maps.elements()).elements();
        int[] targets = Rows.take(groups, maps.ownerRows());
        for (int entry = 0; entry < targets.length; entry++) {
            targets[entry] = slot(targets[entry], Values.copy(entries.get(0), entry));
        }
        inner.add(entries.subList(1, entries.size()), targets);
    }

    @Override
    public void merge(int group, BinaryInput input) {
        long count = form == Form.KEYS ? input.readCount() : input.readUnsigned(Long.BYTES);
        for (long position = 0; position != count; position++) {
            inner.merge(slot(group, form == Form.KEYS ? Values.read(codec, input) : position), input);
        }
    }

    @Override
    public void write(int group, BinaryOutput output) {
        if (form == Form.POSITIONS) {
            output.write(slots.get(group).size(), Long.BYTES);
            slots.get(group).values().forEach(slot -> inner.write(slot, output));
            return;
        }
        output.writeVariable(slots.get(group).size());
        slots.get(group).forEach((key, slot) -> {
            codec.write(key, output);
            inner.write(slot, output);
        });
    }

    @Override
    public ArrayColumn result(int groupCount) {
        ColumnBuilder keys = ColumnBuilder.of(keyType);
        IntStream.Builder used = IntStream.builder();
        int[] offsets = new int[groupCount + 1];
        for (int group = 0; group < groupCount; group++) {
            slots.get(group).forEach((key, slot) -> {
                keys.appendValue(key);
                used.add(slot);
            });
            offsets[group + 1] = keys.size();
        }
        return new ArrayColumn(
                new TupleColumn(
                        List.of(
                                keys.build(),
                                inner.result(slotCount).take(used.build().toArray())),
                        keys.size()),
                offsets);
    }

    @Override
    public long byteSize() {
        return inner.byteSize() + BYTES_PER_KEY * ((long) slotCount + slots.size());
    }

    private int slot(int group, Object key) {
        int slot = slots.get(group).computeIfAbsent(key, added -> slotCount++);
        if (slotCount > capacity) {
            capacity = Rows.grownLength(capacity, slotCount);
            inner.grow(capacity);
        }
        return slot;
    }
}
