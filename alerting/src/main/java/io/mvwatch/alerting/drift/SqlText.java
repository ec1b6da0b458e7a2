package io.mvwatch.alerting.drift;

import io.mvwatch.checks.finding.Labelled;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits SQL for display. It knows no grammar, so it takes any text and loses none of it. */
public final class SqlText {
    public enum Kind implements Labelled {
        COMMENT,
        STRING,
        NUMBER,
        KEYWORD,
        FUNCTION,
        PLAIN
    }

    public record Piece(Kind kind, String text) {}

    private static final Pattern PIECE = Pattern.compile(
            "(?<comment>--[^\\n]*+)|(?<string>'(?:[^'\\\\]++|\\\\.)*+'?)|`(?:[^`\\\\]++|\\\\.)*+`?"
                    + "|(?<number>\\d[\\w.]*+)|(?<word>[A-Za-z_]\\w*+)|\\s++|.",
            Pattern.DOTALL);
    private static final Pattern COLUMN_LIST = Pattern.compile("CREATE [^(]* \\((?=`)");
    private static final Set<String> KEYWORDS =
            Set.of(("ADD AFTER ALL ALTER AND ANY APPEND ARRAY AS ASC ASOF ATTACH BETWEEN BY CASE CODEC"
                            + " COLUMN COMMENT CREATE CROSS DEFAULT DEFINER DELETE DEPENDS DESC DETACH DISTINCT DROP ELSE END ENGINE EVERY"
                            + " EXISTS FINAL FROM FULL GROUP HAVING IF IN INNER INSERT INTERVAL INTO IS JOIN KEY LEFT LIKE LIMIT"
                            + " MATERIALIZED MODIFY NOT NULL OFFSET ON OR ORDER OVER PARTITION PREWHERE PRIMARY QUERY REFRESH RENAME"
                            + " RIGHT SECURITY SELECT SETTINGS SQL START STOP SYSTEM TABLE THEN TO TRUNCATE TTL UNION USING VIEW WHEN WHERE WITH")
                    .split(" "));
    private static final Set<String> CLAUSES =
            Set.of(("SELECT FROM PREWHERE WHERE GROUP HAVING ORDER LIMIT UNION SETTINGS ENGINE"
                            + " PARTITION PRIMARY TTL REFRESH INNER LEFT RIGHT FULL CROSS COMMENT")
                    .split(" "));

    private SqlText() {}

    public static List<Piece> pieces(String sql) {
        List<Piece> pieces = new ArrayList<>();
        Matcher match = PIECE.matcher(sql);
        while (match.find()) {
            pieces.add(new Piece(kind(match, sql.startsWith("(", match.end())), match.group()));
        }
        return pieces;
    }

    /** ClickHouse stores DDL on one line; this gives each clause, column and selected expression a line of its own. */
    public static String layOut(String sql) {
        if (sql.strip().contains("\n")) {
            return sql;
        }
        StringBuilder text = new StringBuilder();
        Matcher columns = COLUMN_LIST.matcher(sql);
        int columnsAt = columns.lookingAt() ? columns.end() : -1;
        int position = 0;
        int depth = 0;
        String clause = "";
        String lineBreak = "";
        for (Piece piece : pieces(sql)) {
            String word = piece.text();
            position += word.length();
            if (word.isBlank() && !lineBreak.isEmpty()) {
                continue;
            }
            boolean inColumns = clause.equals("columns");
            if (word.equals(")") && --depth == 0 && inColumns) {
                lineBreak = "\n";
                clause = "";
            } else if (depth == 0 && CLAUSES.contains(word) && !text.isEmpty()) {
                lineBreak = "\n";
            }
            if (!lineBreak.isEmpty() && text.charAt(text.length() - 1) == ' ') {
                text.setLength(text.length() - 1);
            }
            text.append(lineBreak).append(word);
            lineBreak = "";
            if (word.equals("(") && depth++ == 0 && position == columnsAt) {
                clause = "columns";
                lineBreak = "\n    ";
            } else if (depth == 0 && CLAUSES.contains(word)) {
                clause = word;
                lineBreak = word.equals("SELECT") ? "\n    " : "";
            } else if (word.equals(",") && (inColumns ? depth == 1 : depth == 0 && clause.equals("SELECT"))) {
                lineBreak = "\n    ";
            }
        }
        return text.toString();
    }

    private static Kind kind(Matcher match, boolean called) {
        if (match.group("word") != null) {
            if (KEYWORDS.contains(match.group())) {
                return Kind.KEYWORD;
            }
            return called ? Kind.FUNCTION : Kind.PLAIN;
        }
        if (match.group("comment") != null) {
            return Kind.COMMENT;
        }
        if (match.group("string") != null) {
            return Kind.STRING;
        }
        return match.group("number") != null ? Kind.NUMBER : Kind.PLAIN;
    }
}
