package io.mvwatch.engine.view;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.refresh.RefreshTask;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableEngine;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The databases, tables, views and functions of one server. Every table name here has its database. */
public final class Namespace {
    private final Set<String> databases = new HashSet<>(Set.of("default"));
    private final SortedMap<TableName, Entry> attached = new TreeMap<>();
    private final Map<TableName, Entry> detached = new HashMap<>();
    private final Map<String, Expression.Lambda> functions = new HashMap<>();

    /** Whether the database is new. */
    public boolean addDatabase(String name) {
        return databases.add(name);
    }

    public boolean hasDatabase(String name) {
        return databases.contains(name);
    }

    public void requireDatabase(String name) {
        if (!hasDatabase(name)) {
            throw new ExecutionException("There is no database " + name);
        }
    }

    public void dropDatabase(String name) {
        requireDatabase(name);
        databases.remove(name);
        attached.keySet().removeIf(table -> table.database().equals(name));
        detached.keySet().removeIf(table -> table.database().equals(name));
    }

    /** The functions made by CREATE FUNCTION; the map may be changed. */
    public Map<String, Expression.Lambda> functions() {
        return functions;
    }

    public SortedMap<TableName, Entry> entries() {
        return Collections.unmodifiableSortedMap(attached);
    }

    public Optional<Entry> find(TableName name) {
        if (name.database().equals("system")
                || name.database().equalsIgnoreCase("information_schema")
                || name.name().startsWith(".inner")) {
            throw new UnsupportedException("the table " + name);
        }
        return Optional.ofNullable(attached.get(name));
    }

    public Entry get(TableName name) {
        return find(name).orElseThrow(() -> new ExecutionException("There is no table " + name));
    }

    public boolean isTaken(TableName name) {
        return attached.containsKey(name) || detached.containsKey(name);
    }

    /** Adds an entry, or replaces the one of that name. */
    public void put(TableName name, Entry entry) {
        requireDatabase(name.database());
        attached.put(name, entry);
        if (entry instanceof MaterializedView view) {
            view.subscribe();
        }
    }

    public void drop(TableName name) {
        get(name);
        attached.remove(name);
    }

    public void detach(TableName name) {
        Entry entry = get(name);
        if (entry instanceof Entry.Stored stored && stored.table().schema().engine() == TableEngine.MEMORY) {
            stored.table().truncate();
        }
        detached.put(name, entry);
        attached.remove(name);
    }

    public void attach(TableName name) {
        Entry entry = detached.remove(name);
        if (entry == null) {
            throw new ExecutionException("There is no detached table " + name);
        }
        put(name, entry);
        if (entry instanceof MaterializedView view) {
            view.refresh().ifPresent(RefreshTask::restart);
        }
    }

    public void rename(TableName from, TableName to) {
        Entry entry = get(from);
        requireDatabase(to.database());
        if (isTaken(to)) {
            throw new ExecutionException("There already is a table " + to);
        }
        attached.remove(from);
        attached.put(to, entry);
        views().values().forEach(view -> view.followRename(from, to));
    }

    /** Views stay with the names. */
    public void exchange(TableName first, TableName second) {
        Entry entry = get(first);
        attached.put(first, get(second));
        attached.put(second, entry);
    }

    public SortedMap<TableName, MaterializedView> views() {
        SortedMap<TableName, MaterializedView> views = new TreeMap<>();
        attached.forEach((name, entry) -> {
            if (entry instanceof MaterializedView view) {
                views.put(name, view);
            }
        });
        return views;
    }

    /** The views that an insert into a table runs. */
    public SortedMap<TableName, MaterializedView> triggeredBy(TableName table) {
        SortedMap<TableName, MaterializedView> views = views();
        views.values().removeIf(view -> !view.isTriggeredBy(table));
        return views;
    }

    /** The table of a name, or the inner table of a view. */
    public static Optional<StoredTable> ownTable(Entry entry) {
        return entry instanceof Entry.Stored stored
                ? Optional.of(stored.table())
                : entry instanceof MaterializedView view ? view.inner() : Optional.empty();
    }

    /** The table that a view writes. */
    public StoredTable target(MaterializedView view) {
        return view.inner().orElseGet(() -> {
            TableName to = view.to().orElseThrow();
            if (get(to) instanceof Entry.Stored stored) {
                return stored.table();
            }
            throw new UnsupportedException("writing TO the view " + to);
        });
    }

    /** The bytes in all tables, and in one that may have no name yet. */
    long storedBytes(StoredTable growing) {
        return growing.byteSize()
                + Stream.concat(attached.values().stream(), detached.values().stream())
                        .flatMap(entry -> ownTable(entry).stream())
                        .filter(table -> !table.equals(growing))
                        .mapToLong(StoredTable::byteSize)
                        .sum();
    }
}
