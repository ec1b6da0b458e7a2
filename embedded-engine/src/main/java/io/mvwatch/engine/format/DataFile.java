package io.mvwatch.engine.format;

import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.storage.TableColumn;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads a CSV, TSV or JSON Lines file as people save it. The header tells the separator, and its names may come in any
 * order and case. Errors name the line, the column and the cause.
 */
public final class DataFile {
    private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(json|jsonl|ndjson)");
    private static final Pattern JSON_START = Pattern.compile("\\uFEFF?\\s*(\\[\\s*)?\\{\\s*\"");
    private static final int SNIFFED_BYTES = 4096;

    private final String name;
    private final byte[] data;
    private final List<TableColumn> columns;
    private final Header header;

    /** {@code columns} are those that the file may hold; its {@code name} hints at the format. */
    public DataFile(String name, byte[] data, List<TableColumn> columns) {
        this.name = name;
        this.data = data;
        this.columns = columns;
        this.header = new Header(columns.stream().map(TableColumn::field).toList(), true);
    }

    /** The rows, with only those columns that the file has. */
    public PartialBlock read(ZoneId zone) {
        boolean isJson = JSON_NAME.matcher(name).matches()
                || JSON_START
                        .matcher(new String(data, 0, Math.min(data.length, SNIFFED_BYTES), StandardCharsets.UTF_8))
                        .lookingAt();
        PartialBlock rows = isJson ? new JsonLinesReader(data, header, zone).read() : readDelimited(zone);
        header.requireNoMisspelling(columns.stream()
                .filter(column -> column.kind() == ColumnDeclaration.Kind.ORDINARY)
                .map(TableColumn::name)
                .toList());
        List<String> present =
                columns.stream().map(TableColumn::name).filter(header::wasFound).toList();
        Map<String, boolean[]> omitted = new HashMap<>(rows.omitted());
        omitted.keySet().retainAll(present);
        return new PartialBlock(rows.block().select(present), omitted);
    }

    private PartialBlock readDelimited(ZoneId zone) {
        List<String> positional = columns.stream()
                .filter(TableColumn::inAsterisk)
                .map(TableColumn::name)
                .toList();
        List<Dialect> likely = name.toLowerCase(Locale.ROOT).endsWith(".csv")
                ? List.of(Dialect.COMMAS, Dialect.SEMICOLONS, Dialect.QUOTED_TABS, Dialect.BARS)
                : List.of(
                        Dialect.CLICKHOUSE_TABS, Dialect.COMMAS, Dialect.SEMICOLONS, Dialect.QUOTED_TABS, Dialect.BARS);
        Dialect dialect = Collections.max(
                likely,
                Comparator.<Dialect>comparingInt(each -> header.matches(firstRow(each)))
                        .thenComparing(each -> firstRow(each).size() == positional.size()));
        DelimitedRows rows = new DelimitedRows(data, dialect, true);
        List<String> first = rows.peek();
        if (first.isEmpty() || header.matches(first) > 0) {
            return new DelimitedReader(rows, header, zone).read(rows.take());
        } else if (first.size() != positional.size() || header.isAllText()) {
            throw new ExecutionException(
                            "The first line must name the columns, such as " + String.join(",", positional))
                    .at("line " + rows.line() + ", column 1");
        }
        return new DelimitedReader(rows, header, zone).read(positional);
    }

    private List<String> firstRow(Dialect dialect) {
        try {
            return new DelimitedRows(data, dialect, true).peek();
        } catch (ExecutionException otherDialect) {
            return List.of();
        }
    }
}
