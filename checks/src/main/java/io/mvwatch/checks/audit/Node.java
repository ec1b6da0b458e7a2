package io.mvwatch.checks.audit;

import com.google.common.base.Suppliers;
import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.SchemaReader;
import io.mvwatch.checks.catalog.ServerDescriber;
import io.mvwatch.checks.check.definition.DefinitionCheck;
import io.mvwatch.checks.check.definition.DefinitionEvidence;
import io.mvwatch.checks.check.system.SystemCheckResults;
import io.mvwatch.checks.check.system.SystemCheckState;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.parts.TableRangeReader;
import io.mvwatch.checks.compare.parts.TableVersions;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.finding.Omission;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One server of an audit. It connects on first use, and again after that has failed. */
final class Node implements AutoCloseable {
    private static final int COMPARISONS_AT_ONCE = 2;
    private static final int DESCRIBES_AT_ONCE = 4;

    private record Link(
            Connection connection,
            SchemaReader schemas,
            Describer describer,
            TableRangeReader rangeReader,
            DefinitionEvidence evidence) {}

    private final Supplier<Connection> connector;
    private final Semaphore permits = new Semaphore(COMPARISONS_AT_ONCE, true);
    private volatile @Nullable Link link;

    private volatile int servers = 1;

    Node(Supplier<Connection> connector) {
        this.connector = connector;
    }

    /** Tells how many servers its URL leads to. */
    void expectServers(int count) {
        servers = count;
        Optional.ofNullable(link).ifPresent(open -> open.connection().expectServers(count));
    }

    boolean hasMetOthers() {
        Link open = link;
        return open != null && open.connection().hasMetOthers();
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

    /** {@code alone} is whether the audit has no other node, whose logs would be read there. */
    NodeSnapshot snapshot(String name, boolean alone, AuditOptions options, SystemCheckState memory) {
        Link open = link();
        List<Omission> leftOut = new CopyOnWriteArrayList<>();
        Lineage lineage = new Lineage(open.schemas().read(leftOut::add));
        open.rangeReader().retain(lineage.schema());
        List<MaterializedView> views = lineage.schema().views().stream()
                .filter(view -> options.wanted().test(view.name()))
                .toList();
        DefinitionCheck checks = new DefinitionCheck(lineage, open.describer());
        List<MaterializedView> writers = views.stream()
                .map(MaterializedView::target)
                .distinct()
                .flatMap(target -> lineage.writers(target).stream())
                .toList();
        Parallel.map(writers, DESCRIBES_AT_ONCE, checks::issues);
        SystemCheckResults systemChecks =
                SystemCheckResults.read(open.connection(), lineage, views, options.systemChecks(), memory, alone);
        leftOut.addAll(systemChecks.leftOut());
        return new NodeSnapshot(
                name,
                open.connection(),
                lineage,
                new Planner(lineage, open.describer()),
                open.rangeReader(),
                views,
                checks,
                open.evidence(),
                systemChecks,
                Suppliers.memoize(() -> TableVersions.read(open.connection(), lineage)),
                permits,
                leftOut);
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
            Connection connection = connector.get();
            connection.expectServers(servers);
            try {
                open = new Link(
                        connection,
                        new SchemaReader(connection),
                        new ServerDescriber(connection),
                        new TableRangeReader(connection),
                        new DefinitionEvidence(connection));
            } catch (QueryFailure failure) {
                connection.close();
                throw failure;
            }
            link = open;
        }
        return open;
    }
}
