package io.mvwatch.migrations.run;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.view.ViewObserver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What each view was given, what it wrote, and why it failed. */
public final class ViewRuns implements ViewObserver {
    private final ListMultimap<TableName, Block> inputs = ArrayListMultimap.create();
    private final Map<TableName, Long> outputRows = new HashMap<>();
    private final Map<TableName, Problem> failures = new HashMap<>();

    @Override
    public void ran(TableName view, List<Block> block, long rows) {
        inputs.putAll(view, block);
        outputRows.merge(view, rows, Long::sum);
    }

    @Override
    public void failed(TableName view, EngineException error) {
        failures.putIfAbsent(view, new Problem(null, error));
    }

    public List<Block> inputs(TableName view) {
        return inputs.get(view);
    }

    public long inputRows(TableName view) {
        return inputs.get(view).stream().mapToLong(Block::rows).sum();
    }

    public long outputRows(TableName view) {
        return outputRows.getOrDefault(view, 0L);
    }

    public Optional<Problem> failure(TableName view) {
        return Optional.ofNullable(failures.get(view));
    }
}
