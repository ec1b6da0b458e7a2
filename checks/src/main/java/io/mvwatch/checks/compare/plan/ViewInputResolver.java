package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Description;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.catalog.ViewQueries;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds, for a view, a stored table and a query over it that give the rows that the view should have written. */
final class ViewInputResolver {
    private final Lineage lineage;
    private final Describer describer;

    ViewInputResolver(Lineage lineage, Describer describer) {
        this.lineage = lineage;
        this.describer = describer;
    }

    /** The inputs of an incremental view: one, unless its source is a Null table that several views write. */
    List<ViewInput> incremental(MaterializedView view) {
        if (view.detached() && lineage.writers(view.target()).size() > 1) {
            throw new CannotCompare(ReasonCode.DEFINITION, "the view is detached");
        }
        if (view.refreshable()) {
            throw new CannotCompare(
                    ReasonCode.NOT_REPEATABLE, "a refreshable view writes what its sources held at each refresh");
        }
        SelfReference own = SelfReference.skippingRepeats(query(view), view, lineage);
        boolean clusterWide = lineage.isClusterWide(view.target());
        TableInfo source = clusterWide ? onAllShards(source(view)) : throughBuffer(source(view));
        if (source.kind().keepsNoRows() && !clusterWide) {
            return notStored(view, source, own.query());
        }
        if (!source.kind().isAuditable()) {
            throw new CannotCompare(
                    ReasonCode.NOT_STORED,
                    "its source " + source.name() + " is a " + source.engineName()
                            + " table, whose rows mvwatch cannot compare");
        }
        Query stored = Queries.replaceTables(
                own.query(),
                table -> table.name().equals(view.source()) && !table.name().equals(source.name())
                        ? new Relation.Table(source.name(), table.visibleName(), table.isFinal(), table.sample())
                        : table);
        MergedSource merged = merged(view, source, stored);
        ViewInput input = of(view, source, ViewInput.Origin.DIRECT, merged.query());
        return List.of(input.withOutputs(RowCounts.outputs(view, lineage), own.uniqueOutputs())
                .withInconclusiveReason(merged.inconclusiveReason()));
    }

    /** The same view over the tables from which its source is written; empty if not all of its source comes from there. */
    List<ViewInput> upstream(ViewInput lower) {
        MaterializedView top = lower.path().get(0);
        TableInfo middle = source(top);
        List<ViewInput> inputs = new ArrayList<>();
        if (lower.sibling().isPresent()
                || lineage.upstream(top).contains(top)
                || !lower.uniqueOutputs().isEmpty()
                || lower.analysis().has(ViewAnalysis.Feature.CROSSES_KEYS)
                || lineage.isClusterWide(top.target())) {
            return List.of();
        }
        Query reading = lower.origin() instanceof ViewInput.Origin.Direct ? query(top) : lower.query();
        for (MaterializedView writer : lineage.writers(middle.name())) {
            for (ViewInput upper : incremental(writer)) {
                if (upper.sibling().isPresent() || !upper.uniqueOutputs().isEmpty()) {
                    return List.of();
                }
                boolean sameInAnyBatches = upper.analysis().isRowWise()
                        || merged(top, middle, query(top)).survivesMerges();
                inputs.add(of(
                                lower.view(),
                                upper.source(),
                                new ViewInput.Origin.Upstream(Stream.concat(
                                                upper.path().stream(),
                                                lower.path().stream()
                                                        .limit(lower.path().size() - 1L))
                                        .toList()),
                                ViewQueries.reading(
                                        reading,
                                        middle.name(),
                                        WrittenValues.asRowsOf(
                                                middle, upper, ViewQueries.namedColumns(reading, middle))))
                        .withOutputs(lower.rowCounts(), List.of())
                        .withInconclusiveReason(
                                sameInAnyBatches
                                        ? upper.inconclusiveReason()
                                        : "its result depends on how " + writer.name()
                                                + " grouped the rows of each insert"));
            }
        }
        return inputs;
    }

    /** The input of a refreshable view, with its query as it should be run now. */
    ViewInput refreshed(MaterializedView view, Query query, List<String> uniqueOutputs) {
        return of(view, source(view), ViewInput.Origin.DIRECT, query).withOutputs(Set.of(), uniqueOutputs);
    }

    /** The input of a query that reads a queue, and so must never be sent to the server. */
    ViewInput queue(MaterializedView view) {
        Query query = query(view);
        if (!lineage.lookups(view).isEmpty()) {
            throw new CannotCompare(ReasonCode.UNSUPPORTED, "it reads other tables beside its queue");
        }
        return unchecked(view, source(view), ViewInput.Origin.DIRECT, query);
    }

    /** The view's query, if it is known whole. */
    Query query(MaterializedView view) {
        Query query = view.query();
        if (view.definition().isEmpty()) {
            throw new CannotCompare(
                    ReasonCode.ACCESS, "the server does not show its definition, which takes the SHOW COLUMNS grant");
        }
        if (query == null) {
            throw new CannotCompare(
                    ReasonCode.UNSUPPORTED,
                    "mvwatch cannot parse its query, so neither its definition nor its data was checked");
        }
        if (ViewQueries.holdsMaskedSecret(query, view.name().database(), lineage)) {
            throw new CannotCompare(
                    ReasonCode.NOT_REPEATABLE,
                    "its query holds a secret, which ClickHouse shows as '[HIDDEN]'",
                    "Compute the secret's column in a DEFAULT of the source or the target, so that the view's query holds no secret.");
        }
        return query;
    }

    TableInfo onAllShards(TableInfo table) {
        return lineage.onAllShards(table)
                .orElseThrow(() -> new CannotCompare(
                        ReasonCode.NOT_STORED,
                        "rows cross shards on their way to the target, and this node has no Distributed table that reads all of "
                                + table.name(),
                        "Create a Distributed table over " + table.name() + "."));
    }

    /** A Buffer table is read together with the table behind it, and merges as that one does. */
    TableInfo throughBuffer(TableInfo table) {
        return table.kind() == TableKind.BUFFER ? lineage.local(table).readAs(table.name()) : table;
    }

    static Map<String, DataType> types(List<ColumnInfo> outputs) {
        Map<String, DataType> types = new HashMap<>();
        outputs.forEach(output -> Optional.ofNullable(output.type()).ifPresent(type -> types.put(output.name(), type)));
        return types;
    }

    private List<ViewInput> notStored(MaterializedView view, TableInfo source, Query query) {
        Optional<NullSourceCopy> copy = NullSourceCopy.find(view, lineage);
        if (copy.isPresent()) {
            return List.of(of(
                    view,
                    copy.get().table(),
                    new ViewInput.Origin.Copy(copy.get().view()),
                    ViewQueries.reading(query, source.name(), copy.get().rows())));
        }
        List<ViewInput> higher = upstream(unchecked(view, source, ViewInput.Origin.DIRECT, query));
        if (higher.isEmpty()) {
            throw new CannotCompare(
                    ReasonCode.NOT_STORED,
                    "its source " + source.name() + " is a " + source.engineName()
                            + " table, and no other view keeps its rows or their totals",
                    (source.engineName().equals("Kafka")
                                    ? "Configure access to its brokers, so that the topic can be replayed. Or: "
                                    : "")
                            + CountingView.advice(view, source, lineage));
        }
        return higher;
    }

    private MergedSource merged(MaterializedView view, TableInfo source, Query query) {
        return new MergedSource(
                source,
                query,
                ViewAnalysis.of(query, lineage.schema()),
                lineage.schema().table(lineage.local(view.target())).orElse(source));
    }

    private TableInfo source(MaterializedView view) {
        return lineage.source(view)
                .orElseThrow(() -> view.source() == null
                        ? new CannotCompare(ReasonCode.NOT_STORED, "its query reads no table")
                        : new CannotCompare(
                                ReasonCode.ACCESS,
                                "its source " + view.source() + " does not exist or is hidden from this user"));
    }

    private ViewInput of(MaterializedView view, TableInfo source, ViewInput.Origin origin, Query query) {
        ViewQueries.whyNotRun(query, view.name().database(), lineage).ifPresent(reason -> {
            throw new CannotCompare(ReasonCode.NOT_REPEATABLE, reason);
        });
        return unchecked(view, source, origin, query);
    }

    private ViewInput unchecked(MaterializedView view, TableInfo source, ViewInput.Origin origin, Query query) {
        Description description = describer.describe(view, lineage);
        if (description instanceof Description.Invalid invalid) {
            throw new CannotCompare(ReasonCode.DEFINITION, "its query does not compile: " + invalid.error());
        }
        if (description instanceof Description.Unknown unknown) {
            throw new CannotCompare(unknown.code(), unknown.reason());
        }
        return ViewInput.of(
                view,
                source,
                origin,
                ViewQueries.withoutNeedlessSettings(query),
                ViewAnalysis.of(query, lineage.schema()),
                types(((Description.Outputs) description).columns()));
    }
}
