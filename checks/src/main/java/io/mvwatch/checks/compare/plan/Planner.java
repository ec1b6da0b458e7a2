package io.mvwatch.checks.compare.plan;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.ReasonCode;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives what to compare from the definitions alone. */
public final class Planner {
    private final Lineage lineage;

    private final ViewInputResolver inputs;

    public Planner(Lineage lineage, Describer describer) {
        this.lineage = lineage;

        this.inputs = new ViewInputResolver(lineage, describer);
    }

    /** Plans the audit of a target with all the views that write it. */
    public Planning plan(TableName targetName) {
        List<MaterializedView> writers = lineage.writers(targetName);
        List<ViewInput> known = new ArrayList<>();
        Map<TableName, Assurance.Inconclusive> unknown = new TreeMap<>();
        for (MaterializedView view : writers) {
            try {
                List<ViewInput> own = inputs.incremental(view);
                if (known.stream().noneMatch(earlier -> earlier.standsFor(view))) {
                    known.addAll(own);
                }
            } catch (CannotCompare obstacle) {
                unknown.put(view.name(), obstacle.inconclusive());
            }
        }
        try {
            if (!known.isEmpty()) {
                return new Planning.Planned(
                        new ComparisonPlanner(readable(targetName), List.copyOf(known)).plan(unknown, true));
            }
        } catch (CannotCompare obstacle) {
            writers.forEach(view -> unknown.putIfAbsent(view.name(), obstacle.inconclusive()));
        }
        return writers.stream()
                .filter(view -> requireNonNull(unknown.get(view.name())).code() == ReasonCode.NOT_STORED)
                .flatMap(view -> planSiblings(view).stream())
                .<Planning>map(Planning.Planned::new)
                .findFirst()
                .orElse(new Planning.Impossible(unknown));
    }

    /** The comparisons of a view whose source keeps no rows with the totals of each other view on it, best first. */
    public List<AuditPlan> planSiblings(MaterializedView view) {
        return new SiblingTotals(lineage).plans(view);
    }

    /** The same comparison with the tables one level further up, for the inputs whose source is a view's target. */
    public Optional<AuditPlan> planUpstream(AuditPlan plan) {
        try {
            List<ViewInput> higher = plan.inputs().stream()
                    .flatMap(input -> {
                        List<ViewInput> above = inputs.upstream(input);
                        return above.isEmpty() ? Stream.of(input) : above.stream();
                    })
                    .toList();
            return higher.equals(plan.inputs())
                    ? Optional.empty()
                    : Optional.of(new ComparisonPlanner(plan.target(), higher)
                                    .plan(plan.unknownWriters(), plan.timeKey() != null))
                            .filter(found -> Objects.equals(timeColumn(found), timeColumn(plan)));
        } catch (CannotCompare obstacle) {
            return Optional.empty();
        }
    }

    /**
     * Plans the comparison of a replacing refresh with its query, with the clock stopped at the refresh.
     *
     * @throws CannotCompare if there can be none
     */
    public AuditPlan planRefresh(MaterializedView view, Instant refreshedAt) {
        Query query = StoppedClock.inFilters(inputs.query(view), refreshedAt);
        return new ComparisonPlanner(target(view.target()), List.of(inputs.refreshed(view, query, List.of())))
                .plan(Map.of(), true);
    }

    /**
     * Plans the comparison of all that an APPEND refresh has added with its query over all history.
     *
     * @throws CannotCompare if there can be none
     */
    public AuditPlan planAppend(MaterializedView view) {
        SelfReference whole = SelfReference.appending(inputs.query(view), view, lineage);
        return new ComparisonPlanner(
                        target(view.target()), List.of(inputs.refreshed(view, whole.query(), whole.uniqueOutputs())))
                .plan(Map.of(), true);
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
                kept,
                Instant.EPOCH,
                false);
        return new ComparisonPlanner(
                        target,
                        List.of(ViewInput.of(
                                view, source, ViewInput.Origin.DIRECT, query, analysis, ViewInputResolver.types(kept))))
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

    /** The target under the name that reads all its rows: those of every shard, or those still in a buffer. */
    private TableInfo readable(TableName name) {
        TableInfo target = target(name);
        if (lineage.isClusterWide(name)) {
            return inputs.onAllShards(target);
        }
        List<TableName> buffers = lineage.writers(name).stream()
                .map(MaterializedView::target)
                .filter(written -> !written.equals(name))
                .distinct()
                .toList();
        if (buffers.size() > 1) {
            throw new CannotCompare(
                    ReasonCode.UNSUPPORTED,
                    "several Buffer tables stand before " + name + ", and no query reads them all");
        }
        return buffers.isEmpty() ? target : target.readAs(buffers.get(0));
    }

    private TableInfo target(TableName name) {
        TableInfo target = lineage.schema()
                .table(name)
                .orElseThrow(() -> new CannotCompare(
                        ReasonCode.ACCESS, "its target " + name + " does not exist or is hidden from this user"));
        if (!target.kind().isAuditable()) {
            throw new CannotCompare(
                    ReasonCode.NOT_STORED,
                    "its target " + name + " is a " + target.engineName() + " table, whose rows mvwatch cannot compare",
                    lineage.readers(name).isEmpty()
                            ? "Check the rows where they end up."
                            : "See the views that read " + name + ": they are compared with this view's source.");
        }
        if (target.columns().isEmpty()) {
            throw new CannotCompare(
                    ReasonCode.UNSUPPORTED, "mvwatch cannot parse the definition of its target " + name);
        }
        return target;
    }

    private static @Nullable Expression timeColumn(AuditPlan plan) {
        TimeKey timeKey = plan.timeKey();
        return timeKey == null ? null : timeKey.key().actual();
    }
}
