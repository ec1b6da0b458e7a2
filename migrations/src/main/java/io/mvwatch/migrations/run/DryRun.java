package io.mvwatch.migrations.run;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.engine.Engine;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.migrations.files.Migration;
import io.mvwatch.migrations.files.Migrations;
import io.mvwatch.migrations.rows.Batch;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One reference engine, on which migrations and inserts run in some order. */
public final class DryRun {
    private final Engine engine;
    private final Script script;
    private final Migrations migrations;
    private final Renames renames;
    private ViewRuns views = new ViewRuns();

    /** Begins with the older statements. */
    public DryRun(Migrations migrations, Renames renames, Clock clock) {
        this.engine = new Engine(clock, Engine.defaultMemoryLimit());
        this.script = new Script(engine, migrations.database());
        this.migrations = migrations;
        this.renames = renames;
        engine.observe(views);
        // Older servers created a view whose outputs did not fit. The definition checks find those that remain.
        engine.execute("SET allow_materialized_view_with_bad_select = 1");
        migrations.older().forEach(step -> script.run(step, false));
        if (migrations.hasHistory()) {
            engine.execute("SET allow_materialized_view_with_bad_select = 0");
        }
    }

    public Engine engine() {
        return engine;
    }

    public Script script() {
        return script;
    }

    /** What the views have done since the last {@link #watchAnew}. */
    public ViewRuns views() {
        return views;
    }

    public void watchAnew() {
        views = new ViewRuns();
        engine.observe(views);
    }

    public Snapshot snapshot() {
        return new Snapshot(engine);
    }

    public void migrate() {
        migrations.added().forEach(this::migrate);
    }

    public void migrate(Migration migration) {
        migration.steps().forEach(step -> script.run(step, true));
    }

    /** Inserts batches, then does what a server does in the background: flushes buffers, reloads dictionaries and refreshes views. */
    public void feed(List<Batch> batches, Snapshot schema) {
        for (Batch batch : batches) {
            insert(batch).ifPresent(problem -> script.doubt(batch.table(), problem));
            schema.dictionariesOf(batch.table())
                    .forEach(name ->
                            attempt(name, new Statement.SystemCommand(Statement.SystemAction.RELOAD_DICTIONARY, name)));
        }
        flush(schema);
        Set<TableName> refreshed = new HashSet<>();
        schema.views().stream().filter(MaterializedView::refreshable).forEach(view -> refresh(view, schema, refreshed));
    }

    /** Inserts into the table that has the batch's name, or else has got another. */
    public Optional<Problem> insert(Batch batch) {
        PartialBlock rows = new PartialBlock(
                renames.underBothNames(batch.table(), batch.rows().block()),
                batch.rows().omitted());
        List<TableName> names = renames.from(batch.table());
        try {
            engine.insert(
                    names.stream()
                            .filter(name -> names.size() == 1 || exists(name))
                            .findFirst()
                            .orElse(batch.table()),
                    rows);
            return Optional.empty();
        } catch (ExecutionException | UnsupportedException error) {
            return Optional.of(new Problem(
                    null,
                    new ExecutionException("The rows for " + batch.table() + " could not be inserted: "
                            + new Problem(null, error).cause())));
        }
    }

    public void flush(Snapshot schema) {
        schema.stored().forEach((name, table) -> {
            if (table.engine() == TableEngine.BUFFER) {
                attempt(name, new Statement.Optimize(name, Alteration.Partition.ALL, false, List.of(), false));
            }
        });
    }

    /** Takes all rows from a table. */
    public void truncate(TableName table) {
        attempt(table, new Statement.Remove(Statement.Removal.TRUNCATE, List.of(table), true));
    }

    /** The stored columns of a table, as they are or as merges will leave them. */
    public Block rows(TableName table, TableSchema schema, boolean merged) {
        return engine.query(Select.of(
                schema.storedNames().stream().<Expression>map(Identifier::of).toList(),
                Relation.Table.of(table).withFinal(merged && schema.engine().folds())));
    }

    public boolean exists(TableName name) {
        return engine.tables().stream().anyMatch(table -> table.name().equals(name));
    }

    /** Each view runs once, after those whose rows it reads. */
    private void refresh(MaterializedView view, Snapshot schema, Set<TableName> done) {
        if (view.refreshable() && done.add(view.name())) {
            schema.lineage().dependsOn(view).forEach(above -> refresh(above, schema, done));
            try {
                engine.execute(new Statement.SystemCommand(Statement.SystemAction.REFRESH_VIEW, view.name()));
                engine.execute(new Statement.SystemCommand(Statement.SystemAction.WAIT_VIEW, view.name()));
                Block rows = engine.query(requireNonNull(view.query()));
                views.ran(view.name(), List.of(), rows.rows());
            } catch (ExecutionException | UnsupportedException error) {
                views.failed(view.name(), error);
            }
        }
    }

    private void attempt(TableName table, Statement statement) {
        try {
            engine.execute(statement);
        } catch (ExecutionException | UnsupportedException error) {
            script.doubt(table, new Problem(null, error));
        }
    }
}
