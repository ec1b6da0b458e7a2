package io.mvwatch.engine.statement;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.refresh.RefreshTask;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.view.Buffer;
import io.mvwatch.engine.view.Dictionary;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.MaterializedView;
import io.mvwatch.engine.view.Namespace;
import io.mvwatch.engine.view.StatementContext;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** OPTIMIZE and SYSTEM. */
record Maintenance(StatementContext context) {
    void optimize(Statement.Optimize optimize) {
        TableName name = context.qualify(optimize.table());
        StoredTable table = Namespace.ownTable(context.namespace().get(name))
                .orElseThrow(() -> new ExecutionException("There is no table of its own in the view " + name));
        TableSchema schema = table.schema();
        if (schema.engine() == TableEngine.BUFFER) {
            new Buffer(context, table).flush();
            return;
        }
        List<String> deduplicateBy;
        if (optimize.deduplicateBy().isEmpty()) {
            deduplicateBy = List.of();
        } else if (optimize.deduplicateBy().equals(List.of(Expression.Asterisk.ALL))) {
            deduplicateBy = schema.storedNames();
        } else {
            deduplicateBy =
                    context.runner().describe(Select.of(optimize.deduplicateBy(), Relation.Table.of(name))).stream()
                            .map(Field::name)
                            .toList();
        }
        if (!deduplicateBy.isEmpty() && !deduplicateBy.containsAll(schema.keyColumns())) {
            throw new ExecutionException("DEDUPLICATE BY must list every column of the sorting and partition keys");
        }
        table.optimize(optimize, deduplicateBy, context.runner());
    }

    void run(Statement.SystemCommand command) {
        Stream<Entry> entries = command.table() == null
                ? context.namespace().entries().values().stream()
                : context.namespace().find(context.qualify(command.table())).stream();
        boolean stop = command.action().name().startsWith("STOP");
        switch (command.action()) {
            case STOP_MERGES, START_MERGES ->
                entries.flatMap(entry -> Namespace.ownTable(entry).stream())
                        .forEach(table -> table.setMergesStopped(stop));
            case STOP_TTL_MERGES, START_TTL_MERGES ->
                entries.flatMap(entry -> Namespace.ownTable(entry).stream())
                        .forEach(table -> table.setExpiryStopped(stop));
            case STOP_VIEW, START_VIEW -> tasks(entries).forEach(task -> task.setStopped(stop));
            case REFRESH_VIEW -> task(entries, command).request();
            case WAIT_VIEW ->
                task(entries, command).failure().ifPresent(reason -> {
                    throw new ExecutionException("The refresh failed: " + reason);
                });
            case RELOAD_DICTIONARY -> reload(entries.toList(), command.table());
            case NOTHING -> {}
        }
    }

    private void reload(List<Entry> entries, @Nullable TableName named) {
        if (named != null && entries.stream().noneMatch(Dictionary.class::isInstance)) {
            throw new ExecutionException("There is no dictionary " + named);
        }
        for (Entry entry : entries) {
            if (entry instanceof Dictionary dictionary) {
                dictionary.reload(context, named == null);
            }
        }
    }

    private static RefreshTask task(Stream<Entry> entries, Statement.SystemCommand command) {
        return tasks(entries)
                .findFirst()
                .orElseThrow(() -> new ExecutionException("There is no refreshable view " + command.table()));
    }

    private static Stream<RefreshTask> tasks(Stream<Entry> entries) {
        return entries.flatMap(
                entry -> entry instanceof MaterializedView view ? view.refresh().stream() : Stream.empty());
    }
}
