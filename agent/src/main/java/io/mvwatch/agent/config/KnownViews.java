package io.mvwatch.agent.config;

import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.engine.sql.TableName;
import java.util.List;

/** The views against which patterns and flags are checked. */
public final class KnownViews {
    private KnownViews() {}

    /** All that the user can see, whether or not they are audited. */
    public static List<TableName> of(ClusterSnapshot snapshot) {
        return snapshot.nodes().stream()
                .flatMap(node -> node.lineage().schema().views().stream())
                .map(MaterializedView::name)
                .distinct()
                .toList();
    }

    public static List<String> namesIn(ClusterSnapshot snapshot) {
        return of(snapshot).stream().map(TableName::toString).toList();
    }
}
