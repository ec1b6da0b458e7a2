package io.mvwatch.checks.catalog;

import io.mvwatch.checks.analysis.NameResolver;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and views of a server at one moment. A table's DDL is parsed when it is first asked for. */
public final class Schema implements NameResolver {
    private static final Pattern COMBINATOR = Pattern.compile(
            "(?<=.)(If|SimpleState|State|Merge|OrNull|OrDefault|Array|ForEach|Map|Distinct|Resample|ArgMin|ArgMax)$");

    private final Map<TableName, StoredTable> stored = new TreeMap<>();
    private final Map<TableName, TableInfo> tables = new ConcurrentHashMap<>();
    private final Map<TableName, MaterializedView> views = new TreeMap<>();
    private final Map<TableName, TableName> triggers = new HashMap<>();
    private final Predicate<String> aggregates;
    private final Instant now;
    private final ZoneId zone;
    private boolean showsEveryView = true;
    private Set<String> replicatedDatabases = Set.of();

    /** What is unchanged since {@code previous} is not parsed again; {@code aggregates} knows names without combinators. */
    public Schema(
            List<StoredTable> rows, Predicate<String> aggregates, Instant now, ZoneId zone, @Nullable Schema previous) {
        this.aggregates = aggregates;
        this.now = now;
        this.zone = zone;
        rows.forEach(row -> row.triggers().forEach(view -> triggers.put(view, row.tableName())));
        for (StoredTable row : rows) {
            TableName name = row.tableName();
            stored.put(name, row);
            if (previous != null && row.equals(previous.stored.get(name))) {
                Optional.ofNullable(previous.tables.get(name)).ifPresent(table -> tables.put(name, table));
                previous.view(name).ifPresent(view -> views.put(name, view));
            } else if (TableKind.of(row.engine()) == TableKind.MATERIALIZED_VIEW) {
                views.put(name, Definitions.view(row, triggers.get(name)));
            }
        }
    }

    /** The server's clock when the snapshot was taken. */
    public Instant now() {
        return now;
    }

    /** Whether the user may list the tables of every database, so that no view is hidden. */
    public boolean showsEveryView() {
        return showsEveryView;
    }

    void markPartial() {
        showsEveryView = false;
    }

    /** Whether a database has the Replicated or Shared engine, and so runs each DDL statement on all its nodes. */
    public boolean replicatesDdl(String database) {
        return replicatedDatabases.contains(database);
    }

    void markReplicated(Set<String> databases) {
        replicatedDatabases = databases;
    }

    public ZoneId zone() {
        return zone;
    }

    public Collection<MaterializedView> views() {
        return Collections.unmodifiableCollection(views.values());
    }

    public Optional<MaterializedView> view(TableName name) {
        return Optional.ofNullable(views.get(name));
    }

    /** The table that lists a view among its dependents. */
    public Optional<TableName> trigger(TableName view) {
        return Optional.ofNullable(triggers.get(view));
    }

    /** Whether the name is that of a detached Kafka table. */
    public boolean isDetachedQueue(TableName name) {
        StoredTable row = stored.get(name);
        return row != null && row.detached() && TableKind.of(row.engine()) == TableKind.QUEUE;
    }

    /** When a table's definition was last written. */
    public Instant changedAt(TableName name) {
        StoredTable row = stored.get(name);
        return row == null ? Instant.EPOCH : Instant.ofEpochSecond(row.changedAt());
    }

    /** The engine of a table, view or dictionary, without parsing its definition. */
    public Optional<String> engineName(TableName name) {
        return Optional.ofNullable(stored.get(name)).map(StoredTable::engine);
    }

    Set<TableName> loadedFrom(TableName dictionary) {
        StoredTable row = stored.get(dictionary);
        return row == null ? Set.of() : row.loadedFrom();
    }

    Stream<TableName> tableNames() {
        return stored.keySet().stream();
    }

    boolean isDistributed(TableName name) {
        StoredTable row = stored.get(name);
        return row != null && row.engine().equals("Distributed");
    }

    Stream<TableName> distributedTables() {
        return stored.keySet().stream().filter(this::isDistributed);
    }

    /** An attached table, view or dictionary. */
    public Optional<TableInfo> table(TableName name) {
        StoredTable row = stored.get(name);
        return row == null || row.detached()
                ? Optional.empty()
                : Optional.of(tables.computeIfAbsent(name, unused -> Definitions.table(row)));
    }

    @Override
    public List<String> asteriskColumns(TableName name) {
        return table(name).stream()
                .flatMap(table -> table.columns().stream())
                .filter(ColumnInfo::inAsterisk)
                .map(ColumnInfo::name)
                .toList();
    }

    @Override
    public List<String> columns(TableName name) {
        return table(name).stream()
                .flatMap(table -> table.columns().stream())
                .map(ColumnInfo::name)
                .toList();
    }

    @Override
    public Optional<Expression> aliasExpression(TableName name, String column) {
        return table(name)
                .flatMap(table -> table.column(column))
                .filter(found -> found.kind() == ColumnDeclaration.Kind.ALIAS)
                .map(ColumnInfo::expression);
    }

    @Override
    public boolean isAggregate(String function) {
        Matcher combinator = COMBINATOR.matcher(function);
        return aggregates.test(function)
                || (combinator.find() && isAggregate(function.substring(0, combinator.start())));
    }
}
