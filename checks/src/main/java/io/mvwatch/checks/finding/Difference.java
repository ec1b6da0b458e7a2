package io.mvwatch.checks.finding;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and by how much a target differs.
 *
 * @param range from the first to the last slice that differs, if the target has a time key
 * @param keys how many keys differ; for a view without GROUP BY, how many distinct rows
 * @param rows how many rows are missing or in surplus, where that can be told
 * @param columns the target columns whose values differ
 * @param examples some of the keys, with expected beside actual
 */
public record Difference(
        @Nullable TimeRange range, long keys, @Nullable Long rows, List<String> columns, TextTable examples) {
    Difference withoutExamples() {
        return new Difference(range, keys, rows, columns, new TextTable(examples.columns(), List.of()));
    }
}
