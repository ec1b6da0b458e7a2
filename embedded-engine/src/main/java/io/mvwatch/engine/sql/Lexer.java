package io.mvwatch.engine.sql;

import io.mvwatch.engine.error.SyntaxException;
import io.mvwatch.engine.sql.Token.Kind;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts SQL into tokens on demand, because the data after INSERT … FORMAT is not SQL. */
final class Lexer {
    private static final List<String> LONG_SYMBOLS = List.of("<=>", "->", "::", "<=", ">=", "<>", "!=", "==", "||");
    private static final String SYMBOLS = "()[]{},;.+-*/%=<>?:^@";
    private static final String DIGITS = "[0-9]++(?:_[0-9]++)*+";
    private static final Pattern NUMBER =
            Pattern.compile("0[xX]\\p{XDigit}[\\p{XDigit}_]*+(?:(?:\\.\\p{XDigit}*+)?[pP][+-]?[0-9]++)?"
                    + "|0[bB][01][01_]*+"
                    + "|(?:D(?:\\.(?:D)?)?|\\.D)(?:[eE][+-]?D)?".replace("D", DIGITS));
    private static final Pattern INDEX = Pattern.compile("[0-9]++");
    private static final Pattern HEREDOC = Pattern.compile("\\$\\w*+\\$");
    private static final Pattern BYTES = Pattern.compile("[xX]'(\\p{XDigit}*+)'|[bB]'([01]{0,4096}+)'");
    private static final int EXCERPT_LENGTH = 40;

    private final String source;
    private int position;
    private Token previous = new Token(Kind.END, "", 0, 0);

    Lexer(String source) {
        this.source = source;
    }

    void moveTo(int offset) {
        position = offset;
        previous = new Token(Kind.END, "", offset, offset);
    }

    Token next() {
        skipSpaceAndComments();
        previous = read();
        position = previous.end();
        return previous;
    }

    /** As {@link #next}, but goes on after a fault. A quote or a comment that is never closed takes the rest of the text. */
    Token nextOrInvalid() {
        try {
            return next();
        } catch (SyntaxException invalid) {
            previous = token(Kind.INVALID, endOfInvalid());
            position = previous.end();
            return previous;
        }
    }

    private int endOfInvalid() {
        char first = source.charAt(position);
        if ("'`\"".indexOf(first) < 0) {
            return "/$‘“".indexOf(first) < 0 ? position + 1 : source.length();
        }
        int index = position + 1;
        while (index < source.length() && source.charAt(index) != first) {
            index += source.charAt(index) == '\\' ? 2 : 1;
        }
        return Math.min(source.length(), index + 1);
    }

    SyntaxException error(int offset, String problem) {
        int lineStart = source.lastIndexOf('\n', offset - 1) + 1;
        int line = 1
                + (int) source.substring(0, lineStart)
                        .chars()
                        .filter(c -> c == '\n')
                        .count();
        String rest = source.substring(offset, Math.min(source.length(), offset + EXCERPT_LENGTH));
        String excerpt = rest.lines().findFirst().orElse("");
        return new SyntaxException(problem, line, source.codePointCount(lineStart, offset) + 1, excerpt);
    }

    private Token read() {
        if (position == source.length()) {
            return token(Kind.END, position);
        }
        char first = source.charAt(position);
        return switch (first) {
            case '\'' -> quoted(Kind.STRING, first);
            case '`', '"' -> quoted(Kind.QUOTED_NAME, first);
            case '‘' -> verbatim(Kind.STRING, 1, "’");
            case '“' -> verbatim(Kind.QUOTED_NAME, 1, "”");
            case '−' -> new Token(Kind.SYMBOL, "-", position, position + 1);
            default -> unquoted(first);
        };
    }

    private Token unquoted(char first) {
        boolean fraction = first == '.' && !endsOperand(previous);
        Matcher number = isDigit(first) || fraction ? match(previous.is(".") ? INDEX : NUMBER) : null;
        if (number != null && (number.group().contains(".") || !isWordAt(number.end()))) {
            return token(Kind.NUMBER, number.end());
        }
        Matcher heredoc = first == '$' ? match(HEREDOC) : null;
        if (heredoc != null) {
            return verbatim(Kind.STRING, heredoc.group().length(), heredoc.group());
        }
        Matcher bytes = source.startsWith("'", position + 1) ? match(BYTES) : null;
        if (bytes != null) {
            return new Token(Kind.STRING, RawBytes.decode(bytesOf(bytes)), position, bytes.end());
        }
        int end = position;
        while (isWordAt(end)) {
            end++;
        }
        return end > position ? token(Kind.WORD, end) : symbol(first);
    }

    private Token symbol(char first) {
        for (String symbol : LONG_SYMBOLS) {
            if (source.startsWith(symbol, position)) {
                return token(Kind.SYMBOL, position + symbol.length());
            }
        }
        if (SYMBOLS.indexOf(first) < 0) {
            throw error(position, "unexpected character");
        }
        return token(Kind.SYMBOL, position + 1);
    }

    private static byte[] bytesOf(Matcher literal) {
        String hex = literal.group(1);
        if (hex != null) {
            return HexFormat.of().parseHex("0".repeat(hex.length() % 2) + hex);
        }
        String bits = "0".repeat(Math.floorMod(-literal.group(2).length(), 8)) + literal.group(2);
        byte[] bytes = new byte[bits.length() / 8];
        for (int index = 0; index < bytes.length; index++) {
            bytes[index] = (byte) Integer.parseInt(bits, index * 8, index * 8 + 8, 2);
        }
        return bytes;
    }

    private Token verbatim(Kind kind, int openingLength, String closing) {
        int end = source.indexOf(closing, position + openingLength);
        if (end < 0) {
            throw error(position, "this quote is never closed");
        }
        String text = source.substring(position + openingLength, end);
        return new Token(kind, text, position, end + closing.length());
    }

    private Token quoted(Kind kind, char quote) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int start = position + 1;
        int index = start;
        while (index < source.length()) {
            char current = source.charAt(index);
            if (current != quote && (current != '\\' || index + 1 == source.length())) {
                index++;
                continue;
            }
            bytes.writeBytes(source.substring(start, index).getBytes(StandardCharsets.UTF_8));
            if (current == '\\') {
                index = unescape(index + 1, bytes);
            } else if (index + 1 < source.length() && source.charAt(index + 1) == quote) {
                bytes.write(quote);
                index += 2;
            } else if (kind == Kind.QUOTED_NAME && bytes.size() == 0) {
                throw error(position, "a name cannot be empty");
            } else {
                return new Token(kind, RawBytes.decode(bytes.toByteArray()), position, index + 1);
            }
            start = index;
        }
        throw error(position, "this quote is never closed");
    }

    /** Writes what the escape stands for and returns the offset after it. */
    private int unescape(int index, ByteArrayOutputStream bytes) {
        char escape = source.charAt(index);
        int control = "abefnrtv0".indexOf(escape);
        if (control >= 0) {
            bytes.write("\007\b\033\f\n\r\t\013\0".charAt(control));
        } else if (escape == 'x') {
            if (index + 2 >= source.length()
                    || !HexFormat.isHexDigit(source.charAt(index + 1))
                    || !HexFormat.isHexDigit(source.charAt(index + 2))) {
                throw error(index - 1, "expected two hexadecimal digits after \\x");
            }
            bytes.write(HexFormat.fromHexDigits(source, index + 1, index + 3));
            return index + 3;
        } else if ("\\'\"`/=".indexOf(escape) >= 0 || escape < ' ') {
            bytes.write(escape);
        } else if (escape != 'N') {
            // ClickHouse keeps the backslash of an unknown escape, for LIKE and regular expressions.
            bytes.write('\\');
            return index;
        }
        return index + 1;
    }

    private void skipSpaceAndComments() {
        while (position < source.length()) {
            char current = source.charAt(position);
            if (Character.isWhitespace(current) || Character.isSpaceChar(current) || current == 0xFEFF) {
                position++;
            } else if (at("--") || at("//") || at("# ") || at("#!")) {
                int end = source.indexOf('\n', position);
                position = end < 0 ? source.length() : end;
            } else if (at("/*")) {
                skipBlockComment();
            } else {
                return;
            }
        }
    }

    private void skipBlockComment() {
        int start = position;
        int depth = 0;
        do {
            if (position >= source.length()) {
                position = start;
                throw error(start, "this comment is never closed");
            }
            int change = at("/*") ? 1 : at("*/") ? -1 : 0;
            depth += change;
            position += change == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private static boolean endsOperand(Token token) {
        return token.isName() || token.kind() == Kind.NUMBER || token.is(")") || token.is("]");
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    private boolean isWordAt(int index) {
        if (index == source.length()) {
            return false;
        }
        char current = source.charAt(index);
        return current < 128 && (Character.isLetterOrDigit(current) || current == '_' || current == '$');
    }

    private boolean at(String text) {
        return source.startsWith(text, position);
    }

    private @Nullable Matcher match(Pattern pattern) {
        Matcher matcher = pattern.matcher(source).region(position, source.length());
        return matcher.lookingAt() ? matcher : null;
    }

    private Token token(Kind kind, int end) {
        return new Token(kind, source.substring(position, end), position, end);
    }
}
