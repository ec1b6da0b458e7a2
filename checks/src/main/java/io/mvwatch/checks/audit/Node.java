package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.SchemaReader;
import io.mvwatch.checks.catalog.ServerDescriber;
import io.mvwatch.checks.check.definition.DefinitionCheck;
import io.mvwatch.checks.check.system.SystemCheckResults;
import io.mvwatch.checks.check.system.SystemCheckState;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.sampling.TableRangeReader;
import io.mvwatch.checks.finding.DefinitionIssue;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server of an audit. It connects on first use, and again after that has failed. */
final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final int DESCRIBES_AT_ONCE = 4;

    private record Link(Connection connection, SchemaReader schemas, Describer describer, TableRangeReader extents) {}

    private final ConnectionSettings settings;
    private volatile @Nullable Link link;

    Node(ConnectionSettings settings) {
        this.settings = settings;
    }

    String name() {
        return settings.endpoint().toString();
    }

    ConnectionSettings settings() {
        return settings;
    }

    Connection connection() {
        return link().connection();
    }

    Set<String> databases() {
        return link().schemas().databases();
    }

    long rowsRead() {
        Link open = link;
        return open == null ? 0 : open.connection().rowsRead();
    }

    NodeSnapshot snapshot(AuditOptions options, SystemCheckState memory) {
        Link open = link();
        List<Omission> leftOut = new CopyOnWriteArrayList<>();
        Lineage lineage = new Lineage(open.schemas().read(leftOut::add));
        open.extents().retain(lineage.schema());
        List<MaterializedView> views = lineage.schema().views().stream()
                .filter(view -> options.wanted().test(view.name()))
                .toList();
        DefinitionCheck checks = new DefinitionCheck(lineage, open.describer());
        List<MaterializedView> writers = views.stream()
                .map(MaterializedView::target)
                .distinct()
                .flatMap(target -> lineage.writers(target).stream())
                .toList();
        Map<TableName, String> unchecked = new ConcurrentHashMap<>();
        Map<TableName, List<DefinitionIssue>> issues = Parallel.map(
                        writers, DESCRIBES_AT_ONCE, view -> Map.entry(view.name(), issues(checks, view, unchecked)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        SystemCheckResults systemChecks =
                SystemCheckResults.read(open.connection(), lineage, views, options.systemChecks(), memory);
        leftOut.addAll(systemChecks.leftOut());
        return new NodeSnapshot(
                name(),
                open.connection(),
                lineage,
                new Planner(lineage, open.describer()),
                open.extents(),
                views,
                issues,
                unchecked,
                systemChecks,
                leftOut);
    }

    /** One odd definition must not end the audit of all others. */
    private static List<DefinitionIssue> issues(
            DefinitionCheck checks, MaterializedView view, Map<TableName, String> unchecked) {
        try {
            List<DefinitionIssue> issues = checks.check(view);
            // A refreshable view may read what mvwatch never asks about, and is judged by its schedule.
            if (checks.wasUndescribed(view) && !view.refreshable()) {
                unchecked.put(
                        view.name(), "the server did not describe its query, so its definition was not fully checked");
            }
            return issues;
        } catch (RuntimeException bug) {
            LOG.warn("The definition checks of {} failed; please report this", view.name(), bug);
            unchecked.put(view.name(), "mvwatch failed while checking its definition; the log has the error");
            return List.of();
        }
    }

    @Override
    public void close() {
        Link open = link;
        if (open != null) {
            open.connection().close();
        }
    }

    private synchronized Link link() {
        Link open = link;
        if (open == null) {
            Connection connection = Connection.open(settings);
            try {
                open = new Link(
                        connection,
                        new SchemaReader(connection),
                        new ServerDescriber(connection),
                        new TableRangeReader(connection));
            } catch (QueryFailure failure) {
                connection.close();
                throw failure;
            }
            link = open;
        }
        return open;
    }
}
