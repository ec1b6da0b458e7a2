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
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds, for a view, a stored table and a query over it that give the rows that the view should have written. */
final class ViewInputResolver {
    private static final Pattern UNSAFE_TEXT = Pattern.compile(
            "(?i)\\b(now|today|yesterday|rand|generate|dictGet|joinGet|any|arg|quantile|median|topK|group[A-Z])\\w*\\(|\\b(GROUP BY|DISTINCT|LIMIT|OVER)\\b");

    private final Lineage lineage;
    private final Describer describer;

    ViewInputResolver(Lineage lineage, Describer describer) {
        this.lineage = lineage;
        this.describer = describer;
    }

    /** The feed of an incremental view. */
    ViewInput incremental(MaterializedView view) {
        if (view.definition().isEmpty()) {
            throw new CannotCompare("the server does not show its definition, which takes the SHOW COLUMNS grant");
        }
        if (view.detached()) {
            throw new CannotCompare("the view is detached");
        }
        if (view.refreshable()) {
            throw new CannotCompare("a refreshable view writes what its sources held at each refresh");
        }
        if (lineage.lookups(view).contains(view.target())) {
            throw new CannotCompare("its query reads its own target, which has changed with every insert since");
        }
        boolean clusterWide = lineage.isClusterWide(view.target());
        TableInfo source = clusterWide ? onAllShards(source(view), lineage) : source(view);
        Query query = view.query();
        if (source.kind() == TableKind.NULL && query != null && !clusterWide) {
            NullSourceCopy sibling = NullSourceCopy.find(view, lineage)
                    .orElseThrow(() -> new CannotCompare("its source " + source.name()
                            + " is a Null table, and no other view keeps a plain copy of the columns that it reads"));
            return of(view, sibling.table(), ViewQueries.reading(query, source.name(), sibling.rows()), null);
        }
        if (!source.kind().isAuditable()) {
            throw new CannotCompare("its source " + source.name() + " is a " + source.engineName()
                    + " table, whose rows cannot be read again");
        }
        if (query == null) {
            if (clusterWide) {
                throw new CannotCompare("mvwatch cannot parse its query, and so cannot run it over all shards");
            }
            return opaque(view, source);
        }
        Query stored = Queries.replaceTables(
                query,
                table -> table.name().equals(view.source()) && !table.name().equals(source.name())
                        ? new Relation.Table(source.name(), table.visibleName(), table.isFinal(), table.sample())
                        : table);
        MergedSource folded = new MergedSource(
                source,
                stored,
                ViewAnalysis.of(stored, lineage.schema()),
                lineage.schema().table(view.target()).orElse(source));
        return of(view, source, folded.query(), folded.inconclusiveReason());
    }

    /** The feed of a query that is run as it stands over whole tables. */
    ViewInput whole(MaterializedView view) {
        Query query = view.query();
        if (query == null) {
            throw new CannotCompare("mvwatch cannot parse its query");
        }
        return of(view, source(view), query, null);
    }

    /** The feed of a query that reads a queue, and so must never be sent to the server. */
    ViewInput queue(MaterializedView view) {
        Query query = view.query();
        if (query == null || !lineage.lookups(view).isEmpty()) {
            throw new CannotCompare(
                    query == null ? "mvwatch cannot parse its query" : "it reads other tables beside its queue");
        }
        return new ViewInput(
                view,
                source(view),
                ViewQueries.withoutNeedlessSettings(query),
                ViewAnalysis.of(query, lineage.schema()),
                types(outputs(view)),
                null);
    }

    static TableInfo onAllShards(TableInfo table, Lineage lineage) {
        return lineage.onAllShards(table)
                .orElseThrow(() -> new CannotCompare(
                        "rows cross shards on their way to the target, and this node has no Distributed table that reads all of "
                                + table.name()));
    }

    private TableInfo source(MaterializedView view) {
        return lineage.source(view)
                .orElseThrow(() -> new CannotCompare(
                        view.source() == null
                                ? "its query reads no table"
                                : "its source " + view.source() + " does not exist or is hidden from this user"));
    }

    private ViewInput of(MaterializedView view, TableInfo source, Query query, @Nullable String inconclusiveReason) {
        ViewQueries.whyNotRun(query, view.name().database(), lineage).ifPresent(reason -> {
            throw new CannotCompare(reason);
        });
        return new ViewInput(
                view,
                source,
                ViewQueries.withoutNeedlessSettings(query),
                ViewAnalysis.of(query, lineage.schema()),
                types(outputs(view)),
                inconclusiveReason);
    }

    private ViewInput opaque(MaterializedView view, TableInfo source) {
        List<ColumnInfo> outputs = outputs(view);
        boolean plain = !source.kind().merges()
                && !UNSAFE_TEXT.matcher(view.queryText()).find();
        return new ViewInput(
                view,
                source,
                null,
                ViewAnalysis.opaque(outputs.stream().map(ColumnInfo::name).toList()),
                types(outputs),
                plain ? null : "mvwatch cannot parse the query of " + view.name() + ", so only exact agreement counts");
    }

    private List<ColumnInfo> outputs(MaterializedView view) {
        Description description = describer.describe(view, lineage);
        if (description instanceof Description.Invalid invalid) {
            throw new CannotCompare("its query does not compile: " + invalid.error());
        }
        if (description instanceof Description.Unknown unknown) {
            throw new CannotCompare(unknown.reason());
        }
        return ((Description.Outputs) description).columns();
    }

    static Map<String, DataType> types(List<ColumnInfo> outputs) {
        Map<String, DataType> types = new HashMap<>();
        outputs.forEach(output -> Optional.ofNullable(output.type()).ifPresent(type -> types.put(output.name(), type)));
        return types;
    }
}
