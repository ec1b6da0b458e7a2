package io.mvwatch.checks.compare.retention;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.compare.parts.PartHistory;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.RetentionRange.Side;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.sql.TtlRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the ranges in which the source of one input has forgotten rows, or may have. */
final class SourceRetention {
    private final TimedTable source;
    private final TableName name;

    private final TableRanges ranges;
    private final List<RetentionRange> found = new ArrayList<>();

    SourceRetention(TimedTable source, TableRanges ranges) {
        this.source = source;
        this.name = source.table().name();

        this.ranges = ranges;
    }

    List<RetentionRange> find() {
        OptionalLong first = source.rows().first();
        if (first.isEmpty()) {
            // It may have been truncated, which leaves no part to tell by.
            return List.of(
                    RetentionRange.unknown(Range.ALL, Side.SOURCE, ReasonCode.RETENTION, name + " holds no rows"));
        }
        source.table().expiries().stream()
                .filter(rule -> !source.nothingExpired(rule))
                .forEach(this::addTtl);
        for (Cutoff cutoff : source.deletedHistory()) {
            OptionalLong end = source.boundary(boundaries -> boundaries.ofCutoff(cutoff));
            String why = "old rows were deleted from " + name;
            // If the source still has, or has again, rows from before the cutoff, the DELETE does not show which are
            // gone.
            found.add(
                    end.isEmpty()
                            ? unknown(Range.ALL, why + ", and no time key of the target tells which")
                            : cutoff.ofSomeRows()
                                            || first.getAsLong()
                                                    < end.getAsLong()
                                                            - requireNonNull(source.timeKey())
                                                                    .step()
                                    ? unknown(Range.before(end.getAsLong()), "some " + why)
                                    : incomplete(end.getAsLong(), why));
        }
        addUnknownStart(first.getAsLong());
        if (source.timeKey() == null) {
            if (source.history().lostParts() || source.history().canLosePartsUnseen()) {
                found.add(unknown(
                        Range.ALL,
                        "parts of " + name + " may have been dropped, and no time key of the target tells which"));
            }
            if (replacesTimes(groupedTimes(), true)) {
                found.add(onlyLatestRows());
            }
        } else {
            addDroppedHistory(first.getAsLong(), source.timeKey());
        }
        return found;
    }

    private void addTtl(TtlRule rule) {
        boolean deletes = rule.action() instanceof TtlRule.Delete;
        Side side = deletes ? Side.SOURCE : Side.BOTH;
        String why = "the TTL of " + name + " may have " + (deletes ? "removed" : "rolled up") + " rows";
        OptionalLong end = source.boundary(boundaries -> boundaries.ofTtl(rule.expiry()));
        if (end.isEmpty()) {
            found.add(RetentionRange.unknown(Range.ALL, side, ReasonCode.RETENTION, why));
            long recent =
                    source.rows().lastBefore(source.now().getEpochSecond()).orElse(0) - TimeSteps.DAY;
            end = source.boundary(boundaries -> boundaries.ofShortestLifetime(rule.expiry(), recent));
        }
        end.ifPresent(position -> found.add(RetentionRange.incomplete(source.beforeMoving(position), side, why)));
    }

    /** Some ways of trimming leave no cutoff behind. Where the target's first key is older or wide, they may have cut into it. */
    private void addUnknownStart(long first) {
        TimeKey timeKey = source.timeKey();
        boolean wide = timeKey == null || !timeKey.isInstant() || timeKey.step() > TimeSteps.DAY;
        Range start = timeKey == null ? Range.ALL : Range.before(first + timeKey.resolution());
        if (wide && source.hadOtherTtl()) {
            found.add(unknown(start, "an earlier TTL of " + name + " may have removed rows"));
        }
        if (wide
                && timeKey != null
                && source.history().mutations().stream()
                        .anyMatch(mutation -> mutation.deletedRows().isPresent())) {
            found.add(unknown(start, "rows were deleted from " + name + ", perhaps its oldest"));
        }
        if ((wide || ranges.target().first().orElse(first) < first)
                && ranges.plan().inputs().stream()
                        .filter(input -> input.source().name().equals(name))
                        .anyMatch(input -> source.isNewerThan(input.view()))) {
            found.add(
                    unknown(
                            start,
                            name
                                    + " and all its parts are newer than the view, so it may be a copy that holds only some of the rows"));
        }
    }

    private void addDroppedHistory(long first, TimeKey timeKey) {
        PartHistory history = source.history();
        boolean dropped = history.lostParts() || history.canLosePartsUnseen();
        boolean oldestOfAll =
                ranges.sources().stream().allMatch(other -> other.first().orElse(first) >= first);
        boolean targetIsOlder = oldestOfAll && ranges.target().first().orElse(first) < first;
        if (replacesTimes(source.keyColumns(), targetIsOlder)) {
            found.add(onlyLatestRows());
        }
        String why = name + " no longer holds its oldest rows";
        boolean cutsKeys = !dropped || !partitionsHoldWholeKeys(timeKey);
        if (targetIsOlder || dropped) {
            // Without a trace of a drop the table was loaded with only some history, and that can start anywhere.
            boolean partial = cutsKeys
                    && (history.lostParts()
                            || targetIsOlder
                            || timeKey.step() > partitionStep()
                            || !timeKey.isInstant());
            found.add(incomplete(partial ? first + timeKey.resolution() : first, why));
            if (!partial && history.lostParts()) {
                found.add(unknown(
                        Range.before(first + timeKey.resolution()),
                        name + " has lost parts, and its oldest partition may have been emptied and written again"));
            }
        }
        if (source.isPartitionedByKey()) {
            if (history.lostParts()
                    && !source.table().partitionKey().stream()
                            .flatMap(part -> Expressions.freeNames(part).stream())
                            .allMatch(source::isTime)) {
                found.add(
                        unknown(
                                Range.ALL,
                                "parts of " + name
                                        + " were dropped, and it is partitioned by more than time, so some rows may be kept longer than others"));
            }
            long unbroken = source.rows().firstUnbroken().orElse(first);
            if (unbroken > first) {
                found.add(
                        unknown(
                                Range.before(cutsKeys ? unbroken + timeKey.resolution() : unbroken),
                                name
                                        + " has lost partitions, and its oldest rows came later than newer ones, so they may be all that is left of their time"));
            }
        } else if (dropped && !source.table().partitionTimeColumns().isEmpty()) {
            addDroppedByOtherTime(timeKey);
        } else if (history.lostParts()
                && source.table().expiries().isEmpty()
                && !source.table().deduplicates()
                && history.mutations().stream()
                        .allMatch(mutation -> mutation.deletedRows().isEmpty())) {
            found.add(
                    unknown(Range.ALL, "parts of " + name + " were dropped, and nothing tells which times they held"));
        }
    }

    /**
     * Partitions by another time hold late rows, so those dropped may have had keys as late as the oldest that is left. Only
     * keys from before that one began are sure to have lost rows: a single row with a wrong clock can lie anywhere.
     */
    private void addDroppedByOtherTime(TimeKey timeKey) {
        long end = source.rows().endOfOldestPartition() + timeKey.resolution();
        long sure = source.boundary(TtlBoundaries::ofFirstPartition).orElse(end);
        found.add(incomplete(Math.min(sure, end), name + " no longer holds its oldest partitions"));
        if (sure < end) {
            found.add(
                    unknown(
                            Range.before(end),
                            name
                                    + " has lost partitions, and its oldest has rows whose keys are later than the time that it is partitioned by"));
        }
    }

    /** Whether an update moves a row to another time, so that the target counts events and the source holds a state. */
    private boolean replacesTimes(Set<String> times, boolean targetMayBeOlder) {
        TableInfo table = source.table();
        return table.kind() == TableKind.REPLACING
                && !times.isEmpty()
                && Collections.disjoint(
                        times,
                        table.sortingKey().stream()
                                .flatMap(key -> Expressions.freeNames(key).stream())
                                .toList())
                && !(ranges.plan().comparison() instanceof Comparison.Latest)
                && (targetMayBeOlder || !Collections.disjoint(times, table.engineColumns()));
    }

    /** The source's date and time columns that a view groups by, in a way that gives no time key. */
    private Set<String> groupedTimes() {
        return ranges.plan().inputs().stream()
                .filter(input -> input.source().name().equals(name))
                .flatMap(input -> input.analysis().groupKeys().stream())
                .flatMap(key -> key.sourceColumns().stream())
                .filter(source::isTime)
                .collect(toSet());
    }

    private RetentionRange onlyLatestRows() {
        return RetentionRange.unknown(
                Range.ALL,
                Side.SOURCE,
                ReasonCode.NOT_STORED,
                name
                        + " keeps only the latest row of each key, so the target may be the only record of the earlier ones");
    }

    /** Days in another time zone, and weeks in months, are cut by the end of a partition. */
    private boolean partitionsHoldWholeKeys(TimeKey timeKey) {
        Expression key = requireNonNull(source.key());
        return source.isPartitionedByKey()
                && timeKey.isInstant()
                && timeKey.step() <= partitionStep()
                && (TimeSteps.DAY % timeKey.step() == 0 || timeKey.step() == partitionStep())
                && Stream.concat(Stream.of(key), source.table().partitionKey().stream())
                        .allMatch(part -> Expressions.find(part, Call.class).stream()
                                .noneMatch(call -> !call.name().equals("CAST")
                                        && call.arguments().stream()
                                                .anyMatch(argument -> !(argument instanceof Identifier
                                                        || argument instanceof Call))));
    }

    private long partitionStep() {
        return source.table().partitionKey().stream()
                .mapToLong(part -> TimeSteps.step(TtlBoundaries.overRoots(source.table(), part)))
                .max()
                .orElse(0);
    }

    private static RetentionRange incomplete(long end, String why) {
        return RetentionRange.incomplete(Range.before(end), Side.SOURCE, why);
    }

    private static RetentionRange unknown(Range range, String why) {
        return RetentionRange.unknown(range, Side.SOURCE, ReasonCode.RETENTION, why);
    }
}
