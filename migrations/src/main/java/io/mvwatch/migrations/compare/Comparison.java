package io.mvwatch.migrations.compare;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Doubles;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.engine.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Compares a table's totals with each of the contents that would be right, such as its history as it was and as the
 * new views would write it. A sum may lie anywhere between them, as after a backfill of some of the rows.
 */
public record Comparison(Totals actual, List<Totals> right) {
    private static final double TOLERANCE = 1e-6;
    private static final int EXAMPLES = 10;

    /** How the table differs, by the code of each kind of difference. */
    public Map<FindingCode, Difference> differences() {
        return differences(key -> true);
    }

    /** The same, for only the keys on which the right contents agree with one another. */
    public Map<FindingCode, Difference> undisputedDifferences() {
        return differences(key -> right.stream()
                .allMatch(totals ->
                        new Comparison(totals, right.subList(0, 1)).judge(key).isEmpty()));
    }

    private Map<FindingCode, Difference> differences(Predicate<List<String>> judged) {
        ListMultimap<FindingCode, List<String>> keys = ArrayListMultimap.create();
        sides().flatMap(totals -> totals.cells().keySet().stream())
                .distinct()
                .filter(key -> sides().noneMatch(totals -> totals.deleted().contains(key)))
                .forEach(key -> judge(key).filter(unused -> judged.test(key)).ifPresent(code -> keys.put(code, key)));
        Map<FindingCode, Difference> differences = new EnumMap<>(FindingCode.class);
        keys.keySet().forEach(code -> differences.put(code, describe(code, keys.get(code))));
        return differences;
    }

    private Stream<Totals> sides() {
        return Stream.concat(Stream.of(actual), right.stream());
    }

    private Optional<FindingCode> judge(List<String> key) {
        long holders =
                right.stream().filter(totals -> totals.cells().containsKey(key)).count();
        if (!actual.cells().containsKey(key)) {
            return Optional.of(FindingCode.MISSING_ROWS).filter(unused -> holders == right.size());
        } else if (holders == 0) {
            return Optional.of(FindingCode.SURPLUS_ROWS);
        }
        List<Shape.Measure> differing = differing(key);
        // A count tells whether rows are missing or in surplus; without one, any sum does.
        double direction = count().or(
                        () -> differing.stream().filter(Totals::adds).findFirst())
                .map(measure -> excess(key, measure))
                .orElse(0.0);
        return Optional.of(
                        direction < 0
                                ? FindingCode.MISSING_ROWS
                                : direction > 0 ? FindingCode.SURPLUS_ROWS : FindingCode.VALUE_MISMATCH)
                .filter(unused -> !differing.isEmpty());
    }

    private Optional<Shape.Measure> count() {
        return actual.shape().measures().stream()
                .filter(measure ->
                        measure.kind() == Shape.Kind.COUNT && right.stream().allMatch(totals -> totals.has(measure)))
                .findFirst();
    }

    private List<Shape.Measure> differing(List<String> key) {
        return actual.shape().measures().stream()
                .filter(measure -> Totals.adds(measure) ? excess(key, measure) != 0 : !isAllowed(key, measure))
                .toList();
    }

    /** By how much a sum lies outside the right ones. */
    private double excess(List<String> key, Shape.Measure measure) {
        DoubleSummaryStatistics bounds = right.stream()
                .mapToDouble(totals -> totals.number(key, measure))
                .summaryStatistics();
        double value = actual.number(key, measure);
        double nearest = Math.max(bounds.getMin(), Math.min(bounds.getMax(), value));
        return isClose(value, nearest) ? 0 : value - nearest;
    }

    private boolean isAllowed(List<String> key, Shape.Measure measure) {
        List<Set<String>> allowed = right.stream()
                .map(totals -> totals.values(key, measure))
                .distinct()
                .toList();
        if (measure.kind() == Shape.Kind.ANY_ROW) {
            return right.stream().anyMatch(totals -> !totals.has(measure))
                    || actual.values(key, measure).stream()
                            .allMatch(value -> allowed.stream().anyMatch(values -> values.contains(value)));
        }
        // Where the right contents differ, a mix of them can give any value.
        return allowed.size() > 1
                || isSame(String.join("", allowed.get(0)), String.join("", actual.values(key, measure)));
    }

    private static boolean isSame(String one, String other) {
        Double first = Doubles.tryParse(one);
        Double second = Doubles.tryParse(other);
        return one.equals(other) || (first != null && second != null && isClose(first, second));
    }

    private static boolean isClose(double one, double other) {
        boolean whole = one == Math.rint(one) && other == Math.rint(other) && Math.abs(one) < 1 / TOLERANCE / TOLERANCE;
        return one == other
                || (!whole && Math.abs(one - other) <= TOLERANCE * Math.max(Math.abs(one), Math.abs(other)));
    }

    private Difference describe(FindingCode code, List<List<String>> keys) {
        List<Shape.Measure> differing =
                keys.stream().flatMap(key -> differing(key).stream()).distinct().toList();
        List<Shape.Measure> shown = Stream.concat(differing.stream(), actual.shape().measures().stream())
                .distinct()
                .limit(Math.max(1, Math.min(2, differing.size())))
                .toList();
        List<String> header = new ArrayList<>(
                actual.shape().keys().keySet().stream().map(Sql::print).toList());
        shown.forEach(measure -> header.addAll(List.of(measure.name() + " expected", "actual")));
        List<List<String>> rows = keys.stream()
                .sorted(Comparator.comparing(Object::toString))
                .limit(EXAMPLES)
                .map(key -> Stream.concat(
                                key.stream(),
                                shown.stream()
                                        .flatMap(measure -> Stream.of(
                                                        right.stream()
                                                                .map(totals -> totals.values(key, measure))
                                                                .filter(values -> !values.isEmpty())
                                                                .findFirst()
                                                                .orElse(Set.of()),
                                                        actual.values(key, measure))
                                                .map(values -> Iterables.getFirst(values, TextTable.ABSENT))))
                        .toList())
                .toList();
        Long counted = count().filter(unused -> code != FindingCode.VALUE_MISMATCH)
                .map(measure -> Math.round(keys.stream()
                        .mapToDouble(key -> Math.abs(excess(key, measure)))
                        .sum()))
                .orElse(null);
        return new Difference(
                null,
                keys.size(),
                counted,
                code == FindingCode.VALUE_MISMATCH
                        ? differing.stream().map(Shape.Measure::name).toList()
                        : List.of(),
                new TextTable(header, rows));
    }
}
