package io.mvwatch.checks.slice;

import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.Range;
import io.mvwatch.checks.connection.Connection;
import io.mvwatch.checks.plan.AuditPlan;
import io.mvwatch.checks.plan.Axis;
import io.mvwatch.checks.shape.TimeSteps;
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
public record History(AuditPlan plan, List<Extent> sources, Extent target, Map<TableName, List<Mutation>> mutations) {
    public static History read(AuditPlan plan, Schema schema, Connection connection, ExtentReader reader, long budget) {
        Axis axis = plan.axis();
        BiFunction<TableInfo, Optional<Expression>, Extent> read = (table, key) -> reader.read(
                table,
                schema.table(table.name())
                        .filter(stored -> stored.kind().hasParts())
                        .isPresent(),
                axis,
                key.orElse(null),
                budget);
        Map<List<Object>, Extent> shared = new HashMap<>();
        List<Extent> sources = new ArrayList<>();
        for (int feed = 0; feed < plan.feeds().size(); feed++) {
            TableInfo source = plan.feeds().get(feed).source();
            Optional<Expression> key = plan.axisOnSource(feed);
            sources.add(shared.computeIfAbsent(List.of(source.name(), key), unused -> read.apply(source, key)));
        }
        Extent target = read.apply(
                plan.target(), Optional.ofNullable(axis).map(each -> each.key().actual()));
        Map<TableName, List<Mutation>> mutations = new HashMap<>();
        Stream.concat(sources.stream(), Stream.of(target))
                .filter(Extent::isMutated)
                .forEach(extent ->
                        mutations.computeIfAbsent(extent.table().name(), table -> Mutation.of(connection, table)));
        return new History(plan, sources, target, mutations);
    }

    public List<Mutation> mutationsOf(TableInfo table) {
        return mutations.getOrDefault(table.name(), List.of());
    }

    public long sourceRows(Range range) {
        return sources.stream().mapToLong(source -> source.rowsIn(range)).sum();
    }

    public List<Mark> marks(Range range) {
        return extents().flatMap(extent -> extent.marks(range)).distinct().toList();
    }

    public boolean changedSince(List<Mark> marks, Range range) {
        return extents().anyMatch(extent -> extent.changedSince(marks, range));
    }

    /** Why each comparison reads more than the budget, however small its slice. */
    public Optional<String> unbounded(long budget) {
        if (sourceRows(Range.ALL) > budget
                && !IntStream.range(0, sources.size())
                        .allMatch(feed -> prunes(sources.get(feed), plan.axisOnSource(feed)))) {
            return Optional.of("no key of the target prunes the source, so each comparison reads all of it");
        }
        if (target.rows() > budget
                && !prunes(
                        target,
                        Optional.ofNullable(plan.axis()).map(axis -> axis.key().actual()))) {
            return Optional.of(
                    "the target is neither sorted nor partitioned by time, so each comparison reads all of it");
        }
        return Optional.empty();
    }

    private static boolean prunes(Extent extent, Optional<Expression> key) {
        return key.flatMap(TimeSteps::orderedBy)
                .filter(extent.table().mergeKeyColumns()::contains)
                .isPresent();
    }

    Stream<Extent> extents() {
        return Stream.concat(sources.stream(), Stream.of(target)).distinct();
    }
}
