package io.mvwatch.engine.format;

import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes one line for each row. */
record LineWriter(List<Field> fields, ZoneId zone, Consumer<Bytes> output) {
    /** {@code headerLines} is 1 for the names, and 2 for the names and the types. */
    void separated(BlockStream blocks, TextForm form, int headerLines) {
        String separator = form == TextForm.CSV ? "," : "\t";
        List<Field> headings = form == TextForm.CSV
                ? fields.stream().flatMap(LineWriter::cellsOf).toList()
                : fields;
        for (int line = 0; line < headerLines; line++) {
            Function<Field, String> text =
                    line == 0 ? Field::name : field -> field.type().toString();
            output.accept(Bytes.of(headings.stream()
                    .map(text)
                    .map(heading -> escaped(form, heading))
                    .collect(Collectors.joining(separator, "", "\n"))));
        }
        write(blocks, form, column -> column == 0 ? "" : separator, "\n");
    }

    void objects(BlockStream blocks) {
        write(
                blocks,
                TextForm.JSON,
                column -> (column == 0 ? "{" : ",")
                        + escaped(TextForm.JSON, fields.get(column).name()) + ":",
                "}\n");
    }

    /** CSV gives each element of a tuple its own cell. */
    private static Stream<Field> cellsOf(Field field) {
        return field.type() instanceof TupleType tuple
                ? IntStream.range(0, tuple.elements().size())
                        .boxed()
                        .flatMap(i -> cellsOf(new Field(
                                field.name() + "."
                                        + (tuple.names().isEmpty()
                                                ? Integer.toString(i + 1)
                                                : tuple.names().get(i)),
                                tuple.elements().get(i))))
                : Stream.of(field);
    }

    private void write(BlockStream blocks, TextForm form, IntFunction<String> beforeColumn, String afterRow) {
        List<Bytes> prefixes = IntStream.range(0, fields.size())
                .mapToObj(beforeColumn)
                .map(Bytes::of)
                .toList();
        Bytes suffix = Bytes.of(afterRow);
        blocks.forEach(block -> {
            List<ValueWriter> writers = IntStream.range(0, fields.size())
                    .mapToObj(i -> ValueWriter.of(block.type(i), block.column(i), form, zone))
                    .toList();
            StringColumnBuilder text = new StringColumnBuilder();
            for (int row = 0; row < block.rows(); row++) {
                for (int column = 0; column < writers.size(); column++) {
                    text.write(prefixes.get(column));
                    writers.get(column).write(row, text);
                }
                text.write(suffix);
            }
            text.endRow();
            output.accept(text.build().getBytes(0));
        });
    }

    private static String escaped(TextForm form, String text) {
        return ValueWriter.of(Types.STRING, StringColumn.of(text), form, ZoneOffset.UTC)
                .text(0);
    }
}
