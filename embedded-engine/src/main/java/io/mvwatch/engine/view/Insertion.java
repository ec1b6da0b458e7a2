package io.mvwatch.engine.view;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.Computations;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One INSERT on its way into a table and through every view below it. */
public final class Insertion {
    private static final int MOST_WAYS = 10_000;

    private final StatementContext context;
    private final Supplier<Optional<String>> identity;
    private int ways;

    /** {@code identity} is equal for inserts that repeat one another; it is asked only for a table that drops repeats. */
    public Insertion(StatementContext context, Supplier<Optional<String>> identity) {
        this.context = context;
        this.identity = identity;
    }

    /** The writer for a table, or for the table behind a view. */
    public TableWriter into(TableName name) {
        Entry entry = context.namespace().get(name);
        if (entry instanceof MaterializedView view) {
            StoredTable target = context.namespace().target(view);
            for (Field shown : view.query().columns()) {
                if (target.schema()
                        .find(shown.name())
                        .filter(column ->
                                !column.type().plain().equals(shown.type().plain()))
                        .isPresent()) {
                    throw new UnsupportedException(
                            "inserting into a view that differs from its target in the type of " + shown.name());
                }
            }
            return open(view.to().orElse(null), target, List.of());
        } else if (entry instanceof Entry.Stored stored) {
            return open(name, stored.table(), List.of());
        }
        throw new ExecutionException("Nothing can be inserted into the "
                + (entry instanceof Dictionary ? "dictionary " : "ordinary view ") + name);
    }

    /** The writer for a table that has no name yet, and so no views. */
    public TableWriter into(StoredTable table) {
        return open(null, table, List.of());
    }

    /** Hands the blocks that wait in each Kafka table to its views; without a view they go on waiting. */
    public static void consume(StatementContext context, TableName name, StoredTable table) {
        if (table.rows() > 0 && !context.namespace().triggeredBy(name).isEmpty()) {
            table.drain(pieces -> {
                Computations computations = new Computations(table.schema(), context.runner());
                List<Trigger> triggers = new Insertion(context, Optional::empty).triggers(name, List.of());
                triggers.forEach(trigger -> trigger.fire(computations, pieces));
                triggers.forEach(Trigger::finish);
            });
        }
    }

    StatementContext context() {
        return context;
    }

    Optional<String> identity() {
        return identity.get();
    }

    private TableWriter open(@Nullable TableName name, StoredTable table, List<TableName> path) {
        TableEngine engine = table.schema().engine();
        if (engine == TableEngine.EXTERNAL) {
            throw new UnsupportedException(
                    "writing to the " + table.schema().clause().name() + " table " + name);
        } else if (engine == TableEngine.MERGE || engine == TableEngine.DICTIONARY) {
            throw new ExecutionException("Nothing can be inserted into the "
                    + table.schema().clause().name() + " table " + name);
        }
        boolean triggers = name != null && table.schema().engine() != TableEngine.KAFKA;
        return new TableWriter(this, table, path, triggers ? triggers(Objects.requireNonNull(name), path) : List.of());
    }

    private List<Trigger> triggers(TableName source, List<TableName> path) {
        List<Trigger> triggers = new ArrayList<>();
        context.namespace().triggeredBy(source).forEach((name, view) -> {
            List<TableName> longer =
                    Stream.concat(path.stream(), Stream.of(name)).toList();
            if (path.contains(name)) {
                throw new ExecutionException("The views form a cycle: "
                        + longer.stream().map(TableName::toString).collect(Collectors.joining(" → ")));
            } else if (++ways > MOST_WAYS) {
                throw new LimitException("The insert would run more views than the limit of " + MOST_WAYS);
            }
            try {
                trigger(name, view, longer).ifPresent(triggers::add);
            } catch (ExecutionException | UnsupportedException error) {
                context.namespace().observer().orElseThrow(() -> error).failed(name, error);
            }
        });
        return triggers;
    }

    private Optional<Trigger> trigger(TableName name, MaterializedView view, List<TableName> path) {
        Optional<Entry> target = view.to().flatMap(context.namespace()::find);
        if (view.to().isPresent() && target.isEmpty()) {
            requireMissingTargetIgnored(name, view.to().get());
            return Optional.empty();
        }
        // ClickHouse silently skips a view whose target is itself a materialized view.
        return target.filter(MaterializedView.class::isInstance).isPresent()
                ? Optional.empty()
                : Optional.of(new Trigger(
                        context,
                        name,
                        view.query(),
                        open(view.to().orElse(null), context.namespace().target(view), path)));
    }

    private void requireMissingTargetIgnored(TableName view, TableName target) {
        if (!context.settings().isOn(SessionSettings.Name.MATERIALIZED_VIEWS_IGNORE_ERRORS)
                && !context.settings().isOn(SessionSettings.Name.IGNORE_MATERIALIZED_VIEWS_WITH_DROPPED_TARGET_TABLE)) {
            throw new ExecutionException("The view " + view + " writes to the missing table " + target);
        }
    }
}
