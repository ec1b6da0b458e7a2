package io.mvwatch.alerting.drift;

import io.mvwatch.engine.sql.Lexeme;
import java.util.List;
import java.util.Set;

/** Breaks SQL into lines. It works on tokens, since a syntax tree would drop codecs, indexes and whatever it cannot parse. */
public final class SqlLayout {
    private static final String INDENTED = "\n    ";
    private static final Set<String> CLAUSES =
            Set.of(("SELECT FROM PREWHERE WHERE GROUP HAVING ORDER LIMIT UNION SETTINGS ENGINE"
                            + " PARTITION PRIMARY TTL REFRESH INNER LEFT RIGHT FULL CROSS COMMENT")
                    .split(" "));

    private SqlLayout() {}

    /** Whether two texts differ in nothing but white space between tokens. */
    public static boolean same(String one, String other) {
        return one.equals(other) || tokens(one).equals(tokens(other));
    }

    /** Gives each clause, column and selected expression a line of its own, however the text was broken before. */
    public static String of(String sql) {
        List<Lexeme> lexemes = Lexeme.split(sql);
        int columnsAt = startOfColumns(lexemes);
        StringBuilder text = new StringBuilder();
        int depth = 0;
        boolean inColumns = false;
        boolean inSelectList = false;
        String gap = "";
        String previous = "";
        for (int index = 0; index < lexemes.size(); index++) {
            String word = lexemes.get(index).text();
            if (lexemes.get(index).kind() == Lexeme.Kind.SPACE) {
                gap = gap.isEmpty() ? " " : gap;
                continue;
            }
            boolean clause = depth == 0 && CLAUSES.contains(word) && !previous.equals(".");
            if (word.equals(")") && --depth == 0 && inColumns) {
                gap = "\n";
                inColumns = false;
            } else if (clause) {
                gap = "\n";
            } else if (index == columnsAt) {
                gap = " ";
            }
            text.append(text.isEmpty() ? "" : gap).append(word);
            depth += word.equals("(") ? 1 : 0;
            inColumns |= index == columnsAt;
            inSelectList = clause ? word.equals("SELECT") : inSelectList;
            boolean startsList = index == columnsAt || (clause && inSelectList);
            boolean endsItem = word.equals(",") && (inColumns ? depth == 1 : depth == 0 && inSelectList);
            gap = startsList || endsItem ? INDENTED : "";
            previous = word;
        }
        return text.toString();
    }

    /** ClickHouse quotes the names in a column list, which is the first bracket of a CREATE. */
    private static int startOfColumns(List<Lexeme> lexemes) {
        int bracket = lexemes.indexOf(new Lexeme(Lexeme.Kind.OTHER, "("));
        boolean opensColumns = bracket > 0
                && lexemes.get(0).text().equals("CREATE")
                && lexemes.stream()
                        .skip(bracket + 1L)
                        .filter(lexeme -> lexeme.kind() != Lexeme.Kind.SPACE)
                        .limit(1)
                        .anyMatch(lexeme -> lexeme.text().startsWith("`"));
        return opensColumns ? bracket : -1;
    }

    private static List<Lexeme> tokens(String sql) {
        return Lexeme.split(sql).stream()
                .filter(lexeme -> lexeme.kind() != Lexeme.Kind.SPACE)
                .toList();
    }
}
