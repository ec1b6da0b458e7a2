package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where the rows of a target and of its sources lie now.
 *
 * @param sources one for each feed
 * @param mutations the latest of each of these tables that has been mutated, newest first
 */
public record TableRanges(
        AuditPlan plan, List<TableRange> sources, TableRange target, Map<TableName, List<Mutation>> mutations) {
    public static TableRanges read(
            AuditPlan plan, Schema schema, Connection connection, TableRangeReader reader, long budget) {
        TimeKey timeKey = plan.timeKey();
        BiFunction<TableInfo, Optional<Expression>, TableRange> read = (table, key) -> reader.read(
                table,
                schema.table(table.name())
                        .filter(stored -> stored.kind().hasParts())
                        .isPresent(),
                timeKey,
                key.orElse(null),
                budget);
        Map<List<Object>, TableRange> shared = new HashMap<>();
        List<TableRange> sources = new ArrayList<>();
        for (int input = 0; input < plan.inputs().size(); input++) {
            TableInfo source = plan.inputs().get(input).source();
            Optional<Expression> key = plan.timeKeyOnSource(input);
            sources.add(shared.computeIfAbsent(List.of(source.name(), key), unused -> read.apply(source, key)));
        }
        TableRange target = read.apply(
                plan.target(),
                Optional.ofNullable(timeKey).map(each -> each.key().actual()));
        Map<TableName, List<Mutation>> mutations = new HashMap<>();
        Stream.concat(sources.stream(), Stream.of(target))
                .filter(TableRange::isMutated)
                .forEach(extent ->
                        mutations.computeIfAbsent(extent.table().name(), table -> Mutation.of(connection, table)));
        return new TableRanges(plan, sources, target, mutations);
    }

    public List<Mutation> mutationsOf(TableInfo table) {
        return mutations.getOrDefault(table.name(), List.of());
    }

    public long sourceRows(Range range) {
        return sources.stream().mapToLong(source -> source.rowsIn(range)).sum();
    }

    public List<PartitionVersion> marks(Range range) {
        return extents().flatMap(extent -> extent.marks(range)).distinct().toList();
    }

    public boolean changedSince(List<PartitionVersion> marks, Range range) {
        return extents().anyMatch(extent -> extent.changedSince(marks, range));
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

    private static boolean prunes(TableRange extent, Optional<Expression> key) {
        return key.flatMap(TimeSteps::orderedBy)
                .filter(extent.table().mergeKeyColumns()::contains)
                .isPresent();
    }

    Stream<TableRange> extents() {
        return Stream.concat(sources.stream(), Stream.of(target)).distinct();
    }
}
