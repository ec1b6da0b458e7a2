package io.mvwatch.checks.compare.retention;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.RetentionRange.Side;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Works out, from block numbers, mutations, TTLs and the views' own filters, where each side is complete. */
public final class RetentionAnalyzer {
    /** Views made within this time of each other came from one migration, and so saw the same inserts. */
    private static final Duration MADE_TOGETHER = Duration.ofSeconds(10);

    private final TableRanges ranges;
    private final AuditPlan plan;
    private final Connection connection;
    private final Lineage lineage;
    private final List<RetentionRange> found = new ArrayList<>();

    public RetentionAnalyzer(TableRanges ranges, Connection connection, Lineage lineage) {
        this.ranges = ranges;
        this.plan = ranges.plan();
        this.connection = connection;
        this.lineage = lineage;
    }

    /** For views that inserts trigger. Nothing before {@code since} is compared. */
    public Retention ofInserts(@Nullable Instant since) {
        plan.unknownWriters()
                .forEach((view, reason) -> found.add(RetentionRange.unknown(
                        Range.ALL, Side.SOURCE, reason.code(), view + " writes the target too, and " + reason.why())));
        found.addAll(new TargetRetention(target(), ranges).find());
        for (int index = 0; index < plan.inputs().size(); index++) {
            ViewInput input = plan.inputs().get(index);
            TimedTable source = source(index);
            found.addAll(new SourceRetention(source, ranges).find());
            addFilters(input, source);
            addOrigin(input, source);
            if (since != null) {
                OptionalLong end = source.boundary(boundaries -> boundaries.ofInstant(since));
                String why = "the configuration starts the audit at " + since;
                found.add(
                        end.isPresent()
                                ? RetentionRange.excluded(Range.before(end.getAsLong()), why)
                                : RetentionRange.unknown(
                                        Range.ALL,
                                        Side.BOTH,
                                        ReasonCode.RETENTION,
                                        why + ", and the target has no time key to cut at"));
            }
        }
        return retention();
    }

    /** For a refresh, which read its sources as they were then, whatever they had forgotten before. */
    public Retention ofRefresh() {
        found.addAll(new TargetRetention(target(), ranges).expired());
        addFilters(plan.inputs().get(0), source(0));
        return retention();
    }

    private Retention retention() {
        return new Retention(
                found.stream().distinct().toList(),
                plan.comparison().isMonotone() || (!found.isEmpty() && SumSigns.neverNegative(plan, connection)));
    }

    private void addFilters(ViewInput input, TimedTable source) {
        Optional.ofNullable(input.inconclusiveReason())
                .ifPresent(
                        why -> found.add(RetentionRange.unknown(Range.ALL, Side.BOTH, ReasonCode.NOT_REPEATABLE, why)));
        for (SourceExpression filter : input.analysis().filters()) {
            Cutoff cutoff = Cutoff.of(filter.expression())
                    .filter(each -> source.isTime(each.column()))
                    .orElse(null);
            if (cutoff == null) {
                if (filter.isVolatile()) {
                    found.add(RetentionRange.unknown(
                            Range.ALL,
                            Side.BOTH,
                            ReasonCode.NOT_REPEATABLE,
                            "the rows that " + input.view().name() + " takes depend on now() or rand()"));
                }
                continue;
            }
            OptionalLong end = source.boundary(boundaries -> boundaries.ofCutoff(cutoff));
            String why = input.view().name() + " takes only rows with " + Sql.print(cutoff.condition());
            if (end.isEmpty()) {
                found.add(RetentionRange.unknown(Range.ALL, Side.SOURCE, ReasonCode.RETENTION, why));
            } else {
                // Before a cutoff lies whatever was backfilled; the rows of other views there still count.
                Range before =
                        filter.isVolatile() ? source.beforeMoving(end.getAsLong()) : Range.before(end.getAsLong());
                found.add(
                        plan.inputs().size() == 1
                                ? RetentionRange.excluded(before, why)
                                : RetentionRange.incomplete(before, Side.SOURCE, why));
            }
        }
    }

    /** Rows can reach the target by ways that the table which is read knows nothing of. */
    private void addOrigin(ViewInput input, TimedTable source) {
        TableName name = source.table().name();
        if (plan.target().isReplicated() && !source.table().isReplicated()) {
            found.add(RetentionRange.unknown(
                    Range.ALL,
                    Side.SOURCE,
                    ReasonCode.NOT_STORED,
                    name + " is not replicated, so other replicas may write the target from rows of their own"));
        }
        input.path().stream()
                .skip(1)
                .flatMap(view -> lineage.source(view).stream())
                .filter(table -> table.kind().keepsNoRows())
                .forEach(table -> found.add(RetentionRange.unknown(
                        Range.ALL,
                        Side.SOURCE,
                        ReasonCode.NOT_STORED,
                        "rows may also be inserted straight into " + table.name() + ", which keeps none")));

        MaterializedView sibling = input.sibling().orElse(null);
        if (sibling == null) {
            return;
        }
        Duration later = Duration.between(input.view().changedAt(), sibling.changedAt());
        if (later.compareTo(MADE_TOGETHER) > 0) {
            found.add(start(
                    source,
                    sibling,
                    Side.SOURCE,
                    sibling.name() + " is newer than the view, and has not seen its first rows"));
        }
        if (input.origin() instanceof ViewInput.Origin.Totals) {
            found.add(RetentionRange.unknown(
                    Range.ALL,
                    Side.SOURCE,
                    ReasonCode.NOT_STORED,
                    "either the view has counted rows twice, or " + sibling.name()
                            + ", which it is compared with, has lost them"));
            if (later.negated().compareTo(MADE_TOGETHER) > 0) {
                found.add(start(
                        target(),
                        input.view(),
                        Side.TARGET,
                        "the view is newer than " + sibling.name() + ", and has not seen its first rows"));
            }
        }
    }

    /** All up to the start of a view that is newer than the other. A comment moves a view's date too, so its first rows must bear that out. */
    private static RetentionRange start(TimedTable table, MaterializedView newer, Side side, String why) {
        TimeKey timeKey = table.timeKey();
        OptionalLong first = table.rows().first();
        if (timeKey == null || first.isEmpty()) {
            return RetentionRange.unknown(Range.ALL, side, ReasonCode.RETENTION, why);
        }
        long made = timeKey.positionOf(newer.changedAt()).orElse(first.getAsLong());
        Range before = Range.before(Math.max(made, first.getAsLong()) + timeKey.resolution());
        return first.getAsLong() > made - timeKey.step() - TimeSteps.DAY
                ? RetentionRange.incomplete(before, side, why)
                : RetentionRange.unknown(before, side, ReasonCode.RETENTION, why);
    }

    private TimedTable source(int input) {
        return new TimedTable(
                connection,
                ranges.sources().get(input),
                plan.timeKey(),
                plan.timeKeyOnSource(input).orElse(null),
                lineage.schema().now(),
                lineage.schema().changedAt(plan.inputs().get(input).source().name()));
    }

    private TimedTable target() {
        TimeKey timeKey = plan.timeKey();
        return new TimedTable(
                connection,
                ranges.target(),
                timeKey,
                timeKey == null ? null : timeKey.key().actual(),
                lineage.schema().now(),
                lineage.schema().changedAt(plan.target().name()));
    }
}
