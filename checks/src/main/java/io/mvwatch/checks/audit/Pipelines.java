package io.mvwatch.checks.audit;

import com.google.common.graph.Traverser;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.compare.plan.ReadQuery;
import io.mvwatch.checks.finding.Dependency;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.engine.sql.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Describes a view's place in the lineage. */
public record Pipelines(Lineage lineage) {
    public Pipeline of(MaterializedView view) {
        Optional<TableInfo> target = lineage.schema().table(view.target());
        boolean fromQueue = lineage.source(view)
                .filter(source -> source.kind() == TableKind.QUEUE)
                .isPresent();
        List<TableName> waitsFor = Stream.ofNullable(view.refresh())
                .flatMap(refresh -> refresh.dependsOn().stream())
                .map(name -> name.orIn(view.name().database()))
                .toList();
        return new Pipeline(
                view.refreshable() ? ViewKind.REFRESHABLE : fromQueue ? ViewKind.QUEUE : ViewKind.INCREMENTAL,
                Stream.ofNullable(view.source()).map(TableName::toString).toList(),
                lineage.lookups(view).stream().map(TableName::toString).toList(),
                waitsFor.stream().map(TableName::toString).toList(),
                view.target().toString(),
                target.map(TableInfo::engineName).orElse(null),
                view.definition(),
                target.map(table -> ReadQuery.of(table, view.hasInnerTable() ? view.name() : table.name()))
                        .orElse(null),
                dependencies(view, waitsFor));
    }

    private List<Dependency> dependencies(MaterializedView view, List<TableName> waitsFor) {
        Set<Dependency> edges = new LinkedHashSet<>();
        Stream.ofNullable(view.source())
                .forEach(source -> edges.add(edge(source, view.name(), Dependency.Kind.SOURCE)));
        lineage.lookups(view).forEach(lookup -> edges.add(edge(lookup, view.name(), Dependency.Kind.LOOKUP)));
        waitsFor.forEach(other -> edges.add(edge(other, view.name(), Dependency.Kind.WAITS_FOR)));
        List<TableName> read = Stream.concat(Stream.ofNullable(view.source()), lineage.lookups(view).stream())
                .toList();
        for (TableName table : Traverser.forGraph(lineage::behind).breadthFirst(read)) {
            if (lineage.schema().view(table).isEmpty()) {
                lineage.behind(table).forEach(behind -> edges.add(edge(behind, table, Dependency.Kind.READS)));
            }
        }
        edges.add(edge(view.name(), view.target(), Dependency.Kind.TARGET));
        for (TableName table : Traverser.<TableName>forGraph(
                        each -> lineage.forwardsTo(each).stream().toList())
                .breadthFirst(view.target())) {
            lineage.forwardsTo(table).ifPresent(behind -> edges.add(edge(table, behind, Dependency.Kind.FORWARDS)));
        }
        return List.copyOf(edges);
    }

    private Dependency edge(TableName from, TableName to, Dependency.Kind kind) {
        return new Dependency(table(from), table(to), kind);
    }

    private Dependency.Table table(TableName name) {
        return new Dependency.Table(
                name.database(), name.name(), lineage.schema().engineName(name).orElse(null));
    }
}
