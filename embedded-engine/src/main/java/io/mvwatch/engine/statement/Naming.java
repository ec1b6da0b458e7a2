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
import io.mvwatch.engine.view.Buffer;
import io.mvwatch.engine.view.Dictionary;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.Namespace;
import io.mvwatch.engine.view.SessionSettings;
import io.mvwatch.engine.view.StatementContext;
import java.util.stream.Stream;

/** The statements that add, move or remove names without defining a table. */
record Naming(StatementContext context) {
    void run(Statement statement) {
        Namespace namespace = context.namespace();
        if (statement instanceof Statement.CreateDatabase create) {
            if (!namespace.addDatabase(create.name()) && create.ifExists() == Statement.IfExists.FAIL) {
                throw new ExecutionException("There already is a database " + create.name());
            }
        } else if (statement instanceof Statement.CreateExternalDatabase create) {
            boolean isNew = !namespace.hasDatabase(create.name());
            run(new Statement.CreateDatabase(create.name(), create.ifExists()));
            if (isNew) {
                namespace.setExternal(create.name(), create.engine());
            }
        } else if (statement instanceof Statement.RenameDatabase rename) {
            if (!rename.ifExists() || namespace.hasDatabase(rename.from())) {
                namespace.renameDatabase(rename.from(), rename.to());
            }
        } else if (statement instanceof Statement.CreateDictionary create) {
            TableName name = context.qualify(create.name());
            if (admits(name, create.ifExists())) {
                namespace.put(name, new Dictionary(create.definition(), name.database()));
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
                    .filter(name -> !remove.ifExists() || exists(name))
                    .forEach(name -> remove(remove.removal(), name));
        } else if (statement instanceof Statement.Attach attach) {
            if (!attach.ifNotExists()
                    || namespace.find(context.qualify(attach.table())).isEmpty()) {
                namespace.attach(context.qualify(attach.table()));
            }
        } else {
            Statement.Rename rename = (Statement.Rename) statement;
            rename.moves()
                    .forEach(move -> move(
                            context.qualify(move.from()),
                            context.qualify(move.to()),
                            rename.exchange(),
                            move.ifExists()));
        }
    }

    private void move(TableName from, TableName to, boolean exchange, boolean ifExists) {
        if (exchange) {
            context.namespace().exchange(from, to);
        } else if (!ifExists || exists(from)) {
            requireNoDependants(from);
            context.namespace().rename(from, to);
        }
    }

    private boolean exists(TableName name) {
        return context.namespace().isDeclined(name)
                || context.namespace().find(name).isPresent();
    }

    private void requireNoDependants(TableName name) {
        if (context.settings().isOn(SessionSettings.Name.CHECK_TABLE_DEPENDENCIES)) {
            context.namespace().requireNoDictionaryReads(name);
        }
    }

    /** Whether a CREATE is to go ahead; refuses one whose name is taken. */
    boolean admits(Statement.Definition definition) {
        return admits(context.qualify(definition.name()), definition.ifExists());
    }

    private boolean admits(TableName name, Statement.IfExists ifExists) {
        context.namespace().requireDatabase(name.database());
        if (!context.namespace().isTaken(name) || (ifExists == Statement.IfExists.REPLACE && exists(name))) {
            return true;
        } else if (ifExists == Statement.IfExists.SKIP
                || context.settings().isOn(SessionSettings.Name.CREATE_IF_NOT_EXISTS)) {
            return false;
        }
        throw new ExecutionException("There already is a table " + name);
    }

    private void remove(Statement.Removal removal, TableName name) {
        if (context.namespace().isDeclined(name) && removal.name().startsWith("DROP")) {
            context.namespace().drop(name);
            return;
        }
        Entry entry = context.namespace().get(name);
        if (removal == Statement.Removal.DROP_VIEW && (entry instanceof Entry.Stored || entry instanceof Dictionary)) {
            throw new ExecutionException("DROP VIEW cannot drop the table " + name);
        } else if (removal == Statement.Removal.DROP_DICTIONARY && !(entry instanceof Dictionary)) {
            throw new ExecutionException("DROP DICTIONARY cannot drop the table " + name);
        } else if (removal != Statement.Removal.TRUNCATE) {
            if (removal != Statement.Removal.DETACH) {
                requireNoDependants(name);
            }
            Buffer.of(context, entry).ifPresent(Buffer::flush);
        }
        switch (removal) {
            case DROP, DROP_VIEW, DROP_DICTIONARY -> context.namespace().drop(name);
            case DETACH -> context.namespace().detach(name);
            // TRUNCATE of a view with TO does nothing.
            case TRUNCATE -> Namespace.ownTable(entry).ifPresent(StoredTable::truncate);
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
