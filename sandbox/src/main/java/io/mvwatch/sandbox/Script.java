package io.mvwatch.sandbox;

import java.util.ArrayList;
import java.util.List;

/** Splits a script at the semicolons outside quotes and comments, since HTTP takes one statement a request. */
public final class Script {
    private Script() {}

    /** The statements, each without its semicolon and the comments before it. */
    public static List<String> statements(String script) {
        List<String> statements = new ArrayList<>();
        int start = -1;
        int position = 0;
        while (position < script.length()) {
            char character = script.charAt(position);
            if (script.startsWith("--", position)) {
                position = after(script, "\n", position);
            } else if (script.startsWith("/*", position)) {
                position = after(script, "*/", position + 2);
            } else if (character == ';') {
                if (start >= 0) {
                    statements.add(script.substring(start, position).strip());
                }
                start = -1;
                position++;
            } else {
                if (start < 0 && !Character.isWhitespace(character)) {
                    start = position;
                }
                position = "'\"`".indexOf(character) < 0 ? position + 1 : afterQuoted(script, position);
            }
        }
        if (start >= 0) {
            statements.add(script.substring(start).strip());
        }
        return statements;
    }

    private static int after(String script, String terminator, int from) {
        int found = script.indexOf(terminator, from);
        return found < 0 ? script.length() : found + terminator.length();
    }

    private static int afterQuoted(String script, int opening) {
        int position = opening + 1;
        while (position < script.length() && script.charAt(position) != script.charAt(opening)) {
            position += script.charAt(position) == '\\' ? 2 : 1;
        }
        return position + 1;
    }
}
