package io.mvwatch.migrations.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import com.google.common.primitives.Doubles;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The measures of a table for each key, as text.
 *
 * @param cells by key and measure: one value, or for {@link Shape.Kind#ANY_ROW} several
 * @param deleted the keys that have a row marked as deleted, and so may rightly be absent
 */
public record Totals(Shape shape, Map<List<String>, Map<String, Set<String>>> cells, Set<List<String>> deleted) {
    public static Totals none(Shape shape) {
        return new Totals(shape, Map.of(), Set.of());
    }

    public static Totals of(Block rows, Shape shape, Scratch scratch) {
        if (rows.rows() == 0) {
            return none(shape);
        }
        List<String> keys = shape.keys().keySet().stream().map(Sql::print).toList();
        List<String> items = new ArrayList<>(keys);
        shape.measures().forEach(measure -> items.add(measure.sql()));
        items.add(shape.deleted() == null ? "min(0)" : "max(" + Quoting.identifier(shape.deleted()) + " != 0)");
        Block folded = scratch.select(rows, items, keys.isEmpty() ? "" : "GROUP BY " + String.join(", ", keys));
        List<List<String>> texts = IntStream.range(0, items.size())
                .mapToObj(column -> scratch.texts(folded, column))
                .toList();
        Totals totals = new Totals(shape, new HashMap<>(), new HashSet<>());
        for (int index = 0; index < folded.rows(); index++) {
            int row = index;
            List<String> key = texts.stream()
                    .limit(keys.size())
                    .map(column -> column.get(row))
                    .toList();
            Map<String, Set<String>> values = new HashMap<>();
            boolean allZero = !shape.measures().isEmpty();
            for (int position = 0; position < shape.measures().size(); position++) {
                Shape.Measure measure = shape.measures().get(position);
                int column = keys.size() + position;
                String text = texts.get(column).get(row);
                values.put(
                        measure.name(),
                        measure.kind() == Shape.Kind.ANY_ROW
                                ? ((List<?>) requireNonNull(
                                                folded.column(column).value(row)))
                                        .stream().map(String::valueOf).collect(toCollection(TreeSet::new))
                                : Set.of(text));
                allZero &= adds(measure) && text.equals("0");
            }
            // Merges drop a row whose sums are all zero.
            if (!allZero) {
                totals.cells.put(key, values);
            }
            if (folded.column(items.size() - 1).getLong(row) != 0) {
                totals.deleted.add(key);
            }
        }
        return totals;
    }

    /** The sums of all keys together. */
    public Totals overall() {
        List<Shape.Measure> sums =
                shape.measures().stream().filter(Totals::adds).toList();
        Map<String, Set<String>> values = sums.stream()
                .collect(toMap(
                        Shape.Measure::name,
                        measure -> Set.of(BigDecimal.valueOf(cells.keySet().stream()
                                        .mapToDouble(key -> number(key, measure))
                                        .filter(Double::isFinite)
                                        .sum())
                                .stripTrailingZeros()
                                .toPlainString())));
        return new Totals(
                new Shape(Map.of(), sums, null),
                cells.isEmpty() ? Map.of() : Map.of(List.of(), values),
                deleted.isEmpty() ? Set.of() : Set.of(List.of()));
    }

    static boolean adds(Shape.Measure measure) {
        return measure.kind() == Shape.Kind.COUNT || measure.kind() == Shape.Kind.SUM;
    }

    boolean has(Shape.Measure measure) {
        return shape.measures().stream()
                .anyMatch(own -> own.name().equals(measure.name()) && adds(own) == adds(measure));
    }

    /** None if the key or the measure is absent. */
    Set<String> values(List<String> key, Shape.Measure measure) {
        return has(measure) ? cells.getOrDefault(key, Map.of()).getOrDefault(measure.name(), Set.of()) : Set.of();
    }

    /** A sum; zero where there is none. */
    double number(List<String> key, Shape.Measure measure) {
        return values(key, measure).stream()
                .map(Doubles::tryParse)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(0.0);
    }
}
