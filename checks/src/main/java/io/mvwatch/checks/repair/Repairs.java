package io.mvwatch.checks.repair;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.plan.Planning;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.sampling.RetentionAnalyzer;
import io.mvwatch.checks.compare.sampling.RetentionRange;
import io.mvwatch.checks.compare.sampling.Slice;
import io.mvwatch.checks.compare.sampling.TableRanges;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.DateTime64Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Plans the reload of a target's slices, and of every target below it: a reload fires the views that read it. */
public final class Repairs {
    private static final long ROWS_PER_STEP = 10_000_000;

    private record Bounds(long firstPosition, long lastPosition) {}

    private final Connection connection;
    private final Lineage lineage;
    private final Planner planner;
    private final Function<AuditPlan, TableRanges> histories;

    public Repairs(
            Connection connection, Lineage lineage, Planner planner, Function<AuditPlan, TableRanges> histories) {
        this.connection = connection;
        this.lineage = lineage;
        this.planner = planner;
        this.histories = histories;
    }

    /** {@code differing} holds the slices to mend, in order, each with the range of its keys that differ. */
    public Repair of(TableRanges history, Map<Slice, Range> differing, Mismatch mismatch) {
        AuditPlan plan = history.plan();
        try {
            boolean onlyAdds = keepsLastInsert(plan) && mismatch.absent() == mismatch.keys();
            requireReloadable(plan, onlyAdds);
            if (differing.keySet().stream()
                    .anyMatch(cut -> cut.mode() != ComparisonMode.EXACT || cut.sourceRows() == 0)) {
                throw new CannotCompare("the source may no longer hold all rows of that range");
            }
            List<String> statements = new ArrayList<>();
            List<Range> steps = steps(differing);
            steps.forEach(range -> statements.addAll(
                    onlyAdds ? new Reload(plan, range).absentKeys() : new Reload(plan, range).everyKey()));
            Map<TableName, List<Range>> rebuilt =
                    new HashMap<>(Map.of(plan.target().name(), steps));
            Map<TableName, AuditPlan> plans = new HashMap<>(Map.of(plan.target().name(), plan));
            List<TableName> below = below(plan.target().name());
            for (TableName table : below) {
                AuditPlan next = reloadable(table);
                List<Range> ranges = affected(next, rebuilt, plans);
                requireKnown(next, ranges);
                ranges.forEach(range -> statements.addAll(new Reload(next, range).everyKey()));
                rebuilt.put(table, ranges);
                plans.put(table, next);
            }
            return new Repair(statements, advice(history, steps, below, onlyAdds));
        } catch (CannotCompare obstacle) {
            return new Repair(List.of(), "No repair is offered, since " + obstacle.reason() + ".");
        }
    }

    private String advice(TableRanges history, List<Range> steps, List<TableName> below, boolean onlyAdds) {
        boolean live = history.plan().timeKey() == null
                || history.sourceRows(new Range(steps.get(steps.size() - 1).to(), Long.MAX_VALUE)) == 0
                || !below.isEmpty();
        String sources = history.sources().stream()
                .map(source -> source.table().name().toString())
                .distinct()
                .collect(joining(", "));
        return "Run the repair in order. It "
                + (onlyAdds
                        ? "adds the absent keys, each with any one of its source rows"
                        : "deletes the range and loads it again from the source")
                + ", and can be run again if it is interrupted."
                + (below.isEmpty()
                        ? ""
                        : " It also rebuilds "
                                + below.stream().map(lineage::displayName).collect(joining(", "))
                                + ", which the reload would otherwise count twice.")
                + (live
                        ? " Pause inserts into " + sources + " while it runs."
                        : " If late rows for that range can still arrive, pause inserts into " + sources
                                + " while it runs.");
    }

    /** Slices that touch are reloaded together while they are small: each DELETE rewrites whole parts. */
    private static List<Range> steps(Map<Slice, Range> differing) {
        List<Range> steps = new ArrayList<>();
        long end = 0;
        long rows = 0;
        for (Map.Entry<Slice, Range> slice : differing.entrySet()) {
            Slice cut = slice.getKey();
            rows += cut.sourceRows();
            if (!steps.isEmpty() && end == cut.range().from() && rows <= ROWS_PER_STEP) {
                steps.set(
                        steps.size() - 1,
                        new Range(
                                steps.get(steps.size() - 1).from(),
                                slice.getValue().to()));
            } else {
                steps.add(slice.getValue());
                rows = cut.sourceRows();
            }
            end = cut.range().to();
        }
        return steps;
    }

    /** The targets that inserts into a table reach, each after all that feed it. */
    private List<TableName> below(TableName table) {
        Deque<TableName> order = new ArrayDeque<>();
        visit(table, new HashSet<>(), order);
        return order.stream().skip(1).toList();
    }

    private void visit(TableName table, Set<TableName> path, Deque<TableName> order) {
        if (!path.add(table)) {
            throw new CannotCompare("the views below the target form a cycle");
        }
        if (!order.contains(table)) {
            lineage.readers(table).forEach(view -> visit(lineage.local(view.target()), path, order));
            order.push(table);
        }
        path.remove(table);
    }

    private AuditPlan reloadable(TableName table) {
        if (!(planner.plan(table) instanceof Planning.Planned planned)) {
            throw new CannotCompare(
                    "a reload would also write to " + lineage.displayName(table) + ", which cannot be rebuilt");
        }
        requireReloadable(planned.plan(), false);
        return planned.plan();
    }

    private static boolean keepsLastInsert(AuditPlan plan) {
        return plan.comparison() instanceof Comparison.Latest latest
                && latest.version() == null
                && !latest.values().isEmpty();
    }

    private void requireReloadable(AuditPlan plan, boolean onlyAdds) {
        TableInfo target = plan.target();
        String name = lineage.displayName(target.name());
        if (!plan.unknownWriters().isEmpty()) {
            throw new CannotCompare(name + " also holds rows of "
                    + plan.unknownWriters().keySet().iterator().next() + ", which cannot be computed again");
        }
        if (lineage.schema()
                .table(target.name())
                .filter(stored -> stored.kind().hasParts())
                .isEmpty()) {
            throw new CannotCompare(name + " is not a local MergeTree table");
        }
        if (plan.comparison() instanceof Comparison.Signed || (keepsLastInsert(plan) && !onlyAdds)) {
            throw new CannotCompare("the rows that " + name
                    + " keeps depend on the order of inserts, which the source does not record");
        }
        if ((plan.comparison() instanceof Comparison.Rows rows && rows.keepsReplacedRows())
                || (plan.comparison() instanceof Comparison.Groups groups && groups.keepsReplacedRows())) {
            throw new CannotCompare(name + " keeps rows that its source has replaced");
        }
        if (plan.inputs().stream()
                .anyMatch(input -> !lineage.source(input.view())
                        .map(TableInfo::name)
                        .equals(Optional.of(input.source().name())))) {
            throw new CannotCompare(
                    "the rows were compared with another view's copy of them, and that copy may be the one at fault");
        }
    }

    /** A target that outlives its source must not be rebuilt from it. */
    private void requireKnown(AuditPlan plan, List<Range> ranges) {
        TableRanges history = histories.apply(plan);
        for (RetentionRange zone : RetentionAnalyzer.of(history, connection, null)) {
            for (Range range : ranges) {
                if (zone.mode() != ComparisonMode.SURPLUS_ONLY
                        && range.from() < zone.end()
                        && history.target().rowsIn(new Range(range.from(), Math.min(range.to(), zone.end()))) > 0) {
                    throw new CannotCompare("a reload would also write to "
                            + lineage.displayName(plan.target().name()) + ", which cannot be rebuilt: " + zone.why());
                }
            }
        }
    }

    /** The ranges of a lower target that the rebuilt ranges of its sources feed, in order and apart. */
    private List<Range> affected(AuditPlan plan, Map<TableName, List<Range>> rebuilt, Map<TableName, AuditPlan> plans) {
        List<Range> ranges = new ArrayList<>();
        for (int input = 0; input < plan.inputs().size(); input++) {
            TableName source = plan.inputs().get(input).source().name();
            for (Range range : rebuilt.getOrDefault(source, List.of())) {
                ranges.add(follow(range, requireNonNull(plans.get(source)).timeKey(), plan, input));
            }
        }
        ranges.sort(Comparator.comparingLong(Range::from));
        List<Range> apart = new ArrayList<>();
        for (Range range : ranges) {
            Range last = apart.isEmpty() ? null : apart.get(apart.size() - 1);
            if (last != null && last.overlaps(range)) {
                apart.set(apart.size() - 1, new Range(last.from(), Math.max(last.to(), range.to())));
            } else {
                apart.add(range);
            }
        }
        return apart;
    }

    private Range follow(Range range, @Nullable TimeKey above, AuditPlan plan, int input) {
        TimeKey timeKey = plan.timeKey();
        Expression key = plan.timeKeyOnSource(input).orElse(null);
        if (above == null
                || timeKey == null
                || key == null
                || range.equals(Range.ALL)
                || !TimeSteps.orderedBy(key).equals(Optional.of(above.key().name()))) {
            return Range.ALL;
        }
        LongFunction<String> position = at -> timeKey.position(
                Sql.print(Expressions.substitute(key, Map.of(above.key().name(), above.valueAt(at)))));
        // The last second of a DateTime64 has fractions, which belong to the same key or, in a finer one, end before
        // the next second's.
        boolean fractions = above.key().type().unwrapped() instanceof DateTime64Type;
        Bounds bounds = connection
                .rows(
                        "SELECT " + position.apply(range.from()) + " AS first_position, "
                                + position.apply(range.to() - (fractions ? 0 : above.resolution()))
                                + " AS last_position",
                        Bounds.class)
                .get(0);
        return new Range(bounds.firstPosition(), bounds.lastPosition() + timeKey.resolution());
    }
}
