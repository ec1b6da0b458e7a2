package io.mvwatch.agent.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Finds what a mistyped name was meant to be. */
public final class Spelling {
    private static final int MOST_SLIPS = 3;

    private Spelling() {}

    /** The shortest name that holds the typed text, or else the one that a few slips would explain. */
    public static Optional<String> suggestion(String typed, Collection<String> names) {
        String lower = typed.toLowerCase(Locale.ROOT);
        ToIntFunction<String> slips =
                name -> lower.length() + name.length() - 2 * commonLength(lower, name.toLowerCase(Locale.ROOT));
        return names.stream()
                .filter(name -> name.toLowerCase(Locale.ROOT).contains(lower))
                .min(Comparator.comparingInt(String::length))
                .or(() -> names.stream()
                        .min(Comparator.comparingInt(slips))
                        .filter(name -> slips.applyAsInt(name) <= Math.min(MOST_SLIPS, lower.length() / 2)));
    }

    static String nearest(String wrong, Collection<String> names) {
        String lower = wrong.toLowerCase(Locale.ROOT);
        return names.stream()
                .min(Comparator.comparingInt(name -> distance(lower, name)))
                .orElseThrow();
    }

    /** Insertions and deletions only, so that a name is near to a longer one that holds it. */
    private static int distance(String from, String to) {
        return from.length() + to.length() - 3 * commonLength(from, to);
    }

    /** The length of the longest common subsequence. */
    private static int commonLength(String from, String to) {
        int[] common = new int[to.length() + 1];
        for (int i = 0; i < from.length(); i++) {
            int[] above = common.clone();
            for (int j = 0; j < to.length(); j++) {
                common[j + 1] = from.charAt(i) == to.charAt(j) ? above[j] + 1 : Math.max(above[j + 1], common[j]);
            }
        }
        return common[to.length()];
    }
}
