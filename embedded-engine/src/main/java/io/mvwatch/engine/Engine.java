package io.mvwatch.engine;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.ScriptStatement;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.statement.Inserts;
import io.mvwatch.engine.statement.Listings;
import io.mvwatch.engine.statement.Result;
import io.mvwatch.engine.statement.Session;
import io.mvwatch.engine.statement.TableSummary;
import io.mvwatch.engine.statement.ViewDefinitions;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.view.Preview;
import io.mvwatch.engine.view.ViewObserver;
import java.time.Clock;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A ClickHouse in memory: SQL in, tables out. Nothing happens in the background: parts merge on OPTIMIZE, and
 * refreshable views run between statements when the clock says that they are due. It is not thread-safe.
 *
 * <p>Every method throws only {@link EngineException}s. A table name without a database is in the current one.
 */
public final class Engine {
    private final Session session;
    private final long memoryLimit;

    /** An engine on the system clock, in UTC, with the default memory limit. */
    public Engine() {
        this(Clock.systemUTC(), defaultMemoryLimit());
    }

    /**
     * An empty engine.
     *
     * @param clock gives the time and the server's time zone
     * @param memoryLimit the most bytes in all tables, and again in one query
     */
    public Engine(Clock clock, long memoryLimit) {
        ZoneId zone = clock.getZone().equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : clock.getZone();
        this.session = new Session(clock, zone, memoryLimit);
        this.memoryLimit = memoryLimit;
    }

    /** A third of the Java heap. */
    public static long defaultMemoryLimit() {
        return Runtime.getRuntime().maxMemory() / 3;
    }

    /** The time zone of times whose type names none. */
    public ZoneId zone() {
        return session.context().environment().zone();
    }

    /** Runs a script, and discards the rows of its queries. */
    public void execute(String script) {
        execute(script, result -> result.blocks().forEach(block -> {}));
    }

    /** Runs a script and hands over the result of each query. It stops at the first error, which names its place. */
    public void execute(String script, Consumer<Result> results) {
        guarded(() -> Sql.placedScript(script)).forEach(statement -> execute(statement, results));
    }

    /**
     * Runs one statement of a script; see {@link Sql#split}. An error names its place, and the engine can go on with the next statement.
     */
    public void execute(ScriptStatement statement, Consumer<Result> results) {
        try {
            guard(() -> session.run(statement, results));
        } catch (EngineException error) {
            throw statement.locate(error);
        }
    }

    /**
     * Gives up a table, view or dictionary after a statement about it could not be run. Until it is dropped or replaced, it is left out of
     * {@link #tables}, and each statement that needs it raises an {@link UnsupportedException} that names {@code feature}.
     */
    public void decline(TableName name, String feature) {
        session.context().namespace().decline(session.context().qualify(name), feature);
    }

    /** The names that exist and cannot be used, each with the feature that the engine lacks for it. */
    public SortedMap<TableName, String> declined() {
        return session.context().namespace().declined();
    }

    /** Runs a statement that was parsed or built elsewhere, and discards any rows. */
    public void execute(Statement statement) {
        guard(() -> session.run(statement, List.of(), result -> result.blocks().forEach(block -> {})));
    }

    /** The rows of one SELECT, as one flat block. */
    public Block query(String select) {
        return query(Sql.query(select));
    }

    public Block query(Query query) {
        catchUp();
        return guarded(() -> session.context().runner().run(query).toBlock());
    }

    /** The names and types of a query's result. No row is read. */
    public List<Field> describe(Query query) {
        return guarded(() -> session.context().runner().describe(query));
    }

    /** Inserts exactly one block; see {@link #insert(TableName, List)}. */
    public void insert(TableName table, Block block) {
        insert(table, List.of(block));
    }

    /**
     * Inserts pieces as exactly one block, which the views see whole. Columns are matched by name and cast; those
     * left out take their defaults, and those that the table lacks are dropped. MATERIALIZED columns and the virtual
     * columns of a Kafka table may be given.
     */
    public void insert(TableName table, List<Block> pieces) {
        guard(() -> new Inserts(session.context()).insertBlock(session.context().qualify(table), pieces));
    }

    /** Inserts what a reader of an input format gave, as an INSERT of that data would. */
    public void insert(TableName table, PartialBlock rows) {
        guard(() -> new Inserts(session.context()).insert(session.context().qualify(table), rows));
    }

    /**
     * Runs CREATE MATERIALIZED VIEW … POPULATE, and {@code meanwhile} after the source was read. Rows that it inserts
     * never reach the view, which is the gap that POPULATE leaves on a live table.
     */
    public void populate(String createView, Runnable meanwhile) {
        if (!(Sql.statement(createView) instanceof Statement.CreateMaterializedView view) || !view.populate()) {
            throw new ExecutionException("Expected CREATE MATERIALIZED VIEW … POPULATE");
        }
        guard(() -> new ViewDefinitions(session.context()).create(view, meanwhile));
    }

    /** Tells an observer of each run of an incremental view. From now on a view that fails stops neither the insert nor the other views. */
    public void observe(ViewObserver observer) {
        session.context().namespace().observe(observer);
    }

    /** What a view gives for one block in its source, whose columns are matched as by {@link #insert(TableName, List)}. Nothing is written. */
    public Block output(TableName view, Block block) {
        return guarded(
                () -> new Preview(session.context()).output(session.context().qualify(view), block));
    }

    /** A block as a table would take it, with its casts and defaults. Nothing is written. */
    public Block asInserted(TableName table, Block block) {
        return guarded(() ->
                new Preview(session.context()).asInserted(session.context().qualify(table), block));
    }

    /** Runs the refreshes that are due by the clock. Statements and queries do so by themselves. */
    public void catchUp() {
        guard(session::catchUp);
    }

    /** The attached tables and views, in the order of their names. */
    public List<TableSummary> tables() {
        return new Listings(session.context()).summaries();
    }

    public TableSummary table(TableName name) {
        return new Listings(session.context()).summary(session.context().qualify(name));
    }

    private void guard(Runnable work) {
        guarded(() -> {
            work.run();
            return work;
        });
    }

    /** One value or one level of views can be larger than any count of blocks foresees. */
    private <T> T guarded(Supplier<T> work) {
        try {
            return work.get();
        } catch (OutOfMemoryError exhausted) {
            throw new LimitException(
                    "The statement needs more than the memory limit of " + (memoryLimit >> 20) + " MiB");
        } catch (StackOverflowError tooDeep) {
            throw new LimitException("Views are nested deeper than the stack's limit, or read one another");
        }
    }
}
