package io.mvwatch.engine.differential;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.text.Escapes;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.sandbox.QueryRefusedException;
import io.mvwatch.sandbox.testing.SandboxExtension;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result as TabSeparated cells with one character for each byte, or the reason for having none. */
record Answer(
        List<String> names,
        List<String> types,
        List<List<String>> rows,
        @Nullable RuntimeException failure) {
    private static final long MEMORY_LIMIT = 256L << 20;
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e-?\\d+)?");

    static Answer ofClickHouse(String sql) {
        String text;
        try {
            text = new String(
                    SandboxExtension.shared().queryBytes(sql, "TabSeparatedWithNamesAndTypes"),
                    StandardCharsets.ISO_8859_1);
        } catch (QueryRefusedException refused) {
            return failed(refused);
        }
        List<List<String>> lines = Stream.of(text.split("\n", -1))
                .map(line -> List.of(line.split("\t", -1)))
                .toList();
        List<String> unversioned = lines.get(1).stream()
                .map(type -> type.replaceAll("AggregateFunction\\(\\d+, ", "AggregateFunction("))
                .toList();
        return new Answer(lines.get(0), unversioned, lines.subList(2, lines.size() - 1), null);
    }

    static Answer ofEngine(String sql) {
        ZoneId zone = ZoneId.of("UTC");
        try {
            Block block = new QueryRunner(Catalog.EMPTY, new Environment(zone, Instant.now(), "default"), MEMORY_LIMIT)
                    .run(Sql.query(sql))
                    .toBlock();
            List<ValueWriter> writers = IntStream.range(0, block.columns().size())
                    .mapToObj(i -> ValueWriter.of(block.type(i), block.column(i), TextForm.ESCAPED, zone))
                    .toList();
            return new Answer(
                    block.fields().stream().map(field -> escaped(field.name())).toList(),
                    block.fields().stream()
                            .map(field -> escaped(field.type().toString()))
                            .toList(),
                    IntStream.range(0, block.rows())
                            .mapToObj(row -> writers.stream()
                                    .map(writer -> cell(output -> writer.write(row, output)))
                                    .toList())
                            .toList(),
                    null);
        } catch (RuntimeException failure) {
            return failed(failure);
        }
    }

    /** Some of the columns. */
    Answer columns(int from, int to) {
        return new Answer(
                names.subList(from, to),
                types.subList(from, to),
                rows.stream().map(row -> row.subList(from, to)).toList(),
                null);
    }

    Answer sorted() {
        return new Answer(
                names,
                types,
                rows.stream().sorted(Comparator.comparing(Object::toString)).toList(),
                failure);
    }

    boolean hasValuesOf(Answer other, boolean approximate) {
        if (failure != null || other.failure != null || !types.equals(other.types)) {
            return false;
        }
        return rows.equals(other.rows) || (approximate && close(rows.toString(), other.rows.toString()));
    }

    private static boolean close(String left, String right) {
        if (!NUMBER.matcher(left).replaceAll("#").equals(NUMBER.matcher(right).replaceAll("#"))) {
            return false;
        }
        double[] first = numbers(left);
        double[] second = numbers(right);
        return IntStream.range(0, first.length)
                .allMatch(i -> Math.abs(first[i] - second[i]) <= 1e-9 * Math.max(1e-3, Math.abs(first[i])));
    }

    private static double[] numbers(String text) {
        return NUMBER.matcher(text)
                .results()
                .mapToDouble(number -> Double.parseDouble(number.group()))
                .toArray();
    }

    private static Answer failed(RuntimeException failure) {
        return new Answer(List.of(), List.of(), List.of(), failure);
    }

    private static String escaped(String text) {
        return cell(output -> Escapes.write(TextForm.ESCAPED, Bytes.of(text), output));
    }

    private static String cell(Consumer<StringColumnBuilder> writer) {
        StringColumnBuilder output = new StringColumnBuilder();
        writer.accept(output);
        output.endRow();
        return new String(output.build().getBytes(0).toArray(), StandardCharsets.ISO_8859_1);
    }
}
