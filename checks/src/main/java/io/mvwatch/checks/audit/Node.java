package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.SchemaReader;
import io.mvwatch.checks.catalog.ServerDescriber;
import io.mvwatch.checks.connection.Connection;
import io.mvwatch.checks.connection.ConnectionSettings;
import io.mvwatch.checks.connection.QueryFailure;
import io.mvwatch.checks.definition.DefinitionChecks;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.plan.Planner;
import io.mvwatch.checks.signs.Signs;
import io.mvwatch.checks.signs.SignsMemory;
import io.mvwatch.checks.slice.ExtentReader;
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

    private record Link(Connection connection, SchemaReader schemas, Describer describer, ExtentReader extents) {}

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

    NodeSurvey survey(AuditOptions options, SignsMemory memory) {
        Link open = link();
        List<Omission> leftOut = new CopyOnWriteArrayList<>();
        Lineage lineage = new Lineage(open.schemas().read(leftOut::add));
        open.extents().retain(lineage.schema());
        List<MaterializedView> views = lineage.schema().views().stream()
                .filter(view -> options.wanted().test(view.name()))
                .toList();
        DefinitionChecks checks = new DefinitionChecks(lineage, open.describer());
        List<MaterializedView> writers = views.stream()
                .map(MaterializedView::target)
                .distinct()
                .flatMap(target -> lineage.writers(target).stream())
                .toList();
        Map<TableName, String> unchecked = new ConcurrentHashMap<>();
        Map<TableName, List<Suspicion>> flaws = Parallel.map(
                        writers, DESCRIBES_AT_ONCE, view -> Map.entry(view.name(), flaws(checks, view, unchecked)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        Signs signs = Signs.read(open.connection(), lineage, views, options.signs(), memory);
        leftOut.addAll(signs.leftOut());
        return new NodeSurvey(
                name(),
                open.connection(),
                lineage,
                new Planner(lineage, open.describer()),
                open.extents(),
                views,
                flaws,
                unchecked,
                signs,
                leftOut);
    }

    /** One odd definition must not end the audit of all others. */
    private static List<Suspicion> flaws(
            DefinitionChecks checks, MaterializedView view, Map<TableName, String> unchecked) {
        try {
            List<Suspicion> flaws = checks.check(view);
            // A refreshable view may read what mvwatch never asks about, and is judged by its schedule.
            if (checks.wasUndescribed(view) && !view.refreshable()) {
                unchecked.put(
                        view.name(), "the server did not describe its query, so its definition was not fully checked");
            }
            return flaws;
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
                        new ExtentReader(connection));
            } catch (QueryFailure failure) {
                connection.close();
                throw failure;
            }
            link = open;
        }
        return open;
    }
}
