package io.mvwatch.checks.compare.plan;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.engine.sql.Expressions;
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

    private static Set<String> keyColumns(ViewInput input, TableInfo target) {
        return target.sortingKey().stream()
                .flatMap(key -> Expressions.freeNames(WrittenValues.overOutputs(target, key, input)).stream())
                .flatMap(name -> input.analysis().output(name).stream())
                .flatMap(output -> output.value().sourceColumns().stream())
                .collect(toSet());
    }
}
