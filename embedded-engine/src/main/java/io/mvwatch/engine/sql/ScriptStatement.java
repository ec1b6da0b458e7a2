package io.mvwatch.engine.sql;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.SyntaxException;
import java.util.List;
import java.util.Map;

/** A statement, the SETTINGS that end it, the range of its script that it was read from, and its query parameters that have no value yet. */
public record ScriptStatement(
        Statement statement, List<Setting> settings, String script, int start, int end, List<String> parameters) {
    private static final int MOST_TOKENS_SEARCHED = 100_000;

    /** The statement with these values in place of its query parameters. */
    public ScriptStatement bind(Map<String, Literal.Text> values) {
        return parameters.isEmpty() ? this : new StatementParser(new Tokens(script, start, values)).placed();
    }

    /** Points an error at the name that its message ends with, or else at the start of the statement. */
    public EngineException locate(EngineException error) {
        String message = error.getMessage();
        String subject = message.substring(Math.max(message.lastIndexOf(' '), message.lastIndexOf('.')) + 1);
        return error.at(place(script, find(subject)));
    }

    private int find(String name) {
        if (statement instanceof Statement.Insert insert && insert.rows() instanceof Statement.Data) {
            return start;
        }
        Lexer lexer = new Lexer(script);
        lexer.moveTo(start);
        for (int count = 0; count < MOST_TOKENS_SEARCHED; count++) {
            Token token = lexer.nextOrInvalid();
            if (token.isName() && token.text().equals(name)) {
                return token.start();
            } else if (token.end() >= end) {
                break;
            }
        }
        return start;
    }

    static String place(String script, int offset) {
        SyntaxException found = new Lexer(script).error(offset, "");
        return "line " + found.line() + ", column " + found.column() + ", near \"" + found.text() + "\"";
    }
}
