package io.mvwatch.agent.config;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.Endpoint;
import io.mvwatch.checks.clickhouse.QueryLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thing to audit: a server, several nodes that belong together, or a named cluster reached through a node. */
public record ServerEntry(
        String name,
        List<ConnectionSettings> nodes,
        @Nullable String cluster) {
    /** What the command line says of the connection; it wins over the file. */
    public record Overrides(
            @Nullable String url,
            @Nullable String user,
            @Nullable String password,
            @Nullable Duration wakeTimeout) {
        public Overrides(@Nullable String url, @Nullable String user, @Nullable String password) {
            this(url, user, password, null);
        }

        @Override
        public String toString() {
            return "[hidden]";
        }
    }

    private static final List<String> KEYS =
            List.of("url", "nodes", "cluster", "user", "password", "tls", "wake-timeout");

    static List<ServerEntry> readAll(ConfigurationFile file, Overrides overrides, QueryLimits limits) {
        Value root = file.root();
        List<Value> entries = root.get("servers").items();
        if (entries.isEmpty()) {
            return List.of(read(file, root, overrides, limits));
        }
        for (String key : KEYS) {
            if (root.get(key).isPresent()) {
                throw root.get(key).wrong("cannot stand beside servers: move it into an entry there");
            }
        }
        if (overrides.url() != null && entries.size() > 1) {
            throw root.get("servers").wrong("has several entries, so --url cannot replace one");
        }
        Map<String, ServerEntry> servers = new LinkedHashMap<>();
        for (Value entry : entries) {
            ServerEntry server = read(
                    file,
                    entry.allowing(
                            Stream.concat(KEYS.stream(), Stream.of("name")).toArray(String[]::new)),
                    overrides,
                    limits);
            if (servers.put(server.name(), server) != null) {
                throw entry.wrong("has two entries named " + server.name());
            }
        }
        return List.copyOf(servers.values());
    }

    private static ServerEntry read(ConfigurationFile file, Value entry, Overrides overrides, QueryLimits limits) {
        String user = overrides.user() != null
                ? overrides.user()
                : entry.get("user").optional(value -> value.secret().reveal());
        String password = overrides.password();
        if (password == null) {
            password = entry.get("password").isPresent()
                    ? entry.get("password").secret().reveal()
                    : file.variable("CLICKHOUSE_PASSWORD");
        }
        Value files = entry.get("tls").allowing("authority", "certificate", "key");
        if (files.get("certificate").isPresent() != files.get("key").isPresent()) {
            throw files.wrong("needs certificate and key together");
        }
        ConnectionSettings.Tls tls = new ConnectionSettings.Tls(
                files.get("authority").optional(Value::existingFile),
                files.get("certificate").optional(Value::existingFile),
                files.get("key").optional(Value::existingFile));
        List<ConnectionSettings> nodes = new ArrayList<>();
        for (Endpoint endpoint : endpoints(file, entry, overrides.url())) {
            Duration wakeTimeout = requireNonNullElse(
                    overrides.wakeTimeout(),
                    entry.get("wake-timeout")
                            .or(ConnectionSettings.defaultWakeTimeout(endpoint), Value::positiveDuration));
            nodes.add(new ConnectionSettings(endpoint, user, password, tls, limits, wakeTimeout));
        }
        return new ServerEntry(
                entry.get("name").or(nodes.get(0).endpoint().toString(), Value::text),
                nodes,
                entry.get("cluster").optional(Value::text));
    }

    private static List<Endpoint> endpoints(ConfigurationFile file, Value entry, @Nullable String url) {
        if (url != null) {
            try {
                return List.of(Endpoint.parse(url));
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException(String.valueOf(e.getMessage()));
            }
        }
        if (entry.get("url").isPresent() && entry.get("nodes").isPresent()) {
            throw entry.get("nodes").wrong("cannot stand beside url");
        }
        List<Value> urls = entry.get("url").or(entry.get("nodes").items(), List::of);
        if (urls.isEmpty()) {
            throw file.root().get("servers").items().isEmpty()
                    ? new ConfigurationException(
                            "No server was named: give --url, as in --url http://localhost:8123, or a --config.")
                    : entry.get("url").wrong("is required");
        }
        return urls.stream().map(ServerEntry::endpoint).toList();
    }

    private static Endpoint endpoint(Value url) {
        try {
            return Endpoint.parse(url.secret().reveal());
        } catch (IllegalArgumentException e) {
            throw url.wrong("must be like http://host:8123, https://host:8443 or jdbc:clickhouse://host:8123");
        }
    }
}
