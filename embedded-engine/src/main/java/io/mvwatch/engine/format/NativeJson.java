package io.mvwatch.engine.format;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.ValueCodec;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.JsonObject;
import io.mvwatch.engine.column.ObjectColumn;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** JSON in the Native format: a column for each typed path and for each path that the block lists, and a map of all others. */
final class NativeJson implements NativeColumn {
    private final JsonType type;
    private final NativeColumn others = NativeColumn.of(new MapType(Types.STRING, Types.STRING));
    private final Map<String, NativeColumn> decoders = new LinkedHashMap<>();

    NativeJson(JsonType type) {
        this.type = type;
    }

    @Override
    public void readPrefix(BinaryInput input) {
        long version = input.readUnsigned(Long.BYTES);
        if (version == 0) {
            input.readVariable(); // A limit that says nothing about the data.
        } else if (version != 2) {
            throw new UnsupportedException("version " + version + " of JSON in the Native format");
        }
        decoders.clear();
        type.typedPaths().forEach((path, declared) -> decoders.put(path, NativeColumn.of(declared)));
        for (int left = input.readCount(); left > 0; left--) {
            decoders.put(input.readString().toString(), new NativeDynamic());
        }
        decoders.values().forEach(decoder -> decoder.readPrefix(input));
    }

    @Override
    public Column read(BinaryInput input, int rows) {
        Map<String, Column> columns = new LinkedHashMap<>();
        decoders.forEach((path, decoder) -> columns.put(path, decoder.read(input, rows)));
        ArrayColumn rest = (ArrayColumn) others.read(input, rows);
        List<SortedMap<String, TypedValue>> objects =
                IntStream.range(0, rows).mapToObj(row -> otherPaths(rest, row)).toList();
        columns.forEach((path, column) -> {
            DataType declared = type.typedPaths().get(path);
            for (int row = 0; row < rows; row++) {
                if (declared != null || !column.isNull(row)) {
                    objects.get(row)
                            .put(
                                    path,
                                    declared == null
                                            ? ObjectColumn.typed(column, row)
                                            : new TypedValue(declared, column.value(row)));
                }
            }
        });
        return new ObjectColumn(objects.stream().map(JsonObject::new).toArray());
    }

    private static SortedMap<String, TypedValue> otherPaths(ArrayColumn maps, int row) {
        TupleColumn entries = (TupleColumn) maps.elements();
        SortedMap<String, TypedValue> paths = new TreeMap<>();
        for (int entry = maps.start(row); entry < maps.end(row); entry++) {
            paths.put(
                    entries.element(0).getString(entry),
                    ValueCodec.readDynamic(new BinaryInput(entries.element(1).getBytes(entry))));
        }
        return paths;
    }
}
