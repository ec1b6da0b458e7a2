package io.mvwatch.migrations.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.offline.EngineCatalog;
import io.mvwatch.checks.offline.Unrepeatable;
import io.mvwatch.engine.Engine;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.statement.TableSummary;
import io.mvwatch.engine.storage.TableSchema;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tables and views of an engine at one moment, without their rows. */
public final class Snapshot {
    private final Lineage lineage;
    private final Map<TableName, TableSchema> stored = new HashMap<>();
    private final Map<TableName, ViewAnalysis> analyses = new HashMap<>();
    private final ListMultimap<TableName, TableName> dictionaries = ArrayListMultimap.create();
    private final Unrepeatable unrepeatable;

    Snapshot(Engine engine) {
        lineage = new EngineCatalog(engine).lineage();
        unrepeatable = new Unrepeatable(lineage);
        for (TableSummary table : engine.tables()) {
            Optional.ofNullable(table.storage()).ifPresent(schema -> stored.put(table.name(), schema));
            table.loadedFrom().forEach(source -> dictionaries.put(source, table.name()));
        }
    }

    /** The dictionaries that are filled from a table. */
    List<TableName> dictionariesOf(TableName table) {
        return dictionaries.get(table);
    }

    public Lineage lineage() {
        return lineage;
    }

    /** The definitions of tables. An inner table goes by its view's name, here and in all that follows. */
    public Map<TableName, TableSchema> stored() {
        return stored;
    }

    public Collection<MaterializedView> views() {
        return lineage.schema().views();
    }

    public Optional<MaterializedView> view(TableName name) {
        return lineage.schema().view(name);
    }

    public ViewAnalysis analysis(MaterializedView view) {
        return analyses.computeIfAbsent(
                view.name(), unused -> ViewAnalysis.of(requireNonNull(view.query()), lineage.schema()));
    }

    /** The table in which a view's rows come to rest. */
    public TableName target(MaterializedView view) {
        return view.hasInnerTable() ? view.name() : lineage.local(view.target());
    }

    public List<MaterializedView> writers(TableName table) {
        return lineage.writers(lineage.storage(table));
    }

    /** The table behind a name, if its rows can be read back. */
    public Optional<TableInfo> readable(TableName name) {
        return lineage.schema()
                .table(lineage.local(lineage.storage(name)))
                .filter(table -> table.kind().isAuditable());
    }

    /** The columns of a table whose values come from the clock or from chance. */
    public Set<String> unrepeatable(TableName table) {
        return unrepeatable.columns(lineage.storage(table)).keySet();
    }

    /** The view, and every table that it names or that stands behind one of those. */
    public Set<TableName> neighbours(MaterializedView view) {
        Set<TableName> named = new HashSet<>(lineage.lookups(view));
        named.addAll(List.of(view.name(), view.target()));
        Optional.ofNullable(view.source()).ifPresent(named::add);
        return Sets.newHashSet(Traverser.forGraph(lineage::behind).breadthFirst(named));
    }

    /** A table, and those whose rows views bring to it. */
    public Set<TableName> above(TableName table) {
        return Sets.newHashSet(Traverser.<TableName>forGraph(name -> Stream.concat(
                                lineage.behind(name).stream(),
                                writers(name).stream().flatMap(view -> Stream.ofNullable(view.source())))
                        .toList())
                .breadthFirst(table));
    }
}
