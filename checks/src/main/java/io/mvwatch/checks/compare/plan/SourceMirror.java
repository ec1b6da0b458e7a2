package io.mvwatch.checks.compare.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import java.util.List;
import java.util.Set;

/** Recognises a Replacing target that is meant to hold the present rows of a Replacing source, as in change data capture. */
public final class SourceMirror {
    private SourceMirror() {}

    /**
     * Whether the target is keyed by the source's whole key, and by no time or version besides, which would make it a
     * history. A target that keeps the source's delete marker as data keeps rows that FINAL hides in the source.
     */
    public static boolean holds(ViewInput input, TableInfo target) {
        TableInfo source = input.source();
        Set<String> sourceKey = source.sortingKey().stream()
                .flatMap(key -> Expressions.freeNames(key).stream())
                .collect(toSet());
        Set<String> keyed = keyColumns(input, target);
        boolean keepsMarker =
                source.engineColumns().size() > target.engineColumns().size()
                        && source.engineColumns().size() > 1
                        && input.analysis().outputs().stream()
                                .anyMatch(output -> output.value()
                                        .sourceColumns()
                                        .contains(source.engineColumns().get(1)))
                        && input.analysis().filters().stream()
                                .noneMatch(filter -> filter.sourceColumns()
                                        .contains(source.engineColumns().get(1)));
        return source.kind() == TableKind.REPLACING
                && input.analysis().features().isEmpty()
                && !keepsMarker
                && keyed.containsAll(sourceKey)
                && keyed.stream()
                        .noneMatch(name -> !sourceKey.contains(name)
                                && (source.engineColumns().contains(name)
                                        || source.column(name)
                                                .filter(ColumnInfo::holdsTime)
                                                .isPresent()));
    }

    /** Whether rows that only the target has can come from nothing but updates that changed a column of its key. */
    public static boolean onlyKeysMove(ViewInput input, TableInfo target) {
        return holds(input, target)
                && input.source().engineColumns().size() < 2
                && input.analysis().filters().isEmpty()
                && !input.source().mergeKeyColumns().containsAll(keyColumns(input, target));
    }

    /**
     * Whether two equal rows of a copy can only be one row that came twice: the copy has every column of its Replacing
     * source, and a version or a time in the key keeps a row from returning to an earlier state.
     */
    static boolean tellsVersionsApart(ViewInput input, List<PlannedColumn> copied) {
        TableInfo source = input.source();
        Set<String> kept = copied.stream()
                .filter(column -> column.expected().get(0) instanceof Identifier)
                .flatMap(column -> input.analysis().output(column.name()).stream())
                .flatMap(output -> output.value().bareColumn().stream())
                .collect(toSet());
        return input.onlyTable().isPresent()
                && source.columns().stream()
                        .filter(ColumnInfo::inAsterisk)
                        .allMatch(column -> kept.contains(column.name()))
                && (source.engineColumns().isEmpty()
                        ? source.sortingKey().stream()
                                .anyMatch(key -> key instanceof Identifier name
                                        && source.column(name.name())
                                                .filter(column -> column.holdsTime()
                                                        && !requireNonNull(column.type())
                                                                .unwrapped()
                                                                .isDate())
                                                .isPresent())
                        : kept.containsAll(source.engineColumns()));
    }

    private static Set<String> keyColumns(ViewInput input, TableInfo target) {
        return target.sortingKey().stream()
                .flatMap(key -> Expressions.freeNames(WrittenValues.overOutputs(target, key, input)).stream())
                .flatMap(name -> input.analysis().output(name).stream())
                .flatMap(output -> output.value().sourceColumns().stream())
                .collect(toSet());
    }
}
