package io.mvwatch.checks.check;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.clickhouse.AllReplicas;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One look at a server's system tables. It collects findings, and the checks that could not run. */
public final class SystemTables {
    private static final String COLUMNS = """
            SELECT table, groupArray(name) AS names FROM system.columns
            WHERE database = 'system' AND table IN ('view_refreshes', 'kafka_consumers',  'query_views_log', 'query_log',
                'processes', 'dictionaries', 'metrics', 'replicas', 'distribution_queue', 'clusters')
            GROUP BY table""";

    private record Columns(String table, Set<String> names) {}

    private record Time(long now, long uptime) {}

    private final Connection connection;
    private final Lineage lineage;
    private final List<MaterializedView> views;
    private final Time time;
    private final Map<TableName, List<Finding>> findings = new HashMap<>();
    private final Map<TableName, Assurance.Inconclusive> doubts = new HashMap<>();
    private final List<Omission> leftOut = new ArrayList<>();
    private @Nullable Map<String, Set<String>> columns;

    /** Detached views are left to the definition checks. */
    public SystemTables(Connection connection, Lineage lineage, Collection<MaterializedView> views) {
        this.connection = connection;
        this.lineage = lineage;
        this.views = views.stream().filter(view -> !view.detached()).toList();
        time = connection
                .rows("SELECT toUnixTimestamp(now()) AS now, uptime() AS uptime", Time.class)
                .get(0);
    }

    public Lineage lineage() {
        return lineage;
    }

    public List<MaterializedView> views() {
        return views;
    }

    /** By the server's clock. */
    public Instant now() {
        return Instant.ofEpochSecond(time.now());
    }

    public Instant serverStart() {
        return now().minusSeconds(time.uptime());
    }

    /** A condition on a system table's {@code database} column that keeps what concerns these tables. */
    public static String inDatabasesOf(Collection<TableName> tables) {
        return "database IN ("
                + tables.stream()
                        .map(TableName::database)
                        .distinct()
                        .sorted()
                        .map(Quoting::string)
                        .collect(Collectors.joining(", "))
                + ")";
    }

    /** The rows of a query on one system table. If it fails, the checks for these codes count as left out. */
    public <T> Optional<List<T>> read(String table, String sql, Class<T> type, FindingCode... codes) {
        return attempt(table, () -> Optional.of(connection.rows(sql, type)), codes);
    }

    /** The same for a table that a server may lack, with the query written for the columns that it has. */
    public <T> Optional<List<T>> read(
            String table, Function<Set<String>, String> sql, Class<T> type, FindingCode... codes) {
        return attempt(
                table,
                () -> {
                    Set<String> present = columns().get(table);
                    if (present == null) {
                        leaveOut(
                                "system." + table + " is absent or hidden: "
                                        + (table.endsWith("_log")
                                                ? "switch the log on in the server's configuration, or "
                                                : "")
                                        + grant(table),
                                codes);
                        return Optional.empty();
                    }
                    return Optional.of(connection.rows(sql.apply(present), type));
                },
                codes);
    }

    /** The same for a log, with the rows of the other replicas where this user may read them. */
    public <T> Optional<List<T>> readOnAllReplicas(String table, String sql, Class<T> type, FindingCode... codes) {
        try {
            Optional<List<T>> rows = columns().containsKey(table) && shows("clusters")
                    ? AllReplicas.rows(connection, table, sql, type)
                    : Optional.empty();
            if (rows.isPresent()) {
                return rows;
            }
        } catch (QueryFailure failure) {
            boolean denied = failure.kind() == QueryFailure.Kind.DENIED;
            // A finding from another replica's log must not end because that replica is down.
            leaveOut(new Omission(
                    Omission.Kind.CHECK,
                    "the logs and running inserts of other replicas",
                    denied ? grantOf(AllReplicas.GRANT) : failure.getMessage(),
                    denied ? List.of() : List.of(codes)));
        }
        return read(table, columns -> sql, type, codes);
    }

    /** False if the server is known to lack this system table, or to keep it from this user. */
    public boolean shows(String table) {
        try {
            // A server that asks no grant for its system tables still hides their columns.
            return columns().containsKey(table)
                    || connection
                            .rows("SELECT * FROM system." + table + " LIMIT 0", Time.class)
                            .isEmpty();
        } catch (QueryFailure failure) {
            return failure.kind() != QueryFailure.Kind.DENIED && failure.kind() != QueryFailure.Kind.UNKNOWN_TABLE;
        }
    }

    /** Reads a table that was read before. A failure is the caller's. */
    public <T> List<T> readAgain(String table, Function<Set<String>, String> sql, Class<T> type) {
        return connection.rows(sql.apply(columns().getOrDefault(table, Set.of())), type);
    }

    public void report(MaterializedView view, Finding finding) {
        findings.computeIfAbsent(view.name(), unused -> new ArrayList<>()).add(finding);
    }

    /** Keeps a view from being healthy. */
    public void doubt(MaterializedView view, Assurance.Inconclusive reason) {
        doubts.putIfAbsent(view.name(), reason);
    }

    public Map<TableName, Assurance.Inconclusive> doubts() {
        return Map.copyOf(doubts);
    }

    /** The omission's {@code what} lists the labels of the codes. */
    public void leaveOut(String why, FindingCode... codes) {
        leaveOut(new Omission(
                Omission.Kind.CHECK,
                Arrays.stream(codes).map(FindingCode::label).collect(Collectors.joining(", ")),
                why,
                List.of(codes)));
    }

    public void leaveOut(Omission omission) {
        if (!leftOut.contains(omission)) {
            leftOut.add(omission);
        }
    }

    public List<Finding> findings(TableName view) {
        return List.copyOf(findings.getOrDefault(view, List.of()));
    }

    public List<Omission> leftOut() {
        return List.copyOf(leftOut);
    }

    private <T> Optional<T> attempt(String table, Supplier<Optional<T>> query, FindingCode... codes) {
        try {
            return query.get();
        } catch (QueryFailure failure) {
            leaveOut(
                    "system." + table + " cannot be read: "
                            + (failure.kind() == QueryFailure.Kind.DENIED ? grant(table) : failure.getMessage()),
                    codes);
            return Optional.empty();
        }
    }

    /** The words that ask for a privilege, such as {@code SHOW TABLES ON *.*}. */
    public String grantOf(String privilege) {
        return "run GRANT " + privilege + " TO " + Quoting.identifier(connection.user());
    }

    private String grant(String table) {
        return grantOf("SELECT ON system." + table);
    }

    private Map<String, Set<String>> columns() {
        if (columns == null) {
            columns = connection.rows(COLUMNS, Columns.class).stream()
                    .collect(Collectors.toMap(Columns::table, Columns::names));
        }
        return columns;
    }
}
