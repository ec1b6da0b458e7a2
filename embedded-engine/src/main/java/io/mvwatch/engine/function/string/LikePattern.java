package io.mvwatch.engine.function.string;

import com.google.re2j.Pattern;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.ExecutionException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A LIKE pattern as a test. One of plain text and percent signs needs no regular expression. */
final class LikePattern {
    private LikePattern() {}

    static Predicate<Bytes> compile(Bytes given, boolean ignoreCase) {
        String pattern = Texts.decode(given);
        List<Bytes> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        StringBuilder expression = new StringBuilder(ignoreCase ? "(?i)" : "");
        boolean plain = !ignoreCase;
        int position = 0;
        while (position < pattern.length()) {
            char next = pattern.charAt(position++);
            if (next == '%' || next == '_') {
                expression.append(Pattern.quote(piece.toString())).append(next == '%' ? ".*" : ".");
                pieces.add(Bytes.of(piece.toString()));
                piece.setLength(0);
                plain &= next == '%';
            } else if (next == '\\' && position == pattern.length()) {
                throw new ExecutionException("The LIKE pattern '" + pattern + "' ends with a backslash");
            } else {
                piece.append(
                        next == '\\' && "%_\\".indexOf(pattern.charAt(position)) >= 0
                                ? pattern.charAt(position++)
                                : next);
            }
        }
        pieces.add(Bytes.of(piece.toString()));
        if (plain
                && pieces.size() == 3
                && pieces.get(0).length() + pieces.get(2).length() == 0) {
            Bytes needle = pieces.get(1);
            return text -> Texts.indexOf(text, needle, 0) >= 0;
        } else if (plain) {
            return text -> matches(pieces, text);
        }
        Pattern regex = RegexFunctions.compile(expression + Pattern.quote(piece.toString()));
        return text -> regex.matcher(Texts.decode(text)).matches();
    }

    private static boolean matches(List<Bytes> pieces, Bytes text) {
        if (pieces.size() == 1) {
            return text.equals(pieces.get(0));
        }
        Bytes last = pieces.get(pieces.size() - 1);
        int position = Texts.hasAt(text, pieces.get(0), 0) ? pieces.get(0).length() : -1;
        for (int index = 1; index < pieces.size() - 1 && position >= 0; index++) {
            int found = Texts.indexOf(text, pieces.get(index), position);
            position = found < 0 ? -1 : found + pieces.get(index).length();
        }
        return position >= 0
                && position + last.length() <= text.length()
                && Texts.hasAt(text, last, text.length() - last.length());
    }
}
