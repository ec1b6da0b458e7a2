package io.mvwatch.engine.view;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.refresh.RefreshTask;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** Runs the refreshable views that are due. A refresh takes no time on the engine's clock. */
public record Refresher(StatementContext context) {
    /** Each view runs at most once, and after those that it depends on. */
    public void runDue() {
        SortedMap<TableName, MaterializedView> waiting = context.namespace().views();
        waiting.values().removeIf(view -> view.refresh().isEmpty());
        boolean progress = true;
        while (progress) {
            progress = waiting.values().removeIf(this::runIfDue);
        }
    }

    private boolean runIfDue(MaterializedView view) {
        RefreshTask task = view.refresh().orElseThrow();
        Map<TableName, RefreshTask> dependencies = new HashMap<>();
        for (TableName name : task.clause().dependsOn()) {
            if (context.namespace().find(name).orElse(null) instanceof MaterializedView other) {
                other.refresh().ifPresent(found -> dependencies.put(name, found));
            }
        }
        Instant now = context.environment().now();
        if (!task.isDue(now, dependencies)) {
            return false;
        }
        try {
            refresh(view, task.clause().append());
            task.completed(now, dependencies, null);
        } catch (EngineException error) {
            task.completed(now, dependencies, error.getMessage());
            if (!(error instanceof ExecutionException)) {
                throw error;
            }
        }
        return true;
    }

    /** Without APPEND a new table is filled and then takes the target's place, so no view below sees the rows. */
    private void refresh(MaterializedView view, boolean append) {
        StatementContext own = context.in(view.query().database()).with(SessionSettings.DEFAULTS);
        StoredTable target = context.namespace().target(view);
        StoredTable filled = append ? target : new StoredTable(target.schema(), own.runner());
        Insertion insertion = new Insertion(own, Optional::empty);
        TableWriter writer =
                append && view.to().isPresent() ? insertion.into(view.to().get()) : insertion.into(filled);
        writer.addResult(own.runner().run(view.query().query()));
        writer.finish();
        view.to()
                .ifPresentOrElse(
                        name -> context.namespace().put(name, new Entry.Stored(filled)), () -> view.setInner(filled));
    }
}
