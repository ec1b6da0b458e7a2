package io.mvwatch.engine.statement;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.TableElements;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.sql.TtlRule;
import io.mvwatch.engine.storage.Computations;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.view.StatementContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ALTERs of columns. Old parts do not store a new column: they compute its default each time they are read. */
record ColumnAlterations(StatementContext context, TableName name, StoredTable table) {
    void add(Alteration.AddColumn add) {
        TableSchema schema = table.schema();
        if (add.ifNotExists() && !named(add.column().name()).isEmpty()) {
            return;
        }
        List<TableColumn> columns = new ArrayList<>(schema.columns());
        columns.addAll(
                place(columns, add.position(), columns.size()),
                new TableDefinitions(context).columns(List.of(add.column()), schema.fields()));
        table.redefine(schema.withColumns(columns), UnaryOperator.identity(), context.runner());
    }

    void change(Alteration.OnColumn command) {
        List<TableColumn> named = named(command.name());
        if (named.isEmpty() && command.ifExists()) {
            return;
        }
        if (!named.isEmpty() && command.change() instanceof Alteration.DropColumn) {
            drop(named);
            return;
        }
        TableColumn column = table.schema().column(command.name());
        if (command.change() instanceof Alteration.RenameColumn rename) {
            rename(column, rename.to());
        } else if (command.change() instanceof Alteration.ModifyColumn modify) {
            replace(column, modified(column, modify.column()), modify.position());
        } else if (command.change() instanceof Alteration.RemoveProperty remove) {
            replace(column, without(column, remove.property()), new Alteration.Position(false, null));
        } else if (command.change() instanceof Alteration.ResetColumn reset) {
            requireOutsideKeys(column);
            new Mutations(table, context.runner()).reset(column, reset);
        }
    }

    private List<TableColumn> named(String columnOrNest) {
        return table.schema().columns().stream()
                .filter(column ->
                        column.name().equals(columnOrNest) || column.nest().equals(Optional.of(columnOrNest)))
                .toList();
    }

    private void drop(List<TableColumn> dropped) {
        dropped.forEach(this::requireOutsideKeys);
        for (TableColumn other : table.schema().columns()) {
            Set<String> inputs = table.schema()
                    .columnsIn(Stream.ofNullable(other.expression()).toList());
            if (!dropped.contains(other) && dropped.stream().anyMatch(column -> inputs.contains(column.name()))) {
                throw new ExecutionException("The default of " + other.name() + " reads the column "
                        + dropped.get(0).name());
            }
        }
        TableSchema schema = table.schema()
                .withColumns(table.schema().columns().stream()
                        .filter(column -> !dropped.contains(column))
                        .toList());
        context.namespace().triggeredBy(name).forEach((viewName, view) -> {
            if ((schema.engine().isMergeTree()
                            || schema.engine() == TableEngine.NULL
                            || schema.engine().isProxy())
                    && reads(view.query().query(), dropped)) {
                throw new ExecutionException("The view " + viewName + " reads the column "
                        + dropped.get(0).name());
            }
        });
        table.redefine(schema, rows -> storedOnly(rows, schema), context.runner());
    }

    /** ClickHouse does not look into a subquery for the column, but refuses the ALTER under a view that is already broken. */
    private boolean reads(Query query, List<TableColumn> dropped) {
        QueryRunner runner = context.runner();
        Relation from = Queries.branches(query).get(0).from();
        if (from != null && Queries.leftmost(from) instanceof Relation.Derived) {
            runner.describe(query);
            return false;
        }
        List<Field> remaining = runner.catalog().table(name).columns().stream()
                .filter(field ->
                        dropped.stream().noneMatch(column -> column.field().equals(field)))
                .toList();
        try {
            return !outputs(query, remaining)
                    .equals(outputs(query, runner.catalog().table(name).columns()));
        } catch (ExecutionException missing) {
            return true;
        }
    }

    private List<Field> outputs(Query query, List<Field> columns) {
        return context.runner()
                .with(context.runner().catalog().replacing(name, Table.of(columns, List.of())))
                .describe(query);
    }

    private void rename(TableColumn renamed, String to) {
        requireOutsideKeys(renamed);
        TableSchema schema = table.schema();
        Map<String, Expression> newName = Map.of(renamed.name(), Expression.Identifier.of(to));
        Function<@Nullable Expression, @Nullable Expression> optional =
                expression -> expression == null ? null : Expressions.substitute(expression, newName);
        if (schema.clause().ttl().stream().anyMatch(rule -> rule.action() instanceof TtlRule.GroupBy)) {
            throw new UnsupportedException("RENAME COLUMN under TTL … GROUP BY");
        }
        TableSchema changed = new TableSchema(
                schema.columns().stream()
                        .map(column -> new TableColumn(
                                column.equals(renamed) ? to : column.name(),
                                column.type(),
                                column.kind(),
                                optional.apply(column.expression()),
                                optional.apply(column.ttl()),
                                column.comment()))
                        .toList(),
                schema.clause()
                        .withTtl(schema.clause().ttl().stream()
                                .map(rule -> new TtlRule(
                                        Expressions.substitute(rule.expiry(), newName),
                                        rule.action(),
                                        optional.apply(rule.where())))
                                .toList()),
                schema.checks().stream()
                        .map(check -> new TableElements.Check(
                                check.name(), Expressions.substitute(check.condition(), newName)))
                        .toList());
        table.redefine(
                changed,
                rows -> new Block(
                        rows.fields().stream()
                                .map(field -> field.name().equals(renamed.name()) ? new Field(to, field.type()) : field)
                                .toList(),
                        rows.columns(),
                        rows.rows()),
                context.runner());
    }

    private static TableColumn modified(TableColumn old, ColumnDeclaration change) {
        boolean keepsDefault = change.kind() == ColumnDeclaration.Kind.ORDINARY;
        return new TableColumn(
                old.name(),
                change.type() == null ? old.type() : TypeResolver.resolve(change.type()),
                keepsDefault ? old.kind() : change.kind(),
                keepsDefault ? old.expression() : change.expression(),
                change.ttl() == null ? old.ttl() : change.ttl(),
                Objects.requireNonNullElse(change.comment(), old.comment()));
    }

    private static TableColumn without(TableColumn old, String property) {
        boolean computation = Set.of("DEFAULT", "MATERIALIZED", "ALIAS").contains(property);
        if (computation && !old.kind().name().equals(property)) {
            throw new ExecutionException("There is no " + property + " to remove from " + old.name());
        }
        return new TableColumn(
                old.name(),
                old.type(),
                computation ? ColumnDeclaration.Kind.ORDINARY : old.kind(),
                computation ? null : old.expression(),
                property.equals("TTL") ? null : old.ttl(),
                property.equals("COMMENT") ? "" : old.comment());
    }

    private void replace(TableColumn old, TableColumn fresh, Alteration.Position position) {
        DataType from = old.type().plain();
        DataType to = fresh.type().plain();
        if (!from.equals(to)
                && !(from instanceof EnumType && to instanceof EnumType)
                && !(from instanceof DateTimeType && to instanceof DateTimeType)) {
            requireOutsideKeys(old);
        }
        if (from.isNullable() && !to.isNullable() && fresh.expression() == null) {
            throw new ExecutionException("Without a DEFAULT, Nullable cannot be removed from " + old.name());
        }
        List<TableColumn> columns = new ArrayList<>(table.schema().columns());
        int index = columns.indexOf(old);
        columns.remove(index);
        columns.add(place(columns, position, index), fresh);
        TableSchema schema = table.schema().withColumns(columns);
        Computations computations = new Computations(schema, context.runner());
        table.redefine(
                schema,
                rows -> {
                    int stored = rows.indexOf(old.name());
                    return stored < 0
                            ? rows
                            : storedOnly(convert(rows, rows.type(stored), fresh, computations), schema);
                },
                context.runner());
    }

    private Block convert(Block rows, DataType from, TableColumn column, Computations computations) {
        PartialBlock converted =
                Inserts.nullsOmitted(rows.column(column.name()), from, column.field(), context.runner());
        return computations.complete(
                new PartialBlock(rows.with(column.field(), converted.block().column(0)), converted.omitted()),
                List.of(column.name()));
    }

    private static Block storedOnly(Block rows, TableSchema schema) {
        return rows.select(schema.storedNames().stream()
                .filter(stored -> rows.indexOf(stored) >= 0)
                .toList());
    }

    private void requireOutsideKeys(TableColumn column) {
        TableSchema schema = table.schema();
        if (schema.keyColumns().contains(column.name())
                || (schema.engine() != TableEngine.SUMMING
                        && schema.engineColumns().contains(column.name()))) {
            throw new ExecutionException("A key or the engine uses the column " + column.name());
        }
    }

    private static int place(List<TableColumn> columns, Alteration.Position position, int otherwise) {
        String after = position.after();
        if (after == null) {
            return position.first() ? 0 : otherwise;
        }
        return 1
                + IntStream.range(0, columns.size())
                        .filter(i -> columns.get(i).name().equals(after)
                                || columns.get(i).nest().equals(Optional.of(after)))
                        .max()
                        .orElseThrow(() -> new ExecutionException("The table has no column " + after));
    }
}
