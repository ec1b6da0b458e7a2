package io.mvwatch.engine.format;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** A Dynamic in the Native format: a Variant of the types that each block lists, and one more that holds all others as strings. */
final class NativeDynamic implements NativeColumn {
    private static final String SHARED = "SharedVariant";

    private List<DataType> types = List.of();
    private NativeVariant variant = new NativeVariant(types);
    private int shared;

    @Override
    public void readPrefix(BinaryInput input) {
        long version = input.readUnsigned(Long.BYTES);
        if (version == 1) {
            input.readVariable(); // A limit that says nothing about the data.
        } else if (version != 2) {
            throw new UnsupportedException("version " + version + " of a Dynamic in the Native format");
        }
        SortedSet<String> names = new TreeSet<>(Set.of(SHARED));
        for (int left = input.readCount(); left > 0; left--) {
            names.add(input.readString().toString());
        }
        shared = names.headSet(SHARED).size();
        types = names.stream()
                .map(name -> name.equals(SHARED) ? Types.STRING : TypeResolver.parse(name))
                .toList();
        variant = new NativeVariant(types);
        variant.readPrefix(input);
    }

    @Override
    public Column read(BinaryInput input, int rows) {
        return variant.read(
                input,
                rows,
                (index, value) -> index == shared
                        ? ValueCodec.readDynamic(new BinaryInput((Bytes) Objects.requireNonNull(value)))
                        : new TypedValue(types.get(index), value));
    }
}
