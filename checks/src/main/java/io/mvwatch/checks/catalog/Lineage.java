package io.mvwatch.checks.catalog;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which views write and read which tables. */
public final class Lineage {
    private static final Pattern NAMES_A_TABLE = Pattern.compile("(dictGet|dictHas|dictIsIn|joinGet).*");

    private final Schema schema;
    private final Map<TableName, List<MaterializedView>> writers = new TreeMap<>();
    private final Map<TableName, List<MaterializedView>> readers = new HashMap<>();

    private final Supplier<List<TableName>> forwarders;

    public Lineage(Schema schema) {
        this.schema = schema;
        forwarders = Suppliers.memoize(() ->
                schema.tableNames().filter(name -> forwardsTo(name).isPresent()).toList());
        for (MaterializedView view : schema.views()) {
            writers.computeIfAbsent(local(view.target()), unused -> new ArrayList<>())
                    .add(view);
            if (view.source() != null && !view.refreshable() && !view.detached()) {
                readers.computeIfAbsent(storage(view.source()), unused -> new ArrayList<>())
                        .add(view);
            }
        }
    }

    public Schema schema() {
        return schema;
    }

    /** The table that holds a name's rows: for a view with an inner table that table, else the name itself. */
    public TableName storage(TableName name) {
        return schema.view(name)
                .filter(MaterializedView::hasInnerTable)
                .map(MaterializedView::target)
                .orElse(name);
    }

    /** The name by which users know a table: an inner table goes by its view's. */
    public String displayName(TableName table) {
        return writers(table).stream()
                .filter(MaterializedView::hasInnerTable)
                .map(MaterializedView::name)
                .findFirst()
                .orElse(table)
                .toString();
    }

    public List<MaterializedView> writers(TableName target) {
        return writers.getOrDefault(local(target), List.of());
    }

    /** The table that stores what is inserted into a Distributed or Buffer table on this node; any other is its own. */
    public TableInfo local(TableInfo table) {
        return schema.table(local(table.name())).orElse(table);
    }

    public TableName local(TableName name) {
        if (forwardsTo(name).isEmpty()) {
            return name;
        }
        return Streams.findLast(Streams.stream(Traverser.<TableName>forGraph(
                                table -> forwardsTo(table).stream().toList())
                        .breadthFirst(name)))
                .orElse(name);
    }

    /** These tables, those that store their rows, and every Distributed or Buffer table before one of them. */
    public Set<TableName> withForwarders(Set<TableName> tables) {
        Set<TableName> stored = tables.stream().map(this::local).collect(toSet());
        return Stream.of(
                        tables.stream(),
                        stored.stream(),
                        forwarders.get().stream().filter(name -> stored.contains(local(name))))
                .flatMap(names -> names)
                .collect(toSet());
    }

    /** The table that a Distributed or Buffer table names, if this node has it. */
    public Optional<TableName> forwardsTo(TableName name) {
        int first =
                List.of("Buffer", "Distributed").indexOf(schema.engineName(name).orElse(""));
        return first < 0
                ? Optional.empty()
                : schema.table(name)
                        .map(TableInfo::engine)
                        .flatMap(engine -> tableIn(engine, first))
                        .filter(behind -> schema.table(behind).isPresent());
    }

    /** The tables whose rows a name presents without storing them itself. */
    public Set<TableName> behind(TableName name) {
        Set<TableName> found = new TreeSet<>();
        forwardsTo(name).ifPresent(found::add);
        schema.view(name).ifPresent(view -> found.add(view.target()));
        switch (schema.engineName(name).orElse("")) {
            case "Dictionary" -> found.addAll(schema.loadedFrom(name));
            case "View" ->
                schema.table(name)
                        .map(TableInfo::query)
                        .ifPresent(query -> found.addAll(named(query, name.database())));
            case "Merge" ->
                schema.table(name)
                        .map(TableInfo::engine)
                        .flatMap(engine -> tableIn(engine, 0))
                        .ifPresent(pattern -> found.addAll(matching(pattern)));
            default -> {}
        }
        found.remove(name);
        return found;
    }

    /** Whether rows reach a target from other shards, so that it can only be compared for the cluster as a whole. */
    public boolean isClusterWide(TableName target) {
        return writers(target).stream()
                .anyMatch(view -> !view.refreshable()
                        && (schema.isDistributed(view.target())
                                || (view.source() != null && schema.isDistributed(view.source()))));
    }

    /** A table's engine and columns, under the name of a Distributed table that reads all its shards. */
    public Optional<TableInfo> onAllShards(TableInfo table) {
        TableInfo local = local(table);
        return Stream.concat(Stream.of(table.name()), schema.distributedTables())
                .filter(name -> schema.isDistributed(name)
                        && !name.equals(local.name())
                        && local(name).equals(local.name()))
                .findFirst()
                .map(local::readAs);
    }

    /** The incremental views that inserts into a table should trigger. */
    public List<MaterializedView> readers(TableName table) {
        return readers.getOrDefault(table, List.of());
    }

    public Optional<TableInfo> source(MaterializedView view) {
        return Optional.ofNullable(view.source()).map(this::storage).flatMap(schema::table);
    }

    /** The other tables and dictionaries that a view's query names. */
    public Set<TableName> lookups(MaterializedView view) {
        Set<TableName> found = new TreeSet<>();
        if (view.query() != null) {
            found.addAll(named(view.query(), view.name().database()));
        }
        found.removeIf(name -> name.equals(view.source()));
        return found;
    }

    /** Every table that running a query reads, through plain and materialized views. */
    public Set<TableName> reads(Query query, String database) {
        Set<TableName> found = new TreeSet<>();
        // Reading a dictionary does not read its source, nor a Distributed table this node's table alone.
        Traverser.<TableName>forGraph(name -> List.of("Dictionary", "Distributed")
                                .contains(schema.engineName(name).orElse(""))
                        ? Set.of()
                        : behind(name))
                .breadthFirst(named(query, database))
                .forEach(found::add);
        return found;
    }

    /** The views whose rows this one reads in any way: as its source, by a join, or through other tables and views. */
    public Set<MaterializedView> dependsOn(MaterializedView view) {
        return reachable(
                view,
                each -> Streams.stream(Traverser.forGraph(this::behind).breadthFirst(inputs(each)))
                        .flatMap(table -> writers(table).stream())
                        .toList());
    }

    private List<TableName> inputs(MaterializedView view) {
        return Stream.concat(Stream.ofNullable(view.source()), lookups(view).stream())
                .toList();
    }

    /** The views whose inserts trigger this one, nearest first. It is among them itself if it is in a cycle. */
    public Set<MaterializedView> upstream(MaterializedView view) {
        return reachable(view, each -> each.source() == null ? List.of() : writers(storage(each.source())));
    }

    /** The views that this one's rows trigger, nearest first. */
    public Set<MaterializedView> downstream(MaterializedView view) {
        return reachable(
                view,
                each -> Stream.of(each.target(), local(each.target()))
                        .distinct()
                        .flatMap(table -> readers(table).stream())
                        .toList());
    }

    private static Set<MaterializedView> reachable(
            MaterializedView start, Function<MaterializedView, List<MaterializedView>> next) {
        Set<MaterializedView> found = new LinkedHashSet<>();
        Traverser.<MaterializedView>forGraph(next::apply)
                .breadthFirst(next.apply(start))
                .forEach(found::add);
        return found;
    }

    /** The database and table that stand among an engine's arguments from a position on. */
    private static Optional<TableName> tableIn(EngineClause engine, int position) {
        List<String> parts = engine.arguments().stream()
                .skip(position)
                .limit(2)
                .map(part -> part instanceof Literal.Text text ? text.value() : Sql.columnName(part))
                .toList();
        return parts.size() == 2 ? Optional.of(new TableName(parts.get(0), parts.get(1))) : Optional.empty();
    }

    private List<TableName> matching(TableName pattern) {
        com.google.re2j.Pattern names = com.google.re2j.Pattern.compile(pattern.name());
        return schema.tableNames()
                .filter(name -> name.database().equals(pattern.database())
                        && names.matcher(name.name()).find())
                .toList();
    }

    private List<TableName> named(Query query, String database) {
        List<TableName> names = new ArrayList<>(
                Queries.tables(query).stream().map(Relation.Table::name).toList());
        Queries.selects(query).stream()
                .flatMap(select -> Queries.expressions(select).stream())
                .flatMap(expression -> Expressions.find(expression, Call.class).stream())
                .flatMap(call -> tableArgument(call, database).stream())
                .filter(name -> schema.table(name).isPresent())
                .forEach(names::add);
        return names;
    }

    private static Optional<TableName> tableArgument(Call call, String database) {
        if (call.arguments().isEmpty()
                || !(Queries.isMembership(call)
                        || NAMES_A_TABLE.matcher(call.name()).matches())) {
            return Optional.empty();
        }
        Expression argument = call.arguments().get(Queries.isMembership(call) ? 1 : 0);
        List<String> parts = argument instanceof Identifier name
                ? name.parts()
                : argument instanceof Literal.Text text && !Queries.isMembership(call)
                        ? List.of(text.value().split("\\.", 2))
                        : List.of();
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(new TableName(parts.size() > 1 ? parts.get(0) : database, parts.get(parts.size() - 1)));
    }
}
