package io.mvwatch.checks.report;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.finding.TextTable;
import java.util.List;

/** Writes Markdown in which users' text stays text. */
public final class Markdown {
    private Markdown() {}

    public static String text(String plain) {
        return plain.replaceAll("\\s+", " ").replaceAll("[\\\\`*_\\[\\]<>|&~]", "\\\\$0");
    }

    public static String table(TextTable table) {
        return row(table.columns()) + "|---".repeat(table.columns().size()) + "|\n"
                + table.rows().stream().map(Markdown::row).collect(joining());
    }

    static String code(String sql) {
        String fence = "```";
        while (sql.contains(fence)) {
            fence += "`";
        }
        return fence + "sql\n" + sql + "\n" + fence + "\n";
    }

    private static String row(List<String> cells) {
        return cells.stream().map(Markdown::text).collect(joining(" | ", "| ", " |\n"));
    }
}
