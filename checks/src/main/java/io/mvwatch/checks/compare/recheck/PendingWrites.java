package io.mvwatch.checks.compare.recheck;

import static io.mvwatch.checks.sql.SqlTemplate.any;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.clickhouse.AllReplicas;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.parts.Mutation;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds the work that can keep a source and its target apart for longer than a short wait.
 *
 * @param own the node that is compared; inserts on any of {@code nodes} reach it
 * @param tables the target, its sources, and every table whose inserts reach them
 * @param columnsRead of the tables that the comparison reads
 * @param insertsVisible whether every insert on its way shows in this node's {@code system.processes}
 */
public record PendingWrites(
        Connection own,
        List<Connection> nodes,
        Set<TableName> tables,
        Map<TableName, Set<String>> columnsRead,
        boolean insertsVisible) {
    private record Counted(long found) {}

    public static PendingWrites of(AuditPlan plan, Lineage lineage, Connection own, List<Connection> nodes) {
        Set<TableName> tables = new TreeSet<>(Set.of(plan.target().name()));
        Map<TableName, Set<String>> columns = new HashMap<>();
        columns.put(
                lineage.local(plan.target().name()),
                plan.comparison().columns().stream()
                        .flatMap(column -> Expressions.freeNames(column.actual()).stream())
                        .collect(toSet()));
        for (ViewInput input : plan.inputs()) {
            columns.computeIfAbsent(lineage.local(input.source().name()), unused -> new HashSet<>())
                    .addAll(input.analysis().sourceColumns());
            tables.addAll(List.of(input.source().name(), input.view().target()));
            Stream.concat(Stream.of(input.view()), lineage.upstream(input.view()).stream())
                    .map(MaterializedView::source)
                    .filter(Objects::nonNull)
                    .forEach(tables::add);
        }
        tables.addAll(lineage.withForwarders(tables));
        boolean visible = tables.stream()
                .allMatch(name -> lineage.schema()
                        .table(name)
                        .filter(table ->
                                !table.isReplicated() && (table.kind().isAuditable() || table.kind() == TableKind.NULL))
                        .isPresent());
        return new PendingWrites(own, nodes, tables, columns, visible);
    }

    /** The condition on {@code system.processes} that picks the inserts into any of the tables. */
    public Expression isInsertOnTheWay() {
        String names = tables.stream()
                .map(table -> com.google.re2j.Pattern.quote(table.name()))
                .distinct()
                .collect(joining("|"));
        String databases = tables.stream()
                .map(table -> com.google.re2j.Pattern.quote(table.database()))
                .distinct()
                .collect(joining("|"));
        return expression(
                "query_kind IN ('Insert', 'AsyncInsertFlush') AND match(substring(query, 1, 2000), _1)",
                "(?i:INTO\\s+(TABLE\\s+)?)([`\"]?(" + databases + ")[`\"]?\\.)?[`\"]?(" + names + ")([^\\w.]|$)");
    }

    /** Why a difference that has lasted {@code waited} may still pass by itself. */
    Optional<String> during(Duration waited) {
        double seconds = waited.toMillis() / 1000.0;
        Query running = select(
                "SELECT count() AS found FROM system.processes WHERE _1 AND elapsed >= _2",
                isInsertOnTheWay(),
                seconds);
        if (nodes.stream().anyMatch(node -> count(node, running).orElse(0) > 0)
                || (!insertsVisible && runsOnOtherReplicas(running))) {
            return Optional.of("an insert is still running");
        }
        if (columnsRead.entrySet().stream().anyMatch(table -> isMutating(table.getKey(), table.getValue()))) {
            return Optional.of("a mutation of the rows that are compared is still running");
        }
        if (insertsVisible) {
            return Optional.empty();
        }
        if (count(
                                own,
                                select(
                                        "SELECT count() AS found FROM system.replicas WHERE inserts_in_queue > 0 AND inserts_oldest_time <= now() - _1 AND _2",
                                        waited.toSeconds(),
                                        isNamed()))
                        .orElse(0)
                > 0) {
            return Optional.of("this replica has not fetched all earlier inserts yet");
        }
        return nodes.stream()
                        .anyMatch(node -> count(
                                                node,
                                                select(
                                                        "SELECT count() AS found FROM system.distribution_queue WHERE data_files > 0 AND _1",
                                                        isNamed()))
                                        .orElse(0)
                                > 0)
                ? Optional.of("inserts still wait in a distribution queue")
                : Optional.empty();
    }

    /** Whether it is shown that no insert is on its way at this moment. */
    boolean isQuiet() {
        return insertsVisible
                && count(own, select("SELECT count() AS found FROM system.processes WHERE _1", isInsertOnTheWay()))
                        .equals(OptionalLong.of(0));
    }

    /** Asks the servers that the audit was not given. One that is down fails the query, and must not stop every audit. */
    private boolean runsOnOtherReplicas(Query running) {
        try {
            return AllReplicas.rows(own, "processes", Sql.print(running), Counted.class)
                    .filter(rows -> rows.get(0).found() > 0)
                    .isPresent();
        } catch (QueryFailure unseen) {
            return false;
        }
    }

    private boolean isMutating(TableName table, Set<String> columns) {
        return ifAllowed(() -> Mutation.of(own, table)).orElse(List.of()).stream()
                .anyMatch(mutation -> !mutation.done() && !mutation.failing() && mutation.affects(columns));
    }

    private Expression isNamed() {
        return any(tables.stream()
                .map(table -> expression("database = _1 AND table = _2", table.database(), table.name()))
                .toList());
    }

    private static OptionalLong count(Connection connection, Query query) {
        return ifAllowed(() -> connection.rows(Sql.print(query), Counted.class)).stream()
                .mapToLong(rows -> rows.get(0).found())
                .findFirst();
    }

    /** Work that this user may not see is taken as absent: the second read is the proof, and this only adds to it. */
    private static <T> Optional<T> ifAllowed(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (QueryFailure failure) {
            if (failure.kind() == QueryFailure.Kind.DENIED || failure.kind() == QueryFailure.Kind.UNKNOWN_TABLE) {
                return Optional.empty();
            }
            throw failure;
        }
    }
}
