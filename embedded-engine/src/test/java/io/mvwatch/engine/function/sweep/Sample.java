package io.mvwatch.engine.function.sweep;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.function.string.Latin1;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueReader;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TypeResolver;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A type and its awkward values, as TabSeparated fields. */
record Sample(String name, DataType type, List<String> fields, Column column) {
    static final Map<String, Sample> ALL = Sweep.lines("samples.txt").stream()
            .map(Sample::parse)
            .collect(Collectors.toMap(Sample::name, sample -> sample));

    private static Sample parse(String line) {
        String[] parts = line.split(" \\| ", 3);
        DataType type = TypeResolver.parse(parts[1]);
        List<String> fields = List.of(parts[2].split(" ; ", -1));
        ColumnBuilder column = ColumnBuilder.of(type);
        ValueReader reader = ValueReader.of(type, TextForm.ESCAPED, ZoneOffset.UTC);
        fields.forEach(field -> reader.read(Bytes.of(field), column));
        return new Sample(parts[0], type, fields, column.build());
    }

    /** All values as a constant array. Times keep their offset, as a local time may be ambiguous. */
    String array() {
        ValueWriter writer = ValueWriter.of(type, column, TextForm.QUOTED, ZoneOffset.UTC);
        String values = IntStream.range(0, fields.size())
                .mapToObj(row -> type.isDateTime() ? quote(fields.get(row)) : Latin1.text(writer.bytes(row)))
                .collect(Collectors.joining(",", "[", "]"));
        return "CAST(" + quote(values) + ", " + quote("Array(" + type + ")") + ")";
    }

    /** One value as a constant expression. */
    String literal(int row) {
        if (type instanceof MapType) {
            return array() + "[" + (row + 1) + "]";
        }
        String plain = type.unwrapped().isDateTime()
                ? fields.get(row)
                : Latin1.text(ValueWriter.of(type, column, TextForm.PLAIN, ZoneOffset.UTC)
                        .bytes(row));
        return "CAST(" + (column.isNull(row) ? "NULL" : quote(plain)) + ", " + quote(type.toString()) + ")";
    }

    /** A literal of the bytes that the characters of {@code text} stand for. */
    static String quote(String text) {
        return text.chars()
                .mapToObj(value -> value < ' ' || value > '~'
                        ? "\\x%02X".formatted(value)
                        : (value == '\'' || value == '\\' ? "\\" : "") + (char) value)
                .collect(Collectors.joining("", "'", "'"));
    }
}
