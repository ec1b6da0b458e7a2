package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.query.QueryResult;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.Computations;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** One view's part in one insert. If its errors are ignored, the first of them ends that part. */
final class Trigger {
    private final StatementContext context;
    private final TableName name;
    private final ViewQuery view;
    private final TableWriter target;
    private boolean failed;

    Trigger(StatementContext context, TableName name, ViewQuery view, TableWriter target) {
        this.context = context.in(view.database());
        this.name = name;
        this.view = view;
        this.target = target;
    }

    void fire(Computations source, List<Block> block) {
        attempt(() -> {
            long rows = target.addResult(run(context, view, source, block));
            context.namespace().observer().ifPresent(observer -> observer.ran(name, block, rows));
        });
    }

    /** The same for the current block of {@code blocks}, if the view {@link #readsOnce}. */
    void fire(Computations source, PassingBlocks blocks) {
        List<Block> result = new ArrayList<>();
        try {
            attempt(() -> result.addAll(target.collect(
                    runner(context, view, source, () -> blocks::nextOfBlock).run(firstSelect(view)))));
        } finally {
            blocks.finishBlock();
        }
        attempt(() -> target.add(result));
    }

    /** Whether the view goes through a block once, and nothing else wants to see it. */
    boolean readsOnce(Computations source) {
        AtomicInteger mentions = new AtomicInteger();
        Catalog catalog = new Readings(context)
                .withBlock(view.source().orElseThrow(), source, () -> BlockStream.of(List.of()))
                .withTables((tables, table) -> {
                    mentions.incrementAndGet();
                    return tables.table(table);
                });
        try {
            return context.namespace().observer().isEmpty()
                    && context.runner().with(catalog).scansOnce(firstSelect(view))
                    && mentions.get() == 1;
        } catch (EngineException reportedWhenItRuns) {
            return false;
        }
    }

    /** Runs the query on one inserted block. */
    static QueryResult run(StatementContext context, ViewQuery view, Computations source, List<Block> block) {
        return runner(context, view, source, () -> BlockStream.of(block)).run(firstSelect(view));
    }

    private static QueryRunner runner(
            StatementContext context, ViewQuery view, Computations source, Supplier<BlockStream> block) {
        return context.runner()
                .with(new Readings(context).withBlock(view.source().orElseThrow(), source, block));
    }

    /** Of a top-level UNION, ClickHouse runs only the first SELECT. */
    private static Query firstSelect(ViewQuery view) {
        return Queries.branches(view.query()).get(0);
    }

    void finish() {
        attempt(target::finish);
    }

    private void attempt(Runnable step) {
        try {
            if (!failed) {
                step.run();
            }
        } catch (UnsupportedException unsupported) {
            failed = true;
            context.namespace().observer().orElseThrow(() -> unsupported).failed(name, unsupported);
        } catch (ExecutionException error) {
            failed = true;
            if (context.namespace().observer().isPresent()) {
                context.namespace().observer().get().failed(name, error);
            } else if (!context.settings().isOn(SessionSettings.Name.MATERIALIZED_VIEWS_IGNORE_ERRORS)) {
                throw new ExecutionException("In the view " + name + ": " + error.getMessage(), error);
            }
        }
    }
}
