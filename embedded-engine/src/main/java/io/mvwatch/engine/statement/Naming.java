package io.mvwatch.engine.statement;

import io.mvwatch.engine.aggregate.Aggregates;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.standard.StandardFunctions;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.Namespace;
import io.mvwatch.engine.view.StatementContext;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The statements that add, move or remove names without defining a table. */
record Naming(StatementContext context) {
    void run(Statement statement) {
        Namespace namespace = context.namespace();
        if (statement instanceof Statement.CreateDatabase create) {
            if (!namespace.addDatabase(create.name()) && create.ifExists() == Statement.IfExists.FAIL) {
                throw new ExecutionException("There already is a database " + create.name());
            }
        } else if (statement instanceof Statement.DropDatabase drop) {
            if (!drop.ifExists() || namespace.hasDatabase(drop.name())) {
                namespace.dropDatabase(drop.name());
            }
        } else if (statement instanceof Statement.CreateFunction create) {
            createFunction(create);
        } else if (statement instanceof Statement.DropFunction drop) {
            if (!removeFunction(drop.name()) && !drop.ifExists()) {
                throw new ExecutionException("There is no function " + drop.name());
            }
        } else if (statement instanceof Statement.Remove remove) {
            remove.tables().stream()
                    .map(context::qualify)
                    .filter(name -> !remove.ifExists() || namespace.find(name).isPresent())
                    .forEach(name -> remove(remove.removal(), name));
        } else if (statement instanceof Statement.Attach attach) {
            if (!attach.ifNotExists()
                    || namespace.find(context.qualify(attach.table())).isEmpty()) {
                namespace.attach(context.qualify(attach.table()));
            }
        } else {
            Statement.Rename rename = (Statement.Rename) statement;
            BiConsumer<TableName, TableName> action = rename.exchange() ? namespace::exchange : namespace::rename;
            rename.moves().forEach(move -> action.accept(context.qualify(move.from()), context.qualify(move.to())));
        }
    }

    /** Whether a CREATE is to go ahead; refuses one whose name is taken. */
    boolean admits(Statement.Definition definition) {
        TableName name = context.qualify(definition.name());
        context.namespace().requireDatabase(name.database());
        if (!context.namespace().isTaken(name)
                || (definition.ifExists() == Statement.IfExists.REPLACE
                        && context.namespace().find(name).isPresent())) {
            return true;
        } else if (definition.ifExists() == Statement.IfExists.SKIP) {
            return false;
        }
        throw new ExecutionException("There already is a table " + name);
    }

    private void remove(Statement.Removal removal, TableName name) {
        if (removal == Statement.Removal.DROP_VIEW && context.namespace().get(name) instanceof Entry.Stored) {
            throw new ExecutionException("DROP VIEW cannot drop the table " + name);
        }
        switch (removal) {
            case DROP, DROP_VIEW -> context.namespace().drop(name);
            case DETACH -> context.namespace().detach(name);
            // TRUNCATE of a view with TO does nothing.
            case TRUNCATE -> Namespace.ownTable(context.namespace().get(name)).ifPresent(StoredTable::truncate);
        }
    }

    private void createFunction(Statement.CreateFunction create) {
        Expression.Lambda existing = context.namespace().functions().get(create.name());
        if (StandardFunctions.REGISTRY.find(create.name()).isPresent()
                || Aggregates.exists(create.name())
                || (existing != null && create.ifExists() == Statement.IfExists.FAIL)) {
            throw new ExecutionException("There already is a function " + create.name());
        }
        if (existing == null
                || (create.ifExists() == Statement.IfExists.REPLACE && !existing.equals(create.lambda()))) {
            removeFunction(create.name());
            context.namespace().functions().put(create.name(), create.lambda());
        }
    }

    /** ClickHouse writes a function's body into the definitions that use it; the engine looks it up each time. */
    private boolean removeFunction(String name) {
        if (!context.namespace().functions().containsKey(name)) {
            return false;
        }
        Stream<String> users = Stream.concat(
                new Listings(context).summaries().stream().map(table -> Sql.print(table.definition())),
                context.namespace().functions().values().stream().map(Sql::print));
        if (users.anyMatch(text -> text.contains(name + "("))) {
            throw new UnsupportedException("dropping or replacing, while a definition uses it, the function " + name);
        }
        return context.namespace().functions().remove(name) != null;
    }
}
