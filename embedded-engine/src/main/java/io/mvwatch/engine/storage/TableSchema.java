package io.mvwatch.engine.storage;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.OrderItem;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableElements;
import io.mvwatch.engine.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns, engine and constraints of a table. */
public record TableSchema(List<TableColumn> columns, EngineClause clause, List<TableElements.Check> checks) {
    public TableEngine engine() {
        return TableEngine.of(clause);
    }

    public Optional<TableColumn> find(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    public TableColumn column(String name) {
        return find(name).orElseThrow(() -> new ExecutionException("The table has no column " + name));
    }

    public List<Field> fields() {
        return fields(column -> true);
    }

    public List<Field> fields(Predicate<TableColumn> wanted) {
        return columns.stream().filter(wanted).map(TableColumn::field).toList();
    }

    public List<String> storedNames() {
        return columns.stream()
                .filter(TableColumn::isStored)
                .map(TableColumn::name)
                .toList();
    }

    /** The order of rows in a part. VersionedCollapsingMergeTree adds its version to the key. */
    public List<OrderItem> sortingKey() {
        List<OrderItem> key = new ArrayList<>(
                clause.orderBy() == null
                        ? clause.sortingKey().stream().map(OrderItem::ascending).toList()
                        : clause.orderBy());
        if (engine() == TableEngine.VERSIONED_COLLAPSING
                && !clause.sortingKey().contains(clause.baseArguments().get(1))) {
            key.add(OrderItem.ascending(clause.baseArguments().get(1)));
        }
        return key;
    }

    /** The columns that the engine's arguments name: those to sum, the version, the sign. */
    public List<String> engineColumns() {
        return !engine().folds()
                ? List.of()
                : clause.baseArguments().stream()
                        .flatMap(argument -> Expressions.tupleElements(argument).stream())
                        .map(argument ->
                                argument instanceof Expression.Identifier name ? name.name() : Sql.print(argument))
                        .toList();
    }

    /** The columns that the sorting and partition keys read. */
    public Set<String> keyColumns() {
        return columnsIn(Stream.concat(clause.sortingKey().stream(), clause.partitionKey().stream())
                .toList());
    }

    /** The columns that expressions read, whole or in part. */
    public Set<String> columnsIn(List<Expression> expressions) {
        return expressions.stream()
                .flatMap(expression -> Expressions.freeNames(expression).stream())
                .map(name ->
                        find(name).isPresent() || name.indexOf('.') < 0 ? name : name.substring(0, name.indexOf('.')))
                .filter(name -> find(name).isPresent())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Every expression of the table's and the columns' TTL. */
    public List<Expression> ttlExpressions() {
        return Stream.concat(
                        clause.ttl().stream().flatMap(rule -> Stream.of(rule.expiry(), rule.where())),
                        columns.stream().map(TableColumn::ttl))
                .filter(Objects::nonNull)
                .toList();
    }

    /** The value of a whole-number table setting; 0 if it is not set. */
    public long setting(String name) {
        return clause.setting(name)
                .map(value -> SettingValues.number(new Setting(name, value)))
                .orElse(0L);
    }

    public TableSchema withColumns(List<TableColumn> changed) {
        return new TableSchema(List.copyOf(changed), clause, checks);
    }

    public TableSchema withClause(EngineClause changed) {
        return new TableSchema(columns, changed, checks);
    }
}
