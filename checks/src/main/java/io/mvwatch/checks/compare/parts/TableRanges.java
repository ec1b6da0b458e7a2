package io.mvwatch.checks.compare.parts;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.query.ServerTables;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where the rows of a target and of its sources lie now.
 *
 * @param sources one for each input
 */
public record TableRanges(AuditPlan plan, List<TableRange> sources, TableRange target)
        implements ServerTables.RowsInParts {
    public static TableRanges read(AuditPlan plan, Lineage lineage, TableRangeReader reader, long budget) {
        TimeKey timeKey = plan.timeKey();
        Map<List<Object>, TableRange> shared = new HashMap<>();
        List<TableRange> sources = new ArrayList<>();
        for (int input = 0; input < plan.inputs().size(); input++) {
            TableInfo source = plan.inputs().get(input).source();
            Optional<Expression> key = plan.timeKeyOnSource(input);
            sources.add(shared.computeIfAbsent(
                    List.of(source.name(), key),
                    unused -> reader.read(source, lineage, timeKey, key.orElse(null), budget)));
        }
        return new TableRanges(
                plan,
                sources,
                reader.read(
                        plan.target(),
                        lineage,
                        timeKey,
                        timeKey == null ? null : timeKey.key().actual(),
                        budget));
    }

    public long sourceRows(Range range) {
        return sources.stream().mapToLong(source -> source.rowsIn(range)).sum();
    }

    public List<PartitionVersion> versions(Range range) {
        return tables().flatMap(table -> table.versions(range)).distinct().toList();
    }

    public boolean changedSince(List<PartitionVersion> versions, Range range) {
        return tables().anyMatch(table -> table.changedSince(versions, range));
    }

    @Override
    public long atLeast(TableName name, Selection selection) {
        return tables().filter(table -> table.table().name().equals(name)
                        && table.hasExactCounts()
                        && selection.bucket().of() == 1)
                .mapToLong(table -> Range.joined(selection.ranges()).stream()
                        .mapToLong(table::countedRowsIn)
                        .sum())
                .min()
                .orElse(0);
    }

    /** Why each comparison reads more than the budget, however small its slice. */
    public Optional<String> unbounded(long budget) {
        if (sourceRows(Range.ALL) > budget
                && !IntStream.range(0, sources.size())
                        .allMatch(input -> prunes(sources.get(input), plan.timeKeyOnSource(input)))) {
            return Optional.of("no key of the target prunes the source, so each comparison reads all of it");
        }
        if (target.rows() > budget
                && !prunes(
                        target,
                        Optional.ofNullable(plan.timeKey())
                                .map(timeKey -> timeKey.key().actual()))) {
            return Optional.of(
                    "the target is neither sorted nor partitioned by time, so each comparison reads all of it");
        }
        return Optional.empty();
    }

    public Stream<TableRange> tables() {
        return Stream.concat(sources.stream(), Stream.of(target)).distinct();
    }

    private static boolean prunes(TableRange table, Optional<Expression> key) {
        return key.flatMap(TimeSteps::orderedBy)
                .filter(table.table().mergeKeyColumns()::contains)
                .isPresent();
    }
}
