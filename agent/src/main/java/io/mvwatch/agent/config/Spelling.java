package io.mvwatch.agent.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds what a mistyped name was meant to be. */
final class Spelling {
    private Spelling() {}

    static String nearest(String wrong, Collection<String> names) {
        String lower = wrong.toLowerCase(Locale.ROOT);
        return names.stream()
                .min(Comparator.comparingInt(name -> distance(lower, name)))
                .orElseThrow();
    }

    /** Insertions and deletions only, so that a name is near to a longer one that holds it. */
    private static int distance(String from, String to) {
        int[] common = new int[to.length() + 1];
        for (int i = 0; i < from.length(); i++) {
            int[] above = common.clone();
            for (int j = 0; j < to.length(); j++) {
                common[j + 1] = from.charAt(i) == to.charAt(j) ? above[j] + 1 : Math.max(above[j + 1], common[j]);
            }
        }
        return from.length() + to.length() - 3 * common[to.length()];
    }
}
