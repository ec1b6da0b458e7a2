package io.mvwatch.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;

/** Cuts a script at the semicolons between its statements, without parsing them. */
final class ScriptSplitter {
    private final String script;
    private final Lexer lexer;
    private int line = 1;
    private int linesCountedTo;

    ScriptSplitter(String script) {
        Tokens.requireLengthWithinLimit(script);
        this.script = script;
        this.lexer = new Lexer(script);
    }

    List<StatementText> split() {
        List<StatementText> statements = new ArrayList<>();
        for (Token first = lexer.nextOrInvalid(); first.kind() != Token.Kind.END; first = lexer.nextOrInvalid()) {
            if (!first.is(";")) {
                statements.add(new StatementText(script, first.start(), end(first), lineOf(first.start())));
            }
        }
        return statements;
    }

    private int end(Token first) {
        boolean mayHaveData = first.is("INSERT");
        int depth = 0;
        Token beforeLast = first;
        Token last = first;
        for (Token token = lexer.nextOrInvalid();
                token.kind() != Token.Kind.END && !token.is(";");
                token = lexer.nextOrInvalid()) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            boolean afterClause = !beforeLast.is("INTO") && !beforeLast.is("TABLE") && !beforeLast.is(".");
            if (depth == 0 && (token.is("SELECT") || token.is("VALUES"))) {
                mayHaveData = false;
            } else if (mayHaveData && depth == 0 && last.is("FORMAT") && token.isName() && afterClause) {
                return endOfData(token.end());
            }
            beforeLast = last;
            last = token;
        }
        return last.end();
    }

    private int endOfData(int start) {
        Matcher terminator = StatementParser.END_OF_DATA.matcher(script);
        int end = terminator.find(start) ? terminator.start() : script.length();
        lexer.moveTo(end);
        return end;
    }

    private int lineOf(int offset) {
        for (; linesCountedTo < offset; linesCountedTo++) {
            line += script.charAt(linesCountedTo) == '\n' ? 1 : 0;
        }
        return line;
    }
}
