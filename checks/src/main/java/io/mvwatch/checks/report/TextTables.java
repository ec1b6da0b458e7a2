package io.mvwatch.checks.report;

import io.mvwatch.checks.finding.TextTable;
import java.util.List;
import java.util.stream.Stream;

/** Lays out rows in columns for a terminal. */
public final class TextTables {
    private static final int WIDEST_CELL = 60;

    private TextTables() {}

    /** The header, then the rows. A column of numbers is aligned to the right. */
    public static List<String> lines(TextTable table) {
        List<List<String>> rows = Stream.concat(Stream.of(table.columns()), table.rows().stream())
                .map(row -> row.stream().map(TextTables::cell).toList())
                .toList();
        List<StringBuilder> lines =
                rows.stream().map(row -> new StringBuilder()).toList();
        for (int index = 0; index < table.columns().size(); index++) {
            int column = index;
            int width = rows.stream()
                    .mapToInt(row -> row.get(column).length())
                    .max()
                    .orElse(0);
            boolean numbers =
                    rows.stream().skip(1).allMatch(row -> row.get(column).matches("-?[\\d.e+-]+|" + TextTable.ABSENT));
            for (int row = 0; row < rows.size(); row++) {
                String cell = rows.get(row).get(column);
                String padding = " ".repeat(width - cell.length());
                lines.get(row).append(numbers ? padding + cell : cell + padding).append("  ");
            }
        }
        return lines.stream().map(line -> line.toString().stripTrailing()).toList();
    }

    /** The text without control characters, which a terminal would obey. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}&&[^\\n]]", "\uFFFD");
    }

    private static String cell(String value) {
        String line = printable(value.replace("\n", "\\n").replace("\t", "\\t"));
        return line.length() > WIDEST_CELL ? line.substring(0, WIDEST_CELL - 1) + "…" : line;
    }
}
