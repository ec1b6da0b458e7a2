package io.mvwatch.checks.compare.retention;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.parts.PartHistory;
import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.TtlRule;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One side of a comparison, with the time key as an expression over it if there is one. */
record TimedTable(
        Connection connection,
        TableRange rows,
        @Nullable TimeKey timeKey,
        @Nullable Expression key,
        Instant now,
        Instant definedAt) {
    private static final long HOUR = 3_600;
    private static final int NEWEST_DELETES = 12;

    TableInfo table() {
        return rows.table();
    }

    PartHistory history() {
        return rows.history();
    }

    long resolution() {
        return timeKey == null ? 1 : timeKey.resolution();
    }

    OptionalLong boundary(Function<TtlBoundaries, OptionalLong> question) {
        return timeKey == null || key == null
                ? OptionalLong.empty()
                : question.apply(new TtlBoundaries(connection, table(), timeKey, key));
    }

    /** The stored columns that the time key follows. */
    Set<String> keyColumns() {
        return key == null ? Set.of() : rootsOf(key);
    }

    boolean isPartitionedByKey() {
        return isPartitionedBy(keyColumns());
    }

    boolean isTime(String column) {
        return keyColumns().contains(column)
                || table().column(column).filter(ColumnInfo::holdsTime).isPresent();
    }

    /** What the newest mutations that deleted old rows have left. */
    List<Cutoff> deletedHistory() {
        return history().mutations().stream()
                .flatMap(Cutoff::leftBy)
                .filter(cutoff -> isTime(cutoff.column()))
                .distinct()
                .limit(NEWEST_DELETES)
                .toList();
    }

    /** Whether it has had another TTL than it has now, which may have removed more. */
    boolean hadOtherTtl() {
        return history().mutations().stream()
                        .anyMatch(mutation -> mutation.command().contains("MATERIALIZE TTL"))
                || (table().expiries().isEmpty() && history().hasExpiryBounds());
    }

    /** Whether the table and all its parts are newer than a view, as those of a copy that has taken over the name are. */
    boolean isNewerThan(MaterializedView view) {
        return definedAt.isAfter(view.changedAt())
                && history().firstRowsBy(definedAt.minusSeconds(1)).isEmpty();
    }

    boolean nothingExpired(TtlRule rule) {
        Set<String> columns = rootsOf(rule.expiry());
        boolean byClock = columns.stream()
                .flatMap(name -> table().column(name).stream())
                .anyMatch(column ->
                        column.expression() != null && new SourceExpression(column.expression()).isVolatile());
        return rule.action() instanceof TtlRule.Delete
                && (rule.where() == null
                        ? history()
                                .nothingExpired(
                                        now,
                                        byClock
                                                || isPartitionedBy(columns)
                                                || (connection.insertsAtLevelOne()
                                                        && history().isMergedOnlyOnInsert()))
                        : history().isAsInserted());
    }

    /** The range before a boundary that moves with the clock. It is rounded, so that the slice beside it is not new in every round. */
    Range beforeMoving(long end) {
        boolean far = timeKey != null && timeKey.isInstant() && end < now.getEpochSecond() - 6 * HOUR;
        return Range.before(far ? (Math.floorDiv(end - 1, HOUR) + 1) * HOUR : end);
    }

    private boolean isPartitionedBy(Set<String> columns) {
        return table().partitionKey().stream().anyMatch(part -> !Collections.disjoint(rootsOf(part), columns));
    }

    private Set<String> rootsOf(Expression expression) {
        return Expressions.freeNames(TtlBoundaries.overRoots(table(), expression));
    }
}
