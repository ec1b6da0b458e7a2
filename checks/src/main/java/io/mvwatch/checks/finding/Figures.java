package io.mvwatch.checks.finding;

import java.util.Locale;

/** Writes numbers for people to read. */
public final class Figures {
    private Figures() {}

    /** {@code 1 row}, {@code 1,200 rows}. */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** A share of 0 to 1, never rounded to all or to nothing. */
    public static String percent(double share) {
        return share > 0 && share < 0.01 ? "<1%" : (long) Math.floor(share * 100 + 1e-9) + "%";
    }
}
