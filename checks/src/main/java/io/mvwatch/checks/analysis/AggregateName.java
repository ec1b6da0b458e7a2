package io.mvwatch.checks.analysis;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reduces an aggregate's name to what it computes. */
public final class AggregateName {
    /** These combinators choose rows or the form of the result; -Array, -Map and -Distinct change the meaning. */
    private static final Pattern NEUTRAL_COMBINATORS =
            Pattern.compile("(?<=.)(If|SimpleState|State|Merge|OrNull|OrDefault)+$");

    private static final Set<String> CASE_INSENSITIVE = Set.of("count", "sum", "min", "max", "avg", "any");

    private AggregateName() {}

    /** {@code sum} for {@code sumIfState} and for {@code SUM}; {@code sumMap} for {@code sumMapState}. */
    public static String base(String written) {
        String base = NEUTRAL_COMBINATORS.matcher(written).replaceFirst("");
        String lower = base.toLowerCase(Locale.ROOT);
        return CASE_INSENSITIVE.contains(lower) ? lower : base;
    }

    /** The name that gives the result itself: {@code sumIf} for {@code sumIfState} and for {@code sumStateIf}. */
    public static String finished(String written) {
        return base(written) + combinators(written).replace("SimpleState", "").replace("State", "");
    }

    public static boolean isConditional(String written) {
        return combinators(written).contains("If");
    }

    public static boolean mergesStates(String written) {
        return combinators(written).contains("Merge");
    }

    private static String combinators(String written) {
        return written.substring(base(written).length());
    }
}
