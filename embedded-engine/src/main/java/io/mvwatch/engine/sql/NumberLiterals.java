package io.mvwatch.engine.sql;

import io.mvwatch.engine.error.LimitException;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Set;

/** Reads numbers as ClickHouse does: whole if they fit 64 bits, and otherwise Float64. */
final class NumberLiterals {
    private static final Set<String> WORDS = Set.of("INF", "INFINITY", "NAN");

    /** Longer than any number that Float64 can tell apart; BigInteger is quadratic in the length. */
    private static final int MAX_LENGTH = 2000;

    private NumberLiterals() {}

    static boolean isNumber(Token token) {
        return token.kind() == Token.Kind.NUMBER || token.isAny(WORDS);
    }

    static Literal read(Tokens tokens) {
        boolean negative = tokens.accept("-");
        Token token = tokens.next();
        String text = token.text().replace("_", "").toLowerCase(Locale.ROOT);
        if (text.length() > MAX_LENGTH) {
            throw new LimitException("A number is longer than the limit of " + MAX_LENGTH + " digits");
        }
        if (token.kind() == Token.Kind.WORD) {
            return real(text.equals("nan") ? Double.NaN : Double.POSITIVE_INFINITY, negative);
        }
        int radix = text.startsWith("0x") ? 16 : text.startsWith("0b") ? 2 : 10;
        if (text.contains(".") || text.contains(radix == 16 ? "p" : "e")) {
            return real(Double.parseDouble(text), negative);
        }
        BigInteger magnitude = new BigInteger(radix == 10 ? text : text.substring(2), radix);
        BigInteger value = negative ? magnitude.negate() : magnitude;
        return value.bitLength() <= (negative ? 63 : 64)
                ? new Literal.Whole(value)
                : new Literal.Real(value.doubleValue());
    }

    private static Literal real(double magnitude, boolean negative) {
        return new Literal.Real(negative ? -magnitude : magnitude);
    }
}
