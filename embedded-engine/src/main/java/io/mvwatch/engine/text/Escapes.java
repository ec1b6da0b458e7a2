package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.ExecutionException;
import java.util.HexFormat;

/** Strings with the quotes and escapes of a text form. */
public final class Escapes {
    private static final String CONTROLS = "\b\f\n\r\t\0";
    private static final String CONTROL_LETTERS = "bfnrt0";
    private static final String KEPT_WITHOUT_BACKSLASH = "\\'\"`/=";

    private Escapes() {}

    public static void write(TextForm form, Bytes text, StringColumnBuilder output) {
        switch (form) {
            case PLAIN -> output.write(text);
            case ESCAPED -> writeEscaped(text, output);
            case QUOTED -> {
                output.write('\'');
                writeEscaped(text, output);
                output.write('\'');
            }
            case CSV -> writeCsv(text, output);
            case JSON -> writeJson(text, output);
        }
    }

    /** Undoes backslash escapes. An unknown one keeps its backslash, as LIKE patterns need. */
    static Bytes unescape(Bytes text) {
        StringColumnBuilder output = new StringColumnBuilder();
        int position = 0;
        while (position < text.length()) {
            int next = text.at(position++);
            if (next == '\\') {
                position = readEscape(text, position, output);
            } else {
                output.write(next);
            }
        }
        output.endRow();
        return output.build().getBytes(0);
    }

    private static int readEscape(Bytes text, int position, StringColumnBuilder output) {
        if (position == text.length()) {
            throw new ExecutionException("The text '" + text + "' ends in the middle of an escape sequence");
        }
        int letter = text.at(position);
        if (letter == 'x') {
            if (position + 2 >= text.length()
                    || !HexFormat.isHexDigit(text.at(position + 1))
                    || !HexFormat.isHexDigit(text.at(position + 2))) {
                throw new ExecutionException("In '" + text + "', \\x is not followed by two hexadecimal digits");
            }
            output.write(HexFormat.fromHexDigits(
                    text.slice(position + 1, position + 3).toString()));
            return position + 3;
        }
        int control = (CONTROL_LETTERS + "aev").indexOf(letter);
        if (control >= 0) {
            output.write((CONTROLS + "\007\033\013").charAt(control));
        } else if (letter != 'N') {
            if (letter >= ' ' && KEPT_WITHOUT_BACKSLASH.indexOf(letter) < 0) {
                output.write('\\');
            }
            output.write(letter);
        }
        return position + 1;
    }

    private static void writeEscaped(Bytes text, StringColumnBuilder output) {
        for (int position = 0; position < text.length(); position++) {
            int next = text.at(position);
            int control = next < ' ' ? CONTROLS.indexOf(next) : -1;
            if (control >= 0 || next == '\\' || next == '\'') {
                output.write('\\');
            }
            output.write(control >= 0 ? CONTROL_LETTERS.charAt(control) : next);
        }
    }

    private static void writeCsv(Bytes text, StringColumnBuilder output) {
        output.write('"');
        for (int position = 0; position < text.length(); position++) {
            if (text.at(position) == '"') {
                output.write('"');
            }
            output.write(text.at(position));
        }
        output.write('"');
    }

    /** Not a library's writer: ClickHouse escapes the slash, and passes bytes that are not UTF-8. */
    private static void writeJson(Bytes text, StringColumnBuilder output) {
        output.write('"');
        int position = 0;
        while (position < text.length()) {
            int next = text.at(position++);
            if (next < ' ') {
                int control = CONTROLS.indexOf(next);
                output.write(
                        control >= 0 && next != 0
                                ? "\\" + CONTROL_LETTERS.charAt(control)
                                : String.format("\\u%04X", next));
            } else if (next == 0xE2
                    && position + 1 < text.length()
                    && text.at(position) == 0x80
                    && (text.at(position + 1) | 1) == 0xA9) {
                output.write(text.at(position + 1) == 0xA8 ? "\\u2028" : "\\u2029");
                position += 2;
            } else {
                if (next == '"' || next == '\\' || next == '/') {
                    output.write('\\');
                }
                output.write(next);
            }
        }
        output.write('"');
    }
}
