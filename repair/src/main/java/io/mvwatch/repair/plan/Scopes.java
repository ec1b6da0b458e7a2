package io.mvwatch.repair.plan;

import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.NodeSnapshot;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.check.incremental.ComparisonLevels;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Planning;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.engine.sql.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds how the targets of one node can be compared, and so repaired. */
record Scopes(NodeSnapshot node, NodeAccess access, AuditOptions options) {
    Lineage lineage() {
        return node.lineage();
    }

    List<TableName> targetsBelow(TableName table) {
        return lineage().writers(table).stream()
                .flatMap(view -> lineage().downstream(view).stream())
                .map(view -> lineage().local(view.target()))
                .filter(target -> !target.equals(table))
                .distinct()
                .sorted(Comparator.comparingLong(this::viewsAbove))
                .toList();
    }

    /** Against the views' own sources first, and then against the tables further up for what those have forgotten. */
    List<Scope> levels(TableName table) {
        AuditPlan plan = direct(table);
        new Obstacles(node, plan).requireAddable();
        ComparisonOptions comparing = options.comparing(lineage().writers(table), null);
        Predicate<MaterializedView> sound =
                view -> node.testedIssues(view).stream().noneMatch(DefinitionIssue::spoilsRows);
        List<Scope> levels = ComparisonLevels.of(plan, access, node.planner(), comparing, sound).stream()
                .map(level -> new Scope(
                        new Obstacles(node, level.plan()),
                        access,
                        level.ranges(),
                        level.retention(),
                        comparing.tolerance()))
                .toList();
        levels.forEach(Scope::requireEveryRowVisible);
        return levels;
    }

    AuditPlan direct(TableName table) {
        Planning planning = node.planner().plan(table);
        if (planning instanceof Planning.Planned planned) {
            return planned.plan();
        }
        throw new CannotRepair(((Planning.Impossible) planning)
                .reasons().entrySet().stream()
                        .findFirst()
                        .map(reason -> "the rows of " + reason.getKey() + " cannot be computed ("
                                + reason.getValue().why() + ")")
                        .orElse("no view writes it"));
    }

    /** In a cascade the table in the middle may be the wrong one, and the target the record of what it should hold. */
    void requireSourceNotAtFault(Scope scope, List<Range> ranges) {
        AuditPlan higher = ranges.isEmpty()
                ? null
                : node.planner().planUpstream(scope.plan()).orElse(null);
        if (higher == null) {
            return;
        }
        TableRanges rows = access.ranges(higher, options.budget());
        if (ranges.stream().allMatch(range -> rows.sourceRows(range) == 0)) {
            return;
        }
        TableName middle = scope.plan().inputs().get(0).source().name();
        TableName top = higher.inputs().get(0).source().name();
        String advice = ": repair " + lineage().displayName(middle) + " instead";
        Mismatch fromTop = new Scope(scope.obstacles(), access, rows, new Retention(List.of(), true), scope.tolerance())
                .compare(ranges);
        if (fromTop.keys() == 0) {
            throw new CannotRepair("it agrees with " + top + " further up" + advice);
        }
        // It does lack rows, but completing it would bring in a surplus of the middle table with them.
        if (fromTop.lacking() == fromTop.keys()
                && scope.compare(ranges).balance() > fromTop.balance() * (1 + scope.tolerance())
                && hasSurplus(lineage().local(middle))) {
            throw new CannotRepair("its source holds more than " + top + " further up explains" + advice);
        }
    }

    /** It is read twice, since an insert on its way can make it seem so once. */
    private boolean hasSurplus(TableName table) {
        try {
            Scope scope = levels(table).get(0);
            List<Range> complete = scope.replaceable(List.of(Range.ALL));
            return IntStream.range(0, 2)
                    .allMatch(read -> scope.compare(complete).exceeding() > 0);
        } catch (CannotRepair notComparable) {
            return false;
        }
    }

    boolean trustsSourcesOf(TableName table) {
        return lineage().writers(table).stream()
                .allMatch(view -> options.perView().apply(view.name()).trustsSource());
    }

    private long viewsAbove(TableName table) {
        return lineage().writers(table).stream()
                .flatMap(view -> Stream.concat(Stream.of(view), lineage().upstream(view).stream()))
                .distinct()
                .count();
    }
}
