package io.mvwatch.checks.check.refresh;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.compare.parts.PartHistory;
import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.RetentionRange;
import io.mvwatch.checks.compare.retention.RetentionRange.Side;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the ranges of a refreshed target whose source may have changed since the refresh read it. */
record RefreshedRanges(NodeAccess node, MaterializedView view, TableRanges ranges) {
    /**
     * @param readAt parts that were written after this were not read
     * @param changed what such a range can still show
     * @throws CannotCompare if running the query again need not give the same rows
     */
    List<RetentionRange> since(Instant readAt, Function<Range, RetentionRange> changed) {
        ViewInput input = ranges.plan().inputs().get(0);
        TableRange source = ranges.sources().get(0);
        requireRepeatable(input);
        List<RetentionRange> found = new ArrayList<>();
        for (TableName name : node.lineage().reads(input.query(), view.name().database())) {
            TableInfo table = node.lineage().schema().table(name).orElseThrow();
            if (node.lineage().schema().changedAt(name).isAfter(readAt.plusSeconds(1))) {
                found.add(RetentionRange.excluded(Range.ALL, name + " was altered or replaced after the last refresh"));
            }
            if (table.kind().hasParts()) {
                PartHistory history = name.equals(source.table().name())
                        ? source.history()
                        : PartHistory.read(node.connection(), table);
                boolean mutated = history.mutations().stream()
                        .anyMatch(mutation -> mutation.createdAt() > readAt.getEpochSecond());
                if (mutated
                        || history.rows() == 0
                        || (history.hasPartAfter(readAt)
                                && !(name.equals(source.table().name()) && rowsKeepTheirTime(table)))) {
                    found.add(RetentionRange.excluded(Range.ALL, name + " has changed since the last refresh"));
                }
                // A drop leaves no date behind.
                if (history.lostParts()
                        || history.canLosePartsUnseen()
                        || !table.expiries().isEmpty()) {
                    found.add(RetentionRange.incomplete(
                            Range.ALL,
                            name.equals(source.table().name()) ? Side.SOURCE : Side.BOTH,
                            name + " may have lost rows since the last refresh"));
                }
            } else if (table.kind() != TableKind.VIEW && table.kind() != TableKind.MATERIALIZED_VIEW) {
                throw new CannotCompare(
                        ReasonCode.NOT_REPEATABLE,
                        "nothing tells whether " + name + " has changed since the last refresh");
            }
        }
        if (source.table().kind().hasParts()) {
            long step = Optional.ofNullable(ranges.plan().timeKey())
                    .map(TimeKey::resolution)
                    .orElse(1L);
            source.writtenAfter(readAt)
                    .forEach(range -> found.add(changed.apply(
                            ranges.plan().timeKey() == null || range.to() == Long.MAX_VALUE
                                    ? Range.ALL
                                    : new Range(range.from(), range.to() - 1 + step))));
        }
        return found;
    }

    /** A new row of a merging table can replace one of another time, unless the time is part of its key. */
    private boolean rowsKeepTheirTime(TableInfo source) {
        return !source.kind().merges()
                || ranges.plan()
                        .timeKeyOnSource(0)
                        .filter(key -> source.mergeKeyColumns().containsAll(Expressions.freeNames(key)))
                        .isPresent();
    }

    private void requireRepeatable(ViewInput input) {
        ViewAnalysis analysis = input.analysis();
        // The plan leaves out outputs that depend on the clock or on chance; anywhere else they decide which rows there
        // are.
        boolean unrepeatable = Stream.concat(analysis.filters().stream(), analysis.groupKeys().stream())
                        .anyMatch(SourceExpression::isVolatile)
                || Stream.concat(
                                Stream.of(input.query()),
                                node.lineage().reads(input.query(), view.name().database()).stream()
                                        .flatMap(name ->
                                                node.lineage().schema().table(name).map(TableInfo::query).stream()))
                        .flatMap(query -> Queries.selects(query).stream())
                        .anyMatch(select -> select.limit() != null
                                || select.limitBy() != null
                                || Queries.expressions(select).stream()
                                        .anyMatch(part -> new SourceExpression(part).isVolatile()
                                                && !(select.equals(input.query())
                                                        && select.items().contains(part))));
        if (unrepeatable) {
            throw new CannotCompare(ReasonCode.NOT_REPEATABLE, "its rows depend on now(), on rand() or on a LIMIT");
        }
    }
}
