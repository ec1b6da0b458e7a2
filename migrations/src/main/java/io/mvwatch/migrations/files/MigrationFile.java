package io.mvwatch.migrations.files;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file, and what its name says of it.
 *
 * @param version the numbers by which it is ordered; empty if it has none
 */
record MigrationFile(Path path, Role role, List<BigInteger> version) {
    enum Role {
        UP,
        DOWN,
        /** Flyway's B: it stands for all versions up to its own. */
        BASELINE,
        /** Flyway's R: it runs after all versions. */
        REPEATABLE
    }

    private static final Pattern VERSION = Pattern.compile("([VvUB]?)(\\d+(?:[._-]\\d+)*(?![^._ -])|\\d+)");
    private static final Pattern DOWN = Pattern.compile("(?i)(.*\\.)?(down|undo|rollback)\\.sql|\\d+\\.undo\\..*");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    static final Comparator<MigrationFile> IN_ORDER = Comparator.<MigrationFile, Boolean>comparing(
                    file -> file.role == Role.REPEATABLE)
            .thenComparing((one, other) ->
                    Arrays.compare(one.version.toArray(BigInteger[]::new), other.version.toArray(BigInteger[]::new)))
            .thenComparing(file -> withPaddedNumbers(file.path.toString()));

    /** A file without a number takes that of its own folder, as in {@code 0001_rides/up.sql}. */
    static MigrationFile of(Path path, boolean inSubfolder) {
        String name = path.getFileName().toString();
        Matcher number = VERSION.matcher(name);
        if (!number.lookingAt() && inSubfolder) {
            number = VERSION.matcher(
                    requireNonNull(path.getParent()).getFileName().toString());
        }
        boolean numbered = number.lookingAt();
        String prefix = numbered && name.contains("__") ? number.group(1) : "";
        // A name such as 3_scale_down.sql is a step down only beside its step up.
        boolean paired = name.matches(".*[_-]down\\.sql")
                && Files.exists(path.resolveSibling(name.replaceFirst("down\\.sql$", "up.sql")));
        Role role = prefix.equals("U") || paired || DOWN.matcher(name).matches()
                ? Role.DOWN
                : prefix.equals("B") ? Role.BASELINE : name.startsWith("R__") ? Role.REPEATABLE : Role.UP;
        return new MigrationFile(
                path,
                role,
                numbered
                        ? DIGITS.matcher(number.group(2))
                                .results()
                                .map(MatchResult::group)
                                .map(BigInteger::new)
                                .toList()
                        : List.of());
    }

    boolean hasOrder() {
        return !version.isEmpty() || role == Role.REPEATABLE;
    }

    /** Whether a user means this file: by its path, its name or its number. */
    boolean isCalled(String typed) {
        Path named = Path.of(typed).normalize();
        return path.toAbsolutePath().normalize().endsWith(named)
                || path.toAbsolutePath()
                        .normalize()
                        .equals(named.toAbsolutePath().normalize())
                || (typed.matches("[Vv]?\\d+([._]\\d+)*")
                        && of(Path.of(typed), false).version.equals(version));
    }

    private static String withPaddedNumbers(String name) {
        return DIGITS.matcher(name)
                .replaceAll(number -> "0".repeat(Math.max(0, 32 - number.group().length())) + number.group());
    }
}
