package io.mvwatch.engine.statement;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.query.QueryResult;
import io.mvwatch.engine.sql.ScriptStatement;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.view.Buffer;
import io.mvwatch.engine.view.Dictionary;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.Insertion;
import io.mvwatch.engine.view.Namespace;
import io.mvwatch.engine.view.Refresher;
import io.mvwatch.engine.view.SessionSettings;
import io.mvwatch.engine.view.StatementContext;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/** Runs statements one after another against one namespace, with a current database and settings. */
public final class Session {
    private final Namespace namespace = new Namespace();
    private final Clock clock;
    private final ZoneId zone;
    private final long memoryLimit;
    private String database = "default";
    private SessionSettings settings = SessionSettings.DEFAULTS;

    public Session(Clock clock, ZoneId zone, long memoryLimit) {
        this.clock = clock;
        this.zone = zone;
        this.memoryLimit = memoryLimit;
    }

    /** The context for a statement that starts now. */
    public StatementContext context() {
        return new StatementContext(namespace, new Environment(zone, clock.instant(), database), settings, memoryLimit);
    }

    /** Runs a statement of a script, with the values of its query parameters. An ordinary view keeps its own. */
    public void run(ScriptStatement written, Consumer<Result> results) {
        ScriptStatement bound = written;
        if (!written.parameters().isEmpty()
                && !(written.statement() instanceof Statement.CreateView view
                        && !view.name().toString().contains(":Identifier}"))) {
            bound = written.bind(settings.parameters());
            if (!bound.parameters().isEmpty()) {
                throw new ExecutionException("No value is set for the query parameter "
                        + bound.parameters().get(0));
            }
        }
        run(bound.statement(), bound.settings(), results);
    }

    /** Runs a statement, with the settings that end it. */
    public void run(Statement statement, List<Setting> ownSettings, Consumer<Result> results) {
        catchUp();
        StatementContext context = context().with(settings.with(ownSettings));
        if (statement instanceof Statement.Read read) {
            QueryResult result = context.with(settings.with(read.settings()))
                    .runner()
                    .run(Inserts.withoutInsertSettings(read.query()));
            results.accept(new Result(result.fields(), result.blocks(), read.format()));
        } else if (statement instanceof Statement.Describe describe) {
            results.accept(new Listings(context).describe(describe.relation()));
        } else if (statement instanceof Statement.ShowTables show) {
            results.accept(new Listings(context).tables(show.database().isEmpty() ? database : show.database()));
        } else if (statement instanceof Statement.ChangeSettings change) {
            SessionSettings changed = settings.with(change.settings());
            changed.applyTo(context.environment()); // Declines another time zone now, and not in each later statement.
            settings = changed;
        } else if (statement instanceof Statement.Use use) {
            namespace.requireDatabase(use.database());
            database = use.database();
        } else if (!(statement instanceof Statement.Administration)) {
            change(statement, context);
            catchUp();
        }
    }

    private static void change(Statement statement, StatementContext context) {
        if (statement instanceof Statement.Insert insert) {
            new Inserts(context).run(insert);
        } else if (statement instanceof Statement.CreateMaterializedView view) {
            new ViewDefinitions(context).create(view, () -> {});
        } else if (statement instanceof Statement.CreateTable table) {
            new TableDefinitions(context).create(table);
        } else if (statement instanceof Statement.CreateView view) {
            new ViewDefinitions(context).create(view);
        } else if (statement instanceof Statement.Alter alter) {
            new Alterations(context, context.qualify(alter.table())).run(alter.commands());
        } else if (statement instanceof Statement.Optimize optimize) {
            new Maintenance(context).optimize(optimize);
        } else if (statement instanceof Statement.SystemCommand command) {
            new Maintenance(context).run(command);
        } else {
            new Naming(context).run(statement);
        }
    }

    /** Does what a server does in the background: consumes from Kafka tables, flushes buffers, reloads dictionaries, and refreshes the views that are due. */
    public void catchUp() {
        StatementContext context = context().with(SessionSettings.DEFAULTS);
        namespace.entries().forEach((name, entry) -> {
            try {
                if (entry instanceof Dictionary dictionary) {
                    dictionary.reloadIfDue(context);
                } else if (entry instanceof Entry.Stored stored) {
                    catchUp(context, name, stored.table());
                }
            } catch (
                    ExecutionException
                            stalled) { // The rows wait for a mended view, and no other statement is to fail for them.
            }
        });
        new Refresher(context).runDue();
    }

    private static void catchUp(StatementContext context, TableName name, StoredTable table) {
        if (table.schema().engine() == TableEngine.KAFKA) {
            Insertion.consume(context, name, table);
        } else if (table.schema().engine() == TableEngine.BUFFER) {
            new Buffer(context, table).flushIfDue();
        }
    }
}
