package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.plan.ReadQuery;
import io.mvwatch.engine.sql.RefreshClause;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes a view's place in the lineage. */
record Pipelines(Lineage lineage) {
    Pipeline of(MaterializedView view) {
        Optional<TableInfo> target = lineage.schema().table(view.target());
        boolean fromQueue = lineage.source(view)
                .filter(source -> source.kind() == TableKind.QUEUE)
                .isPresent();
        RefreshClause refresh = view.refresh();
        return new Pipeline(
                view.refreshable() ? ViewKind.REFRESHABLE : fromQueue ? ViewKind.QUEUE : ViewKind.INCREMENTAL,
                Stream.ofNullable(view.source()).map(TableName::toString).toList(),
                lineage.lookups(view).stream().map(TableName::toString).toList(),
                refresh == null
                        ? List.of()
                        : refresh.dependsOn().stream()
                                .map(name -> name.orIn(view.name().database()).toString())
                                .toList(),
                view.target().toString(),
                target.map(TableInfo::engineName).orElse(null),
                view.definition(),
                target.map(table -> ReadQuery.of(table, view.hasInnerTable() ? view.name() : table.name()))
                        .orElse(null));
    }
}
