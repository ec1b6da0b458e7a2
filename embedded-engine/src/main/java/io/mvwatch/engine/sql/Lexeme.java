package io.mvwatch.engine.sql;

import io.mvwatch.engine.error.SyntaxException;
import java.util.ArrayList;
import java.util.List;

/** A stretch of SQL exactly as it was written, for showing it to people. */
public record Lexeme(Kind kind, String text) {
    public enum Kind {
        WORD,
        STRING,
        NUMBER,
        SPACE,
        /** One or more comments, with the white space around them. */
        COMMENT,
        /** A symbol, a quoted name, or all that follows a lexical error. */
        OTHER
    }

    /** Takes any text. Joined together, the lexemes give it back. */
    public static List<Lexeme> split(String sql) {
        List<Lexeme> lexemes = new ArrayList<>();
        Lexer lexer = new Lexer(sql);
        int position = 0;
        try {
            while (position < sql.length()) {
                Token token = lexer.next();
                String gap = sql.substring(position, token.start());
                if (!gap.isEmpty()) {
                    lexemes.add(new Lexeme(gap.isBlank() ? Kind.SPACE : Kind.COMMENT, gap));
                }
                if (token.end() > token.start()) {
                    lexemes.add(new Lexeme(kindOf(token), sql.substring(token.start(), token.end())));
                }
                position = token.end();
            }
        } catch (SyntaxException notSql) {
            lexemes.add(new Lexeme(Kind.OTHER, sql.substring(position)));
        }
        return lexemes;
    }

    private static Kind kindOf(Token token) {
        if (token.kind() == Token.Kind.WORD) {
            return Kind.WORD;
        }
        if (token.kind() == Token.Kind.STRING) {
            return Kind.STRING;
        }
        return token.kind() == Token.Kind.NUMBER ? Kind.NUMBER : Kind.OTHER;
    }
}
