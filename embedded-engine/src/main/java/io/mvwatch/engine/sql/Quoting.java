package io.mvwatch.engine.sql;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Writes names and text so that ClickHouse reads them back unchanged. */
public final class Quoting {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    /** Words that would be read as syntax where a column or table name is expected. */
    private static final Pattern KEYWORD = Pattern.compile(
            "null|true|false|inf|infinity|nan|all|distinct|select|from|with|not|case|when|then|else"
                    + "|end|interval|table|function|values|top|some|exists|index|projection|constraint"
                    + "|primary|foreign|if|as|and|or|in|is|like|ilike|between|cube|rollup|recursive"
                    + "|using|join|on|where|having|union|except|intersect|temporary",
            Pattern.CASE_INSENSITIVE);

    private Quoting() {}

    /** The name, in backquotes unless it is a plain word. */
    public static String identifier(String name) {
        return isWord(name) && !KEYWORD.matcher(name).matches() ? name : backquoted(name);
    }

    /** The name, always in backquotes. */
    public static String backquoted(String name) {
        return quoted(name, '`');
    }

    /** The text as a string literal. */
    public static String string(String text) {
        return quoted(text, '\'');
    }

    /** The name of a function or engine, where a keyword needs no quotes. */
    static String functionName(String name) {
        return isWord(name) ? name : backquoted(name);
    }

    static boolean isWord(String name) {
        return PLAIN.matcher(name).matches();
    }

    private static String quoted(String text, char quote) {
        StringBuilder out = new StringBuilder().append(quote);
        text.codePoints().forEach(codePoint -> append(out, codePoint, quote));
        return out.append(quote).toString();
    }

    private static void append(StringBuilder out, int codePoint, char quote) {
        int control = "\b\f\n\r\t\0".indexOf(codePoint);
        if (control >= 0) {
            out.append('\\').append("bfnrt0".charAt(control));
        } else if (codePoint == quote || codePoint == '\\') {
            out.append('\\').appendCodePoint(codePoint);
        } else if (RawBytes.isRawByte(codePoint)) {
            out.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits((byte) codePoint));
        } else {
            out.appendCodePoint(codePoint);
        }
    }
}
