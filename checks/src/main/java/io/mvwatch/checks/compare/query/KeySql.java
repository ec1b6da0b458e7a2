package io.mvwatch.checks.compare.query;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.compare.plan.Comparison;
import java.util.List;

/**
 * The SQL that judges one key. The sides come in as {@code mvw_v0…}; {@code mvw_ne} and {@code mvw_na} count the
 * expected and actual rows of the key.
 *
 * @param values what each side supplies besides its keys
 * @param folds aggregates over the key's rows, each with its alias
 * @param expected what the source gives for the key; {@code actual} is the target's
 * @param countsRows whether the sides' rows are a true count, and not just 1 for a key that exists
 * @param mayBeAbsent whether the target may rightly lack the key; {@code mayBeOrphan}, whether the source may
 * @param differs whether a key that both sides have differs
 * @param peaks the expected sums of the narrow integer columns
 */
record KeySql(
        List<SideValue> values,
        List<String> folds,
        Side expected,
        Side actual,
        boolean countsRows,
        String mayBeAbsent,
        String mayBeOrphan,
        String differs,
        List<Shown> columns,
        List<String> peaks) {
    static final String EXPECTED = "mvw_feed != 0";
    static final String ACTUAL = "mvw_feed = 0";

    /** A figure that grows with the key's rows, and those rows. */
    record Side(String monotonicValue, String rows) {}

    /** A column for people to read. It is steady if two looks at the same rows give the same {@code reading}. */
    record Shown(String name, String expected, String actual, String differs, List<String> reading) {}

    static KeySql of(Comparison comparison, CompareOptions options) {
        if (comparison instanceof Comparison.Groups groups) {
            return new GroupSql(groups, options).build();
        }
        if (comparison instanceof Comparison.Latest latest) {
            return ReplacingSql.latest(latest);
        }
        if (comparison instanceof Comparison.Signed signed) {
            return ReplacingSql.signed(signed);
        }
        return new KeySql(
                List.of(),
                List.of(),
                new Side("mvw_ne", "mvw_ne"),
                new Side("mvw_na", "mvw_na"),
                true,
                "0",
                ((Comparison.Rows) comparison).keepsReplacedRows() ? "1" : "0",
                "mvw_ne != mvw_na",
                List.of(new Shown("rows", "mvw_ne", "mvw_na", "0", List.of("mvw_ne", "mvw_na"))),
                List.of());
    }

    static String any(List<String> conditions) {
        return conditions.isEmpty() ? "0" : conditions.stream().collect(joining(" OR ", "(", ")"));
    }

    static String all(List<String> conditions) {
        return conditions.isEmpty() ? "1" : conditions.stream().collect(joining(" AND ", "(", ")"));
    }
}
