package io.mvwatch.alerting.drift;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.Patch;
import java.time.Instant;
import java.util.List;

/**
 * One change to the DDL of a table or view.
 *
 * @param seenAt the round that first saw it
 * @param diff lines that begin with {@code +}, {@code -} or, for context, a space
 */
public record DefinitionChange(String table, Instant seenAt, List<String> diff) {
    private static final int CONTEXT_LINES = 2;

    static DefinitionChange between(String table, Instant seenAt, String before, String after) {
        List<String> old = SqlLayout.of(before).lines().toList();
        Patch<String> patch = DiffUtils.diff(old, SqlLayout.of(after).lines().toList());
        List<String> diff = UnifiedDiffUtils.generateUnifiedDiff(table, table, old, patch, CONTEXT_LINES).stream()
                .skip(3) // two file names and the first hunk's position
                .map(line -> line.startsWith("@@") ? " …" : line)
                .toList();
        return new DefinitionChange(table, seenAt, diff);
    }
}
