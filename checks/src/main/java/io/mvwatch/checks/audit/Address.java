package io.mvwatch.checks.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.clickhouse.ServerIdentity;
import io.mvwatch.checks.clickhouse.ServerProbe;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One URL and the servers that it leads to. A lone server goes by the URL's host and port. Behind a load balancer each is
 * a node of its own, such as {@code lb:8123/ch-2#7f3a}. Servers that share their storage, as on ClickHouse Cloud, hold the
 * same rows and are replaced at any time, so one of them stands for all, under the URL's name.
 */
final class Address implements AutoCloseable {
    /** How many answers in a row, for each known server, must bring no new one. */
    private static final int PROBES_PER_SERVER = 16;

    private static final int PROBES_PER_SERVER_WHILE_ONE_IS_UNSEEN = 20;
    private static final int PROBES_WHEN_ALL_ARE_KNOWN = 2;

    /** A server that stays away this long has probably been taken out of the cluster. */
    private static final Duration FORGET_AFTER = Duration.ofHours(1);

    /**
     * What a round found. Nodes go by their names.
     *
     * @param standbys the servers that another stands for
     */
    record Servers(Map<String, Node> nodes, List<Node> standbys, Map<String, QueryFailure> dead) {}

    private final ConnectionSettings settings;
    private final InstantSource clock;
    private final Node first;
    private final List<Node> opened = new CopyOnWriteArrayList<>();
    private final Map<ServerIdentity, Node> known = new LinkedHashMap<>();
    private final Map<String, Instant> missingSince = new TreeMap<>();
    private volatile @Nullable ServerProbe probe;
    private boolean sharesStorage;
    private boolean several;
    private boolean searched;

    Address(ConnectionSettings settings, InstantSource clock) {
        this.settings = settings;
        this.clock = clock;
        first = new Node(() -> Connection.open(settings));
        opened.add(first);
    }

    String name() {
        return settings.endpoint().toString();
    }

    ConnectionSettings settings() {
        return settings;
    }

    /** For what every server knows alike: the answer of the first that gives one. */
    <T> T askAny(Function<Node, T> question) {
        QueryFailure failed = null;
        for (Node node : candidates()) {
            try {
                return question.apply(node);
            } catch (QueryFailure failure) {
                failed = failed == null ? failure : failed;
            }
        }
        throw requireNonNull(failed);
    }

    /**
     * Finds out which servers answer now. It never throws.
     *
     * @param remembered the names of the nodes of an earlier run, among them those of other addresses
     * @param isAwaited the names of the nodes that must not be forgotten
     */
    synchronized Servers look(Set<String> remembered, Predicate<String> isAwaited) {
        if (probe == null) {
            remembered.stream()
                    .filter(node -> node.startsWith(name() + "/"))
                    .forEach(node -> missingSince.putIfAbsent(node, clock.instant()));
            several = !missingSince.isEmpty();
        }
        try {
            adopt(search());
        } catch (QueryFailure failure) {
            Stream<String> names = several
                    ? Stream.concat(known.keySet().stream().map(this::nameOf), missingSince.keySet().stream())
                    : Stream.of(name());
            return new Servers(Map.of(), List.of(), names.distinct().collect(toMap(node -> node, node -> failure)));
        }
        if (sharesStorage) {
            List<Node> all = List.copyOf(known.values());
            return new Servers(Map.of(name(), all.get(0)), all.subList(1, all.size()), Map.of());
        }
        forget(isAwaited);
        Map<String, Node> nodes = new TreeMap<>();
        known.forEach((server, node) -> nodes.put(nameOf(server), node));
        nodes.keySet().removeAll(missingSince.keySet());
        QueryFailure gone =
                new QueryFailure(QueryFailure.Kind.UNREACHABLE, name() + " no longer leads to that server.");
        return new Servers(nodes, List.of(), missingSince.keySet().stream().collect(toMap(node -> node, node -> gone)));
    }

    long rowsRead() {
        return opened.stream().mapToLong(Node::rowsRead).sum();
    }

    @Override
    public void close() {
        opened.forEach(Node::close);
        Optional.ofNullable(probe).ifPresent(ServerProbe::close);
    }

    private synchronized List<Node> candidates() {
        return known.isEmpty() ? List.of(first) : List.copyOf(known.values());
    }

    private Set<ServerIdentity> search() {
        Set<ServerIdentity> seen = new LinkedHashSet<>();
        ServerProbe asked = probe;
        if (asked == null) {
            Connection connection = first.connection();
            sharesStorage = connection.sharesStorage();
            known.put(connection.server(), first);
            seen.add(connection.server());
            asked = connection.probe();
            probe = asked;
        }
        boolean thorough = !searched
                || (!several && !sharesStorage && known.values().stream().anyMatch(Node::hasMetOthers));
        int quiet = 0;
        while (quiet < probesNeeded(seen, thorough)) {
            quiet = seen.add(asked.next()) && !known.keySet().containsAll(seen) ? 0 : quiet + 1;
        }
        searched = true;
        return seen;
    }

    private int probesNeeded(Set<ServerIdentity> seen, boolean thorough) {
        int servers = Sets.union(seen, known.keySet()).size();
        if (!seen.containsAll(known.keySet())) {
            return PROBES_PER_SERVER_WHILE_ONE_IS_UNSEEN * servers;
        }
        return thorough || servers > known.size() ? PROBES_PER_SERVER * servers : PROBES_WHEN_ALL_ARE_KNOWN;
    }

    private void adopt(Set<ServerIdentity> seen) {
        Set<String> newUuids = Sets.difference(seen, known.keySet()).stream()
                .map(ServerIdentity::uuid)
                .collect(toSet());
        // A container that starts again has its old UUID under a new host name.
        List.copyOf(Sets.difference(known.keySet(), seen)).stream()
                .filter(server -> sharesStorage || newUuids.contains(server.uuid()))
                .forEach(this::retire);
        for (ServerIdentity server : seen) {
            if (!known.containsKey(server)) {
                Node node = new Node(() -> Connection.open(settings, server, seen.size()));
                known.put(server, node);
                opened.add(node);
            }
        }
        several = !sharesStorage && (several || known.size() > 1);
        known.forEach((server, node) -> {
            node.expectServers(known.size());
            if (seen.contains(server)) {
                missingSince.remove(nameOf(server));
            } else {
                missingSince.putIfAbsent(nameOf(server), clock.instant());
            }
        });
    }

    private void forget(Predicate<String> isAwaited) {
        Instant longAgo = clock.instant().minus(FORGET_AFTER);
        Set<String> forgotten = Set.copyOf(Maps.filterEntries(
                        missingSince, node -> node.getValue().isBefore(longAgo) && !isAwaited.test(node.getKey()))
                .keySet());
        List.copyOf(known.keySet()).stream()
                .filter(server -> forgotten.contains(nameOf(server)))
                .forEach(this::retire);
        missingSince.keySet().removeAll(forgotten);
    }

    private void retire(ServerIdentity server) {
        missingSince.remove(nameOf(server));
        requireNonNull(known.remove(server)).close();
    }

    private String nameOf(ServerIdentity server) {
        return several ? name() + "/" + server.label() : name();
    }
}
