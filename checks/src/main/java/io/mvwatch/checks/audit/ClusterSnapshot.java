package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.toMap;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.system.SystemCheckState;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The cheap half of an audit: the definitions of every node, checked, and the targets whose data is to be compared. */
public final class ClusterSnapshot {
    private final String server;
    private final Instant startedAt;
    private final AuditOptions options;
    private final List<NodeSnapshot> nodes;
    private final List<Connection> standbys;
    private final Map<String, String> deadNodes;
    private final ReplicaAssignment assignment;

    ClusterSnapshot(
            String server,
            Instant startedAt,
            AuditOptions options,
            List<NodeSnapshot> nodes,
            List<Connection> standbys,
            Map<String, String> deadNodes) {
        this.standbys = standbys;
        this.server = server;
        this.startedAt = startedAt;
        this.options = options;
        this.nodes = nodes;
        this.deadNodes = deadNodes;
        assignment = new ReplicaAssignment(nodes);
    }

    /** The nodes that answered. */
    public List<NodeSnapshot> nodes() {
        return nodes;
    }

    /** By node, what the checks on system tables need in the next round. Keep the earlier entries of nodes that did not answer. */
    public Map<String, SystemCheckState> memory() {
        return nodes.stream()
                .collect(toMap(NodeSnapshot::name, node -> node.systemChecks().memory()));
    }

    /** The names of the nodes that did not answer. */
    public Set<String> deadNodes() {
        return deadNodes.keySet();
    }

    /** Where the data that a view writes is compared: one target on each shard. */
    public List<Target> targetsOf(TableName view) {
        return nodes.stream()
                .flatMap(node -> node.lineage().schema().view(view).stream()
                        .map(found -> assignment.target(node, node.lineage().storage(found.target()))))
                .distinct()
                .toList();
    }

    public List<Target> targets() {
        return assignment.targets();
    }

    /** The masked DDL of every view, source and target, by {@code database.name}, as the first node has it. */
    public Map<String, String> definitions() {
        NodeSnapshot node = nodes.get(0);
        Map<String, String> definitions = new TreeMap<>();
        for (MaterializedView view : node.views()) {
            definitions.put(view.name().toString(), view.definition());
            Stream.concat(node.lineage().source(view).stream(), node.lineage().schema().table(view.target()).stream())
                    .forEach(table -> definitions.putIfAbsent(table.name().toString(), table.definition()));
        }
        return definitions;
    }

    /** A view whose target has no verdict yet is unverified. */
    public AuditReport report(Collection<TargetVerdict> verdicts) {
        Map<Target, TargetVerdict> byTarget =
                verdicts.stream().collect(toMap(TargetVerdict::target, verdict -> verdict, (older, newer) -> newer));
        Map<String, List<ViewReport>> byNode = new LinkedHashMap<>();
        for (NodeSnapshot node : nodes) {
            byNode.put(
                    node.name(),
                    new NodeReport(
                                    node,
                                    options,
                                    table -> Optional.ofNullable(byTarget.get(assignment.target(node, table))))
                            .views());
        }
        return new AuditReport(
                server,
                nodes.get(0).connection().version(),
                startedAt,
                Duration.between(startedAt, Instant.now()),
                new ClusterReport(byNode, deadNodes).views(),
                Stream.concat(nodes.stream().flatMap(node -> node.leftOut().stream()), unauditedServers())
                        .distinct()
                        .toList());
    }

    /** A balancer may send so few queries to a server that it shows only in the course of an audit. */
    private Stream<Omission> unauditedServers() {
        return nodes.stream()
                .filter(node ->
                        node.connection().hasMetOthers() && !node.connection().sharesStorage())
                .map(NodeSnapshot::name)
                .filter(name -> !name.contains("/"))
                .map(name -> new Omission(
                        Omission.Kind.CHECK,
                        "other servers behind " + name,
                        "another server answered some queries, and was not audited: list the URL of each under nodes"));
    }

    public AuditOptions options() {
        return options;
    }

    public NodeAccess access(NodeSnapshot node) {
        return new NodeAccess(
                node.connection(),
                node.lineage(),
                node.rangeReader(),
                Stream.concat(nodes.stream().map(NodeSnapshot::connection), standbys.stream())
                        .toList(),
                node.permits());
    }

    public NodeSnapshot node(Target target) {
        return nodes.stream()
                .filter(node -> node.name().equals(target.node()))
                .findFirst()
                .orElseThrow();
    }
}
