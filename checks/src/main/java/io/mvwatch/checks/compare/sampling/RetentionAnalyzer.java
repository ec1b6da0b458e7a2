package io.mvwatch.checks.compare.sampling;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TtlRule;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Works out where both sides can know, and where one of them may rightly lack rows. */
public final class RetentionAnalyzer {
    private static final long HOUR = 3_600;

    private final TableRanges history;
    private final AuditPlan plan;
    private final @Nullable TtlBoundaries horizons;
    private final Set<RetentionRange> zones = new LinkedHashSet<>();

    private RetentionAnalyzer(TableRanges history, Connection connection) {
        this.history = history;
        plan = history.plan();
        horizons = plan.timeKey() == null ? null : new TtlBoundaries(connection, plan.timeKey());
    }

    /** Nothing before {@code since} is compared. */
    public static List<RetentionRange> of(TableRanges history, Connection connection, @Nullable Instant since) {
        RetentionAnalyzer found = new RetentionAnalyzer(history, connection);
        AuditPlan plan = history.plan();
        plan.unknownWriters()
                .forEach((view, reason) -> found.zones.add(RetentionRange.everywhere(
                        ComparisonMode.MISSING_ONLY, view + " writes the target too, and " + reason)));
        found.addExpiries(
                plan.target(),
                Optional.ofNullable(plan.timeKey()).map(timeKey -> timeKey.key().actual()),
                ComparisonMode.SURPLUS_ONLY);
        for (int index = 0; index < plan.inputs().size(); index++) {
            ViewInput input = plan.inputs().get(index);
            Optional<Expression> key = plan.timeKeyOnSource(index);
            Optional.ofNullable(input.inconclusiveReason())
                    .ifPresent(inconclusiveReason -> found.zones.add(
                            RetentionRange.everywhere(ComparisonMode.AGREEMENT_ONLY, inconclusiveReason)));
            found.addExpiries(input.source(), key, ComparisonMode.MISSING_ONLY);
            found.addFilters(input, key);
            if (plan.target().isReplicated() && !input.source().isReplicated()) {
                found.zones.add(RetentionRange.everywhere(
                        ComparisonMode.MISSING_ONLY,
                        input.source().name()
                                + " is not replicated, so other replicas may write the target from rows of their own"));
            }
            found.addTrimming(history.sources().get(index), key);
            if (since != null) {
                OptionalLong end =
                        found.ask(key, (horizons, value) -> horizons.ofInstant(input.source(), value, since));
                String why = "the configuration starts the audit at " + since;
                found.zones.add(
                        end.isPresent()
                                ? new RetentionRange(end.getAsLong(), ComparisonMode.NONE, why)
                                : RetentionRange.everywhere(
                                        ComparisonMode.AGREEMENT_ONLY,
                                        why + ", and the target has no time key to cut at"));
            }
        }
        return List.copyOf(found.zones);
    }

    private void addExpiries(TableInfo table, Optional<Expression> key, ComparisonMode mode) {
        for (TtlRule rule : table.expiries()) {
            long end = ask(key, (horizons, value) -> horizons.ofTtl(table, value, rule.expiry())).stream()
                    .map(this::steady)
                    .findFirst()
                    .orElse(Long.MAX_VALUE);
            boolean deletes = rule.action() instanceof TtlRule.Delete;
            zones.add(new RetentionRange(
                    end,
                    deletes ? mode : ComparisonMode.AGREEMENT_ONLY,
                    "the TTL of " + table.name() + " may have " + (deletes ? "removed" : "rolled up") + " rows"));
        }
    }

    private void addFilters(ViewInput input, Optional<Expression> key) {
        for (SourceExpression filter : input.analysis().filters()) {
            Cutoff cutoff = Cutoff.of(filter)
                    .filter(each -> isTime(input.source(), each.column(), key))
                    .orElse(null);
            if (cutoff != null) {
                OptionalLong end = ask(key, (horizons, value) -> horizons.ofCutoff(input.source(), value, cutoff));
                // Before a constant cutoff lies whatever was backfilled; the rows of other views there still count.
                ComparisonMode mode = end.isPresent() && plan.inputs().size() == 1
                        ? ComparisonMode.NONE
                        : ComparisonMode.MISSING_ONLY;
                zones.add(new RetentionRange(
                        end.isEmpty()
                                ? Long.MAX_VALUE
                                : filter.isVolatile() ? steady(end.getAsLong()) : end.getAsLong(),
                        mode,
                        input.view().name() + " takes only rows with " + Sql.print(cutoff.condition())));
            } else if (filter.isVolatile()) {
                zones.add(RetentionRange.everywhere(
                        ComparisonMode.AGREEMENT_ONLY,
                        "the rows that " + input.view().name() + " takes depend on the clock or on chance"));
            }
        }
    }

    /** What is older than a source's oldest row is unknown, and the key of that row may have lost part of its rows. */
    private void addTrimming(TableRange source, Optional<Expression> key) {
        TableInfo table = source.table();
        TimeKey timeKey = plan.timeKey();
        if (source.first().isEmpty()) {
            zones.add(RetentionRange.everywhere(ComparisonMode.MISSING_ONLY, table.name() + " holds no rows"));
            return;
        }
        Set<String> keyColumns = key.map(Expressions::freeNames).orElse(Set.of());
        Set<String> otherTimes = table.columns().stream()
                .filter(column -> column.typeName().contains("Date") && !keyColumns.contains(column.name()))
                .map(ColumnInfo::name)
                .collect(toSet());
        boolean deleted = wasCutAt(table, keyColumns);
        if (wasCutAt(table, otherTimes) || (timeKey == null && source.mayHaveDroppedParts())) {
            zones.add(RetentionRange.everywhere(
                    ComparisonMode.MISSING_ONLY,
                    "old rows of " + table.name()
                            + " may have been dropped, and no time key of the target tells which"));
        }
        if (timeKey == null) {
            return;
        }
        long first = source.first().getAsLong();
        boolean oldestOfAll =
                history.sources().stream().allMatch(other -> other.first().orElse(first) >= first);
        boolean targetIsOlder = oldestOfAll && history.target().first().orElse(first) < first;
        long partitionStep =
                table.partitionKey().stream().mapToLong(TimeSteps::step).max().orElse(0);
        Set<String> partitionColumns = table.partitionKey().stream()
                .flatMap(part -> Expressions.freeNames(part).stream())
                .collect(toSet());
        if (source.mayHaveDroppedParts()
                && Collections.disjoint(partitionColumns, keyColumns)
                && !Collections.disjoint(partitionColumns, otherTimes)) {
            // Partitions by another time hold late rows, so those dropped may have had keys as late as the oldest that
            // is left.
            zones.add(new RetentionRange(
                    source.endOfOldestPartition() + timeKey.resolution(),
                    ComparisonMode.MISSING_ONLY,
                    table.name() + " no longer holds its oldest partitions"));
        }
        if (targetIsOlder
                || deleted
                || (source.mayHaveDroppedParts() && (!timeKey.isInstant() || timeKey.step() > partitionStep))) {
            zones.add(new RetentionRange(
                    first + timeKey.resolution(),
                    ComparisonMode.MISSING_ONLY,
                    table.name() + " no longer holds its oldest rows"));
        } else if (source.mayHaveDroppedParts()) {
            zones.add(new RetentionRange(
                    first, ComparisonMode.MISSING_ONLY, table.name() + " no longer holds its oldest rows"));
        }
    }

    private boolean wasCutAt(TableInfo table, Set<String> columns) {
        return history.mutationsOf(table).stream()
                .anyMatch(mutation ->
                        mutation.deletes() && columns.stream().anyMatch(column -> cutsAt(mutation, column)));
    }

    private static boolean cutsAt(Mutation mutation, String column) {
        return mutation.command().matches("(?s).*(?<!\\w)" + java.util.regex.Pattern.quote(column) + "[`)]* <=? .*");
    }

    private static boolean isTime(TableInfo table, String column, Optional<Expression> key) {
        return key.filter(value -> Expressions.freeNames(value).contains(column))
                        .isPresent()
                || table.column(column)
                        .filter(each -> each.typeName().contains("Date"))
                        .isPresent();
    }

    /** A horizon that moves with the clock is rounded, so that the slice beside it is not new in every round. */
    private long steady(long end) {
        TimeKey timeKey = requireNonNull(plan.timeKey());
        boolean far = timeKey.isInstant() && end < Instant.now().getEpochSecond() - 6 * HOUR;
        return far ? (Math.floorDiv(end - 1, HOUR) + 1) * HOUR : end;
    }

    private OptionalLong ask(Optional<Expression> key, BiFunction<TtlBoundaries, Expression, OptionalLong> question) {
        return horizons == null || key.isEmpty() ? OptionalLong.empty() : question.apply(horizons, key.get());
    }
}
