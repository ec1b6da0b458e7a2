package io.mvwatch.web.render;

import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.engine.sql.Lexeme;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A stretch of SQL with the class that colours it. */
public record Highlight(Kind kind, String text) {
    public enum Kind implements Labelled {
        COMMENT,
        STRING,
        NUMBER,
        KEYWORD,
        FUNCTION,
        PLAIN
    }

    private static final Set<String> KEYWORDS =
            Set.of(("ADD AFTER ALL ALTER AND ANY APPEND ARRAY AS ASC ASOF ATTACH BETWEEN BY CASE CODEC"
                            + " COLUMN COMMENT CREATE CROSS DEFAULT DEFINER DELETE DEPENDS DESC DETACH DISTINCT DROP ELSE END ENGINE EVERY"
                            + " EXISTS FINAL FROM FULL GROUP HAVING IF IN INNER INSERT INTERVAL INTO IS JOIN KEY LEFT LIKE LIMIT"
                            + " MATERIALIZED MODIFY NOT NULL OFFSET ON OR ORDER OVER PARTITION PREWHERE PRIMARY QUERY REFRESH RENAME"
                            + " RIGHT SECURITY SELECT SETTINGS SQL START STOP SYSTEM TABLE THEN TO TRUNCATE TTL UNION USING VIEW WHEN WHERE WITH")
                    .split(" "));

    /** Neighbouring plain stretches are joined, which keeps a long repair's markup small. */
    static List<Highlight> of(String sql) {
        List<Lexeme> lexemes = Lexeme.split(sql);
        List<Highlight> stretches = new ArrayList<>();
        StringBuilder plain = new StringBuilder();
        for (int index = 0; index < lexemes.size(); index++) {
            Lexeme lexeme = lexemes.get(index);
            Kind kind = kind(
                    lexeme,
                    index + 1 < lexemes.size() && lexemes.get(index + 1).text().equals("("));
            if (kind == Kind.PLAIN) {
                plain.append(lexeme.text());
            } else {
                stretches.add(new Highlight(Kind.PLAIN, plain.toString()));
                stretches.add(new Highlight(kind, lexeme.text()));
                plain.setLength(0);
            }
        }
        stretches.add(new Highlight(Kind.PLAIN, plain.toString()));
        return stretches;
    }

    private static Kind kind(Lexeme lexeme, boolean called) {
        return switch (lexeme.kind()) {
            case WORD -> KEYWORDS.contains(lexeme.text()) ? Kind.KEYWORD : called ? Kind.FUNCTION : Kind.PLAIN;
            case STRING -> Kind.STRING;
            case NUMBER -> Kind.NUMBER;
            case COMMENT -> Kind.COMMENT;
            case SPACE, OTHER -> Kind.PLAIN;
        };
    }
}
