package io.mvwatch.engine.format;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.column.PartialBlockBuilder;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueReader;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;

/** Turns the rows of a CSV or TSV text into typed columns. */
record DelimitedReader(DelimitedRows rows, Header header, ZoneId zone) {
    /** {@code names} says what each cell of a row holds. */
    PartialBlock read(List<String> names) {
        int[] positions = names.stream().mapToInt(header::position).toArray();
        List<ValueReader> readers =
                header.columns().stream().map(column -> reader(column.type())).toList();
        PartialBlockBuilder builder = new PartialBlockBuilder(header.columns());
        SavedNumbers numbers = new SavedNumbers(rows.dialect() != Dialect.COMMAS);
        if (isRowOfTypes(rows.peek(), positions)) {
            rows.take();
        }
        for (List<String> cells = rows.take(); !cells.isEmpty(); cells = rows.take()) {
            requireWidth(cells, names);
            for (int cell = 0; cell < Math.min(cells.size(), positions.length); cell++) {
                try {
                    if (positions[cell] >= 0 && rows.isWritten(cell)) {
                        int index = cell;
                        String text = header.savedByPeople()
                                ? numbers.plain(
                                        cells.get(cell),
                                        header.columns()
                                                .get(positions[cell])
                                                .type()
                                                .unwrapped(),
                                        () -> place(index, names))
                                : cells.get(cell);
                        header.requireUnambiguous(positions[cell], text);
                        builder.set(
                                positions[cell], readers.get(positions[cell]).value(Bytes.of(text)));
                    }
                } catch (EngineException wrong) {
                    throw wrong.at(place(cell, names));
                }
            }
            builder.endRow();
        }
        numbers.requireNoDoubt();
        return builder.build();
    }

    private String place(int cell, List<String> names) {
        return "line " + rows.line() + ", column " + (cell + 1) + ", " + names.get(cell);
    }

    private ValueReader reader(DataType type) {
        if (type instanceof AggregateFunctionType) {
            return text -> {
                throw new UnsupportedException("reading " + type + " from text");
            };
        }
        ValueReader reader = ValueReader.of(type, rows.dialect().form, zone);
        ValueReader plain = ValueReader.of(type, TextForm.ESCAPED, zone);
        return text -> text.length() == 0 && type.unwrapped().isString()
                ? plain.value(text)
                : text.length() == 0 && header.savedByPeople() ? null : reader.value(text);
    }

    private boolean isRowOfTypes(List<String> cells, int[] positions) {
        return cells.size() == positions.length
                && !header.isAllText()
                && IntStream.range(0, positions.length)
                        .allMatch(cell -> positions[cell] >= 0
                                && cells.get(cell)
                                        .replace("\\'", "'")
                                        .equals(header.columns()
                                                .get(positions[cell])
                                                .type()
                                                .toString()));
    }

    /** Spreadsheets add empty cells at the ends of lines. */
    private void requireWidth(List<String> cells, List<String> names) {
        int shared = Math.min(cells.size(), names.size());
        List<String> rest =
                cells.size() > shared ? cells.subList(shared, cells.size()) : names.subList(shared, names.size());
        boolean tolerated =
                header.savedByPeople() || (rows.dialect().form == TextForm.CSV && cells.size() == names.size() + 1);
        if (!rest.isEmpty() && !(tolerated && rest.stream().allMatch(String::isEmpty))) {
            throw new ExecutionException("The row has " + cells.size() + " values instead of " + names.size())
                    .at("line " + rows.line() + ", column " + (shared + 1));
        }
    }
}
