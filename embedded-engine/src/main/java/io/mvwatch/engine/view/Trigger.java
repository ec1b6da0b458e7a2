package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.query.QueryResult;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.Computations;
import java.util.List;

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

    /** Runs the query on one inserted block. Of a top-level UNION, ClickHouse runs only the first SELECT. */
    static QueryResult run(StatementContext context, ViewQuery view, Computations source, List<Block> block) {
        Catalog catalog = new Readings(context).withBlock(view.source().orElseThrow(), source, block);
        return context.runner().with(catalog).run(Queries.branches(view.query()).get(0));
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
