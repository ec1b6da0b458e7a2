package io.mvwatch.engine.differential;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One query to be run on the engine and on ClickHouse.
 *
 * @param items the select list of a case that is only expressions; null for a whole query
 * @param from what follows those expressions, such as {@code FROM numbers(3)}
 */
record Case(
        String place,
        Expectation expectation,
        String sql,
        @Nullable String items,
        String from) {
    /** The outcome that a case asks for; all but the first are written as a prefix. */
    enum Expectation {
        SAME,
        /** The same, with floats equal to nine digits. */
        APPROXIMATE,
        /** Both refuse it. */
        REFUSED,
        /** The same result, or both refuse it. */
        EITHER,
        /** ClickHouse runs it and the engine declines it. */
        UNSUPPORTED
    }

    private static final Pattern PREFIX = Pattern.compile("(approximate|refused|either|unsupported): ");
    private static final Pattern WHOLE_QUERY = Pattern.compile("\\(*(SELECT|WITH)\\s", Pattern.CASE_INSENSITIVE);

    static Case parse(String place, String line, String from) {
        Matcher prefix = PREFIX.matcher(line);
        boolean prefixed = prefix.lookingAt();
        Expectation expectation =
                prefixed ? Expectation.valueOf(prefix.group(1).toUpperCase(Locale.ROOT)) : Expectation.SAME;
        String text = prefixed ? line.substring(prefix.end()) : line;
        return WHOLE_QUERY.matcher(text).lookingAt()
                ? new Case(place, expectation, text, null, "")
                : new Case(place, expectation, "SELECT " + text + " " + from, text, from);
    }
}
