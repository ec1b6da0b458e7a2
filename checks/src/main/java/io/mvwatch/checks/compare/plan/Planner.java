package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Description;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Derives what to compare from the definitions alone. */
public final class Planner {
    private final Lineage lineage;
    private final Describer describer;
    private final ViewInputResolver inputs;

    public Planner(Lineage lineage, Describer describer) {
        this.lineage = lineage;
        this.describer = describer;
        this.inputs = new ViewInputResolver(lineage, describer);
    }

    /** Plans the audit of a target with all the views that write it. */
    public Planning plan(TableName targetName) {
        List<ViewInput> known = new ArrayList<>();
        Map<TableName, String> unknown = new TreeMap<>();
        for (MaterializedView view : lineage.writers(targetName)) {
            try {
                ViewInput input = inputs.incremental(view);
                if (known.stream().noneMatch(earlier -> earlier.standsFor(view))) {
                    known.add(input);
                }
            } catch (CannotCompare obstacle) {
                unknown.put(view.name(), obstacle.reason());
            }
        }
        try {
            if (!known.isEmpty()) {
                return new Planning.Planned(new ComparisonPlanner(
                                lineage.isClusterWide(targetName)
                                        ? ViewInputResolver.onAllShards(target(targetName), lineage)
                                        : target(targetName),
                                List.copyOf(known))
                        .plan(unknown, true));
            }
        } catch (CannotCompare obstacle) {
            lineage.writers(targetName).forEach(view -> unknown.putIfAbsent(view.name(), obstacle.reason()));
        }
        return new Planning.Impossible(unknown);
    }

    /**
     * Plans one comparison of a view's whole query with its whole target, as after a replacing refresh.
     *
     * @throws CannotCompare if there can be none
     */
    public AuditPlan planWhole(MaterializedView view) {
        return new ComparisonPlanner(target(view.target()), List.of(inputs.whole(view))).plan(Map.of(), false);
    }

    /**
     * Plans the comparison of a target with a table of the same columns that holds the rows that it was given, merged or not.
     *
     * @param columns the target's columns to compare
     * @throws CannotCompare if there can be none
     */
    public static AuditPlan planCopy(TableName expected, TableInfo target, List<String> columns) {
        List<ColumnInfo> kept = target.columns().stream()
                .filter(column -> columns.contains(column.name()))
                .toList();
        Query query = Select.of(
                kept.stream()
                        .<Expression>map(column -> Identifier.of(column.name()))
                        .toList(),
                Relation.Table.of(expected));
        ViewAnalysis analysis =
                ViewAnalysis.opaque(kept.stream().map(ColumnInfo::name).toList());
        TableInfo source = new TableInfo(expected, "", "Memory", "", null, kept, List.of(), null, Set.of());
        MaterializedView view = new MaterializedView(
                expected,
                "",
                Sql.print(query),
                query,
                expected,
                target.name(),
                false,
                null,
                false,
                kept,
                Instant.EPOCH,
                false);
        return new ComparisonPlanner(
                        target,
                        List.of(new ViewInput(view, source, query, analysis, ViewInputResolver.types(kept), null)))
                .plan(Map.of(), false);
    }

    /**
     * Plans the comparison of a view on a queue with its target. The plan is for the reference engine alone, over rows that were read elsewhere.
     *
     * @throws CannotCompare if there can be none
     */
    public AuditPlan planQueue(MaterializedView view) {
        return new ComparisonPlanner(target(view.target()), List.of(inputs.queue(view))).plan(Map.of(), false);
    }

    /** Whether the server could not be asked what a view's query returns, which may pass. */
    public boolean isUndescribed(MaterializedView view) {
        return describer.describe(view, lineage) instanceof Description.Unknown;
    }

    private TableInfo target(TableName name) {
        TableInfo target = lineage.schema()
                .table(name)
                .orElseThrow(
                        () -> new CannotCompare("its target " + name + " does not exist or is hidden from this user"));
        if (!target.kind().isAuditable()) {
            throw new CannotCompare(
                    "its target " + name + " is a " + target.engineName() + " table, whose rows cannot be read back");
        }
        if (target.columns().isEmpty()) {
            throw new CannotCompare("mvwatch cannot parse the definition of its target " + name);
        }
        return target;
    }
}
