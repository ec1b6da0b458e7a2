package io.mvwatch.engine.sql;

import io.mvwatch.engine.error.SyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One statement of a script, which may not parse.
 *
 * @param start the offset of its first token
 * @param end the offset after its last token, before any semicolon
 * @param line the line of its first token, counted from 1
 */
public record StatementText(String script, int start, int end, int line) {
    private static final Set<String> BEFORE_SUBJECT =
            Set.of("TABLE", "TABLES", "VIEW", "DICTIONARY", "INTO", "FROM", "UPDATE");
    private static final Set<String> CHANGES = Set.of(
            "CREATE",
            "REPLACE",
            "ATTACH",
            "DETACH",
            "ALTER",
            "DROP",
            "TRUNCATE",
            "RENAME",
            "EXCHANGE",
            "INSERT",
            "UPDATE",
            "DELETE",
            "OPTIMIZE",
            "UNDROP");
    private static final int MOST_WORDS_BEFORE_SUBJECT = 12;

    public String text() {
        return script.substring(start, end);
    }

    /** Parses it. An error gives its line and column in the whole script. */
    public ScriptStatement parse() {
        return new StatementParser(new Tokens(script, start, Map.of())).placed();
    }

    /** The table, view or dictionary that it defines or changes, as far as its first words tell. */
    public Optional<TableName> subject() {
        Tokens tokens = new Tokens(script, start, Map.of());
        try {
            if (!tokens.peek().isAny(CHANGES) || new AdministrationParser(tokens).isNext()) {
                return Optional.empty();
            }
            for (int word = 0; word < MOST_WORDS_BEFORE_SUBJECT && !tokens.atStatementEnd(); word++) {
                if (tokens.next().isAny(BEFORE_SUBJECT)) {
                    tokens.accept("TABLE");
                    tokens.accept("IF", "NOT", "EXISTS");
                    tokens.accept("IF", "EXISTS");
                    return tokens.at("FUNCTION") ? Optional.empty() : Optional.of(tokens.tableName());
                }
            }
            return Optional.empty();
        } catch (SyntaxException unreadable) {
            return Optional.empty();
        }
    }
}
