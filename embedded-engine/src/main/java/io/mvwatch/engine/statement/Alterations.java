package io.mvwatch.engine.statement;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.OrderItem;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.view.Buffer;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.MaterializedView;
import io.mvwatch.engine.view.Namespace;
import io.mvwatch.engine.view.SessionSettings;
import io.mvwatch.engine.view.StatementContext;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** ALTER TABLE. Mutations run at once, and none of them reaches a view. */
record Alterations(StatementContext context, TableName name) {
    void run(List<Alteration> commands) {
        Entry entry = context.namespace().get(name);
        Buffer.of(context, entry).ifPresent(Buffer::flush);
        Set<String> before = Namespace.ownTable(entry)
                .map(table -> Set.copyOf(table.schema().storedNames()))
                .orElse(Set.of());
        for (Alteration command : commands) {
            if (command instanceof Alteration.Cosmetic || (entry instanceof MaterializedView && isComment(command))) {
                continue;
            }
            if (entry instanceof MaterializedView view && command instanceof Alteration.ModifyQuery change) {
                new ViewDefinitions(context).modifyQuery(view, change.query());
            } else if (entry instanceof MaterializedView view && command instanceof Alteration.ModifyRefresh change) {
                new ViewDefinitions(context).modifyRefresh(view, change.refresh());
            } else if (!changeRows(table(name), command)) {
                if (!(entry instanceof Entry.Stored stored)) {
                    throw new ExecutionException("Only the query and the schedule can be altered in the view " + name);
                }
                changeDefinition(stored.table(), command, before);
            }
        }
    }

    private static boolean isComment(Alteration command) {
        return command instanceof Alteration.OnColumn change
                && change.change() instanceof Alteration.ModifyColumn modify
                && modify.column()
                        .equals(new ColumnDeclaration(
                                change.name(),
                                null,
                                ColumnDeclaration.Kind.ORDINARY,
                                null,
                                null,
                                modify.column().comment()));
    }

    private StoredTable table(TableName of) {
        return Namespace.ownTable(context.namespace().get(context.qualify(of)))
                .orElseThrow(() -> new ExecutionException("There is no table of its own in the view " + of));
    }

    private boolean changeRows(StoredTable table, Alteration command) {
        if (command instanceof Alteration.Update update) {
            new Mutations(table, context.runner()).update(update);
        } else if (command instanceof Alteration.Delete delete) {
            new Mutations(table, context.runner()).delete(delete);
        } else if (command instanceof Alteration.MaterializeTtl) {
            new Mutations(table, context.runner()).expire();
        } else if (command instanceof Alteration.OnPartition change) {
            table.apply(change, context.runner());
        } else if (command instanceof Alteration.TransferPartition transfer) {
            table.apply(transfer, table(transfer.other()), context.runner());
        } else {
            return false;
        }
        return true;
    }

    private void changeDefinition(StoredTable table, Alteration command, Set<String> oldColumns) {
        TableSchema schema = table.schema();
        if (command instanceof Alteration.AddColumn add) {
            new ColumnAlterations(context, name, table).add(add);
        } else if (command instanceof Alteration.OnColumn change) {
            new ColumnAlterations(context, name, table).change(change);
        } else {
            table.redefine(changed(schema, command, oldColumns), UnaryOperator.identity(), context.runner());
        }
        boolean newTtl = command instanceof Alteration.ModifyTtl ttl
                ? !ttl.rules().isEmpty()
                : command instanceof Alteration.OnColumn change
                        && change.change() instanceof Alteration.ModifyColumn modify
                        && modify.column().ttl() != null;
        if (newTtl && context.settings().isOn(SessionSettings.Name.MATERIALIZE_TTL_AFTER_MODIFY)) {
            new Mutations(table, context.runner()).expire();
        }
    }

    private TableSchema changed(TableSchema schema, Alteration command, Set<String> oldColumns) {
        EngineClause clause = schema.clause();
        if (command instanceof Alteration.ModifyTtl ttl) {
            return schema.withClause(clause.withTtl(ttl.rules()));
        } else if (command instanceof Alteration.ModifySettings change) {
            return schema.withClause(clause.withSettings(Stream.concat(
                            clause.settings().stream()
                                    .filter(setting -> !change.reset().contains(setting.name())),
                            change.changed().stream())
                    .toList()));
        } else if (command instanceof Alteration.ModifyOrderBy order) {
            List<Expression> added = order.orderBy().stream()
                    .map(OrderItem::expression)
                    .filter(key -> !clause.sortingKey().contains(key))
                    .toList();
            if (!Collections.disjoint(schema.columnsIn(added), oldColumns)) {
                throw new ExecutionException("Only columns that the same ALTER adds can join the sorting key");
            }
            return schema.withClause(clause.withOrderBy(order.orderBy()));
        } else if (command instanceof Alteration.AddCheck add) {
            return new TableSchema(
                    schema.columns(),
                    clause,
                    Stream.concat(schema.checks().stream(), Stream.of(add.check()))
                            .toList());
        } else if (command instanceof Alteration.DropCheck drop) {
            return new TableSchema(
                    schema.columns(),
                    clause,
                    schema.checks().stream()
                            .filter(check -> !check.name().equals(drop.name()))
                            .toList());
        }
        throw new ExecutionException("There is no query or schedule to alter in the table " + name);
    }
}
