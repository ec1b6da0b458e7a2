package io.mvwatch.checks.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.check.system.SystemCheckState;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.engine.sql.Quoting;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Audits the materialized views of one server or cluster. It only reads, and is thread-safe. */
public final class Auditor implements AutoCloseable {

    /** More than can compare at once, since a target waits before a difference is read again. */
    private static final int TARGETS_AT_ONCE = 16;

    private static final int BUSY_QUERIES = 50;

    private record Host(String host, long ports) {}

    private record Load(long queries) {}

    private final List<Address> given;
    private final @Nullable String cluster;
    private final AuditOptions options;
    private final Map<String, Address> members = new ConcurrentHashMap<>();
    private final Set<Target> differing = ConcurrentHashMap.newKeySet();

    /**
     * Connects on first use.
     *
     * @param cluster if given, its hosts are audited, reached with the port and credentials of the first node
     */
    public static Auditor open(List<ConnectionSettings> nodes, @Nullable String cluster, AuditOptions options) {
        return new Auditor(
                nodes.stream().map(node -> new Address(node, Clock.systemUTC())).toList(), cluster, options);
    }

    private Auditor(List<Address> given, @Nullable String cluster, AuditOptions options) {
        this.given = given;
        this.cluster = cluster;
        this.options = options;
        given.forEach(node -> members.put(node.name(), node));
    }

    /** One whole audit; {@code progress} is told the share that is done. */
    public AuditReport audit(ClusterSnapshot snapshot, DoubleConsumer progress) {
        return snapshot.report(checkAll(snapshot, verdict -> verdict, progress));
    }

    /** The verdict on every target, each passed through {@code then} as soon as it is final. */
    public List<TargetVerdict> checkAll(
            ClusterSnapshot snapshot, UnaryOperator<TargetVerdict> then, DoubleConsumer progress) {
        List<Target> targets = snapshot.targets();
        Map<Target, Double> done = new ConcurrentHashMap<>();
        BiConsumer<Target, Double> advance = (target, share) -> {
            done.put(target, share);
            progress.accept(
                    done.values().stream().mapToDouble(Double::doubleValue).sum() / targets.size());
        };
        return Parallel.map(targets, TARGETS_AT_ONCE, target -> {
            TargetVerdict verdict =
                    then.apply(check(snapshot, target, null, null, share -> advance.accept(target, share * 0.9)));
            advance.accept(target, 1.0);
            return verdict;
        });
    }

    /**
     * Reads the definitions and runs the checks that need no table data.
     *
     * @throws QueryFailure if no node answers
     */
    public ClusterSnapshot snapshot() {
        return snapshot(Map.of());
    }

    /** The same, going on from the {@link ClusterSnapshot#memory} of the round before. */
    public ClusterSnapshot snapshot(Map<String, SystemCheckState> memory) {
        Instant startedAt = Instant.now();
        List<Address.Servers> found = Parallel.map(
                addresses(), TARGETS_AT_ONCE, address -> address.look(memory.keySet(), this::hasDifferences));
        Map<String, Node> nodes = new LinkedHashMap<>();
        Map<String, QueryFailure> failures = new ConcurrentSkipListMap<>();
        for (Address.Servers servers : found) {
            nodes.putAll(servers.nodes());
            failures.putAll(servers.dead());
        }
        boolean alone = nodes.size() + failures.size() == 1;
        List<NodeSnapshot> snapshots = Parallel.map(List.copyOf(nodes.entrySet()), TARGETS_AT_ONCE, node -> {
                    try {
                        return Optional.of(node.getValue()
                                .snapshot(
                                        node.getKey(),
                                        alone,
                                        options,
                                        memory.getOrDefault(node.getKey(), SystemCheckState.NONE)));
                    } catch (QueryFailure failure) {
                        failures.put(node.getKey(), failure);
                        return Optional.<NodeSnapshot>empty();
                    }
                })
                .stream()
                .flatMap(Optional::stream)
                .toList();
        if (snapshots.isEmpty()) {
            throw failures.getOrDefault(
                    given.get(0).name(), failures.values().iterator().next());
        }
        Map<String, String> dead = new TreeMap<>();
        failures.forEach((node, failure) -> dead.put(node, failure.getMessage()));
        return new ClusterSnapshot(given.get(0).name(), startedAt, options, snapshots, standbys(found), dead);
    }

    /** Compares what has changed since {@code previous}, within the budget; or, with {@code forced}, all of that range. It never throws. */
    public TargetVerdict check(
            ClusterSnapshot snapshot, Target target, @Nullable TargetVerdict previous, @Nullable TimeRange forced) {
        return check(snapshot, target, previous, forced, share -> {});
    }

    /** The same, telling {@code progress} the share that is done. */
    public TargetVerdict check(
            ClusterSnapshot snapshot,
            Target target,
            @Nullable TargetVerdict previous,
            @Nullable TimeRange forced,
            DoubleConsumer progress) {
        TargetVerdict verdict = new TargetAudit(snapshot, target, options, previous, forced).run(progress);
        if (verdict.views().stream()
                .flatMap(view -> view.findings().stream())
                .anyMatch(finding -> finding.code().isDataDifference())) {
            differing.add(target);
        } else {
            differing.remove(target);
        }
        return verdict;
    }

    /** What an audit would compare and how, from the definitions alone. */
    public String explain(ClusterSnapshot snapshot) {
        return snapshot.targets().stream()
                .map(target -> PlanText.of(snapshot.node(target), target, options))
                .collect(joining("\n"));
    }

    /** The databases that this user can see on the first node. */
    public Set<String> databases() {
        return given.get(0).askAny(Node::databases);
    }

    public long rowsRead() {
        return members.values().stream().mapToLong(Address::rowsRead).sum();
    }

    /** Whether some node runs so many queries that comparisons should wait. */
    public boolean isBusy(ClusterSnapshot snapshot) {
        return snapshot.nodes().stream().anyMatch(node -> {
            try {
                return node.connection()
                                .rows(
                                        "SELECT sum(value) AS queries FROM system.metrics WHERE metric = 'Query'",
                                        Load.class)
                                .get(0)
                                .queries()
                        >= BUSY_QUERIES;
            } catch (QueryFailure failure) {
                return failure.kind() == QueryFailure.Kind.TIMEOUT || failure.kind() == QueryFailure.Kind.MEMORY;
            }
        });
    }

    /** Cancels running queries too. */
    @Override
    public void close() {
        members.values().forEach(Address::close);
    }

    /** A finding ends only when its range is compared again, so its node is waited for. */
    private boolean hasDifferences(String node) {
        return differing.stream().anyMatch(target -> target.node().equals(node));
    }

    private static List<Connection> standbys(List<Address.Servers> found) {
        return found.stream()
                .flatMap(servers -> servers.standbys().stream())
                .flatMap(node -> {
                    try {
                        return Stream.of(node.connection());
                    } catch (QueryFailure stopped) {
                        // It was asked only for its running inserts, and a server that has just stopped runs none.
                        return Stream.empty();
                    }
                })
                .toList();
    }

    private List<Address> addresses() {
        if (cluster == null) {
            return given;
        }
        QueryFailure last = null;
        for (Address entry : Stream.concat(given.stream(), members.values().stream())
                .distinct()
                .toList()) {
            try {
                return hosts(entry, cluster);
            } catch (QueryFailure failure) {
                last = last == null ? failure : last;
            }
        }
        throw requireNonNull(last);
    }

    private List<Address> hosts(Address entry, String name) {
        // The hosts of ClickHouse Cloud have internal names, and one of them stands for all.
        if (entry.askAny(node -> node.connection().sharesStorage())) {
            return List.of(entry);
        }
        List<Host> hosts = entry.askAny(node -> node.connection()
                .rows(
                        "SELECT host_name AS host, uniqExact(port) AS ports FROM system.clusters WHERE cluster = "
                                + Quoting.string(name) + " GROUP BY host ORDER BY min((shard_num, replica_num))",
                        Host.class));
        for (Host host : hosts) {
            if (host.ports() > 1) {
                throw new QueryFailure(
                        QueryFailure.Kind.OTHER,
                        "The cluster " + name + " has several servers on " + host.host()
                                + ", whose HTTP ports ClickHouse does not tell: list their URLs under nodes.");
            }
        }
        if (hosts.isEmpty()) {
            throw new QueryFailure(
                    QueryFailure.Kind.OTHER,
                    entry.name() + " knows no cluster named " + name + ": see system.clusters.");
        }
        return hosts.stream()
                .map(host -> new Address(given.get(0).settings().withHost(host.host()), Clock.systemUTC()))
                .map(node -> members.computeIfAbsent(node.name(), unused -> node))
                .distinct()
                .toList();
    }
}
