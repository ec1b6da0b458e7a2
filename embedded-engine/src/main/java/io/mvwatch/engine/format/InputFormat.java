package io.mvwatch.engine.format;

import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.TupleType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats of INSERT … FORMAT and of Kafka messages, read as ClickHouse reads them with its default settings. */
public enum InputFormat {
    CSV("CSV"),
    CSV_WITH_NAMES("CSVWithNames"),
    TSV("TSV|TabSeparated"),
    TSV_WITH_NAMES("(TSV|TabSeparated)WithNames"),
    JSON_EACH_ROW("JSONEachRow|JSONLines|NDJSON|JSONL");

    private final Pattern names;

    InputFormat(String names) {
        this.names = Pattern.compile(names, Pattern.CASE_INSENSITIVE);
    }

    /** The format of a name; throws {@link UnsupportedException} for any other. */
    public static InputFormat named(String name) {
        return Stream.of(values())
                .filter(format -> format.names.matcher(name).matches())
                .findFirst()
                .orElseThrow(() -> new UnsupportedException("the input format " + name));
    }

    /** Reads rows of the given columns. What ClickHouse would refuse is an {@link ExecutionException} with line and column. */
    public PartialBlock read(byte[] data, List<Field> columns, ZoneId zone) {
        try {
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(data));
        } catch (CharacterCodingException binary) {
            throw new UnsupportedException("reading input that is not UTF-8");
        }
        Header header = new Header(columns, false);
        if (this == JSON_EACH_ROW) {
            return new JsonLinesReader(data, header, zone).read();
        }
        boolean isCsv = this == CSV || this == CSV_WITH_NAMES;
        if (isCsv && columns.stream().anyMatch(column -> column.type() instanceof TupleType)) {
            throw new UnsupportedException("reading a Tuple from CSV");
        }
        Dialect dialect = isCsv ? Dialect.COMMAS : Dialect.CLICKHOUSE_TABS;
        DelimitedRows rows = new DelimitedRows(data, dialect, false);
        List<String> first = rows.peek();
        boolean named = this == CSV_WITH_NAMES
                || this == TSV_WITH_NAMES
                || (first.size() == columns.size() && header.matches(first) == first.size() && !header.isAllText());
        return new DelimitedReader(rows, header, zone)
                .read(named ? rows.take() : columns.stream().map(Field::name).toList());
    }
}
