package io.mvwatch.checks.slice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.Trust;
import io.mvwatch.checks.connection.Connection;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.Axis;
import io.mvwatch.checks.plan.Feed;
import io.mvwatch.checks.shape.TimeSteps;
import io.mvwatch.checks.shape.Traced;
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
public final class Zones {
    private static final long HOUR = 3_600;

    private final History history;
    private final AuditPlan plan;
    private final @Nullable Horizons horizons;
    private final Set<Zone> zones = new LinkedHashSet<>();

    private Zones(History history, Connection connection) {
        this.history = history;
        plan = history.plan();
        horizons = plan.axis() == null ? null : new Horizons(connection, plan.axis());
    }

    /** Nothing before {@code since} is compared. */
    public static List<Zone> of(History history, Connection connection, @Nullable Instant since) {
        Zones found = new Zones(history, connection);
        AuditPlan plan = history.plan();
        plan.unknownWriters()
                .forEach((view, reason) -> found.zones.add(
                        Zone.everywhere(Trust.SOURCE_MAY_LACK, view + " writes the target too, and " + reason)));
        found.addExpiries(
                plan.target(),
                Optional.ofNullable(plan.axis()).map(axis -> axis.key().actual()),
                Trust.TARGET_MAY_LACK);
        for (int index = 0; index < plan.feeds().size(); index++) {
            Feed feed = plan.feeds().get(index);
            Optional<Expression> key = plan.axisOnSource(index);
            Optional.ofNullable(feed.doubt())
                    .ifPresent(doubt -> found.zones.add(Zone.everywhere(Trust.AGREEMENT_ONLY, doubt)));
            found.addExpiries(feed.source(), key, Trust.SOURCE_MAY_LACK);
            found.addFilters(feed, key);
            if (plan.target().isReplicated() && !feed.source().isReplicated()) {
                found.zones.add(Zone.everywhere(
                        Trust.SOURCE_MAY_LACK,
                        feed.source().name()
                                + " is not replicated, so other replicas may write the target from rows of their own"));
            }
            found.addTrimming(history.sources().get(index), key);
            if (since != null) {
                OptionalLong end = found.ask(key, (horizons, value) -> horizons.ofInstant(feed.source(), value, since));
                String why = "the configuration starts the audit at " + since;
                found.zones.add(
                        end.isPresent()
                                ? new Zone(end.getAsLong(), Trust.NONE, why)
                                : Zone.everywhere(
                                        Trust.AGREEMENT_ONLY, why + ", and the target has no time key to cut at"));
            }
        }
        return List.copyOf(found.zones);
    }

    private void addExpiries(TableInfo table, Optional<Expression> key, Trust trust) {
        for (TtlRule rule : table.expiries()) {
            long end = ask(key, (horizons, value) -> horizons.ofTtl(table, value, rule.expiry())).stream()
                    .map(this::steady)
                    .findFirst()
                    .orElse(Long.MAX_VALUE);
            boolean deletes = rule.action() instanceof TtlRule.Delete;
            zones.add(new Zone(
                    end,
                    deletes ? trust : Trust.AGREEMENT_ONLY,
                    "the TTL of " + table.name() + " may have " + (deletes ? "removed" : "rolled up") + " rows"));
        }
    }

    private void addFilters(Feed feed, Optional<Expression> key) {
        for (Traced filter : feed.shape().filters()) {
            Cutoff cutoff = Cutoff.of(filter)
                    .filter(each -> isTime(feed.source(), each.column(), key))
                    .orElse(null);
            if (cutoff != null) {
                OptionalLong end = ask(key, (horizons, value) -> horizons.ofCutoff(feed.source(), value, cutoff));
                // Before a constant cutoff lies whatever was backfilled; the rows of other views there still count.
                Trust trust = end.isPresent() && plan.feeds().size() == 1 ? Trust.NONE : Trust.SOURCE_MAY_LACK;
                zones.add(new Zone(
                        end.isEmpty()
                                ? Long.MAX_VALUE
                                : filter.isVolatile() ? steady(end.getAsLong()) : end.getAsLong(),
                        trust,
                        feed.view().name() + " takes only rows with " + Sql.print(cutoff.condition())));
            } else if (filter.isVolatile()) {
                zones.add(Zone.everywhere(
                        Trust.AGREEMENT_ONLY,
                        "the rows that " + feed.view().name() + " takes depend on the clock or on chance"));
            }
        }
    }

    /** What is older than a source's oldest row is unknown, and the key of that row may have lost part of its rows. */
    private void addTrimming(Extent source, Optional<Expression> key) {
        TableInfo table = source.table();
        Axis axis = plan.axis();
        if (source.first().isEmpty()) {
            zones.add(Zone.everywhere(Trust.SOURCE_MAY_LACK, table.name() + " holds no rows"));
            return;
        }
        Set<String> keyColumns = key.map(Expressions::freeNames).orElse(Set.of());
        Set<String> otherTimes = table.columns().stream()
                .filter(column -> column.typeName().contains("Date") && !keyColumns.contains(column.name()))
                .map(ColumnInfo::name)
                .collect(toSet());
        boolean deleted = wasCutAt(table, keyColumns);
        if (wasCutAt(table, otherTimes) || (axis == null && source.mayHaveDroppedParts())) {
            zones.add(Zone.everywhere(
                    Trust.SOURCE_MAY_LACK,
                    "old rows of " + table.name()
                            + " may have been dropped, and no time key of the target tells which"));
        }
        if (axis == null) {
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
            zones.add(new Zone(
                    source.endOfOldestPartition() + axis.resolution(),
                    Trust.SOURCE_MAY_LACK,
                    table.name() + " no longer holds its oldest partitions"));
        }
        if (targetIsOlder
                || deleted
                || (source.mayHaveDroppedParts() && (!axis.isInstant() || axis.step() > partitionStep))) {
            zones.add(new Zone(
                    first + axis.resolution(),
                    Trust.SOURCE_MAY_LACK,
                    table.name() + " no longer holds its oldest rows"));
        } else if (source.mayHaveDroppedParts()) {
            zones.add(new Zone(first, Trust.SOURCE_MAY_LACK, table.name() + " no longer holds its oldest rows"));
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
        Axis axis = requireNonNull(plan.axis());
        boolean far = axis.isInstant() && end < Instant.now().getEpochSecond() - 6 * HOUR;
        return far ? (Math.floorDiv(end - 1, HOUR) + 1) * HOUR : end;
    }

    private OptionalLong ask(Optional<Expression> key, BiFunction<Horizons, Expression, OptionalLong> question) {
        return horizons == null || key.isEmpty() ? OptionalLong.empty() : question.apply(horizons, key.get());
    }
}
