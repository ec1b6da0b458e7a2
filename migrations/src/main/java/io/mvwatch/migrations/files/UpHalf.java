package io.mvwatch.migrations.files;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts the step down out of a file of goose, dbmate or sql-migrate. Every line keeps its number. */
final class UpHalf {
    private static final Pattern MARKER = Pattern.compile(
            "(?i)\\uFEFF?\\s*--\\s*(?:\\+goose\\s+|\\+migrate\\s+|migrate:\\s*)(up|down|StatementEnd)\\b");

    private UpHalf() {}

    static String of(String text) {
        StringBuilder kept = new StringBuilder();
        boolean down = false;
        for (String line : text.lines().toList()) {
            Matcher marker = MARKER.matcher(line);
            String word = marker.lookingAt() ? marker.group(1).toLowerCase(Locale.ROOT) : "";
            down = word.equals("down") || (down && !word.equals("up"));
            // The last statement before a marker needs no semicolon of its own.
            kept.append(!word.isEmpty() ? ";" : down ? "" : line).append('\n');
        }
        return kept.toString();
    }
}
