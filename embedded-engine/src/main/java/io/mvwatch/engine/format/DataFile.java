package io.mvwatch.engine.format;

import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.storage.TableColumn;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a CSV, TSV or JSON Lines file as people save it. The header tells the separator, may stand below a title,
 * and may have its names in any order and case. Errors name the line, the column and the cause.
 */
public final class DataFile {
    private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(json|jsonl|ndjson)");
    private static final Pattern JSON_START = Pattern.compile("\\uFEFF?\\s*(\\[\\s*)?\\{\\s*\"");
    private static final Pattern SEPARATOR_LINE = Pattern.compile("\\uFEFF?\"?sep=([,;|\\t])\"?\\r?\\n");
    private static final int SNIFFED_BYTES = 4096;
    private static final int MOST_TITLE_ROWS = 20;

    /** A way to read the file, and which of its first rows names the most columns. */
    private record Start(Dialect dialect, List<List<String>> rows, int headerRow, int matches) {}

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
                || JSON_START.matcher(firstText()).lookingAt();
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
        Matcher declared = SEPARATOR_LINE.matcher(firstText());
        int skipped = declared.lookingAt() ? 1 : 0;
        Start start = Collections.max(
                likely.stream()
                        .filter(each -> skipped == 0
                                || each.separator == declared.group(1).charAt(0))
                        .map(each -> start(each, skipped))
                        .toList(),
                Comparator.comparingInt(Start::matches)
                        .thenComparing(each ->
                                !each.rows().isEmpty() && each.rows().get(0).size() == positional.size()));
        DelimitedRows rows = new DelimitedRows(data, start.dialect(), true);
        for (int row = 0; row < skipped + start.headerRow(); row++) {
            List<String> title = rows.take();
            if (row >= skipped && filled(title) >= filled(start.rows().get(start.headerRow()))) {
                throw new ExecutionException(
                                "A row above the header is as wide as the header, so it may be data: remove it, or move it below")
                        .at("line " + rows.line() + ", column 1");
            }
        }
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

    /** Below the first row, a header must consist mostly of names, and of more than one, so that no row of data passes for it. */
    private Start start(Dialect dialect, int skipped) {
        List<List<String>> rows = firstRows(dialect).stream().skip(skipped).toList();
        Start best = new Start(dialect, rows, 0, rows.isEmpty() ? 0 : header.matches(rows.get(0)));
        for (int row = 1; row < rows.size(); row++) {
            int matches = header.matches(rows.get(row));
            if (matches > Math.max(1, best.matches()) && 2L * matches > filled(rows.get(row))) {
                best = new Start(dialect, rows, row, matches);
            }
        }
        return best;
    }

    private List<List<String>> firstRows(Dialect dialect) {
        List<List<String>> first = new ArrayList<>();
        try {
            DelimitedRows rows = new DelimitedRows(data, dialect, true);
            while (first.size() <= MOST_TITLE_ROWS && !rows.peek().isEmpty()) {
                first.add(rows.take());
            }
        } catch (ExecutionException otherDialect) {
            // What was read until then is all that speaks for this dialect.
        }
        return first;
    }

    private static long filled(List<String> cells) {
        return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    private String firstText() {
        return new String(data, 0, Math.min(data.length, SNIFFED_BYTES), StandardCharsets.UTF_8);
    }
}
