package io.mvwatch.engine.view;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.refresh.RefreshTask;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableEngine;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The databases, tables, views and functions of one server. Every table name here has its database. */
public final class Namespace {
    /** What the name of a view's inner table begins with, in a database of the engine Ordinary. */
    private static final String INNER = ".inner.";

    private final Set<String> databases = new HashSet<>(Set.of("default"));
    private final SortedMap<TableName, Entry> attached = new TreeMap<>();
    private final Map<TableName, Entry> detached = new HashMap<>();
    private final Map<String, Expression.Lambda> functions = new HashMap<>();
    private final Map<TableName, String> declined = new HashMap<>();
    private final Map<String, String> externalEngines = new HashMap<>();
    private final Map<StoredTable, Instant> bufferedSince = new HashMap<>();
    private @Nullable ViewObserver observer;

    public void observe(ViewObserver listener) {
        observer = listener;
    }

    Optional<ViewObserver> observer() {
        return Optional.ofNullable(observer);
    }

    /** Gives a database an engine whose tables lie in another system. */
    public void setExternal(String database, String engine) {
        externalEngines.put(database, engine);
    }

    /** Takes a name for something that the engine cannot run: until it is dropped or replaced, each use of it is declined. */
    public void decline(TableName name, String feature) {
        requireDatabase(name.database());
        attached.remove(name);
        declined.put(name, feature);
    }

    public SortedMap<TableName, String> declined() {
        return new TreeMap<>(declined);
    }

    public boolean isDeclined(TableName name) {
        return declined.containsKey(name);
    }

    /** The attached names, with those that are declined. */
    public SortedSet<TableName> names() {
        SortedSet<TableName> names = new TreeSet<>(attached.keySet());
        names.addAll(declined.keySet());
        return names;
    }

    /** When each Buffer table got the oldest row that it holds; the map may be changed. */
    Map<StoredTable, Instant> bufferedSince() {
        return bufferedSince;
    }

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
        declined.keySet().removeIf(table -> table.database().equals(name));
        externalEngines.remove(name);
    }

    /** Definitions keep the names that they were written with. */
    public void renameDatabase(String from, String to) {
        requireDatabase(from);
        if (hasDatabase(to)) {
            throw new ExecutionException("There already is a database " + to);
        } else if (externalEngines.containsKey(from)
                || detached.keySet().stream().anyMatch(table -> table.database().equals(from))) {
            throw new UnsupportedException("renaming a database that has detached tables or lies in another system");
        }
        List<TableName> moved =
                names().stream().filter(name -> name.database().equals(from)).toList();
        moved.forEach(this::requireNoDictionaryReads);
        databases.add(to);
        moved.forEach(name -> move(name, new TableName(to, name.name())));
        databases.remove(from);
    }

    /** ClickHouse neither drops nor renames the source of a dictionary. */
    public void requireNoDictionaryReads(TableName table) {
        attached.forEach((name, entry) -> {
            if (entry instanceof Dictionary dictionary
                    && dictionary.sourceTable().equals(Optional.of(table))) {
                throw new ExecutionException("The dictionary " + name + " depends on " + table);
            }
        });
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
                || name.name().startsWith(".inner_id.")
                || (name.name().startsWith(INNER)
                        && attached.containsKey(
                                new TableName(name.database(), name.name().substring(INNER.length()))))) {
            throw new UnsupportedException("the table " + name);
        } else if (declined.containsKey(name)) {
            throw new UnsupportedException(declined.get(name) + ", needed for " + name);
        } else if (externalEngines.containsKey(name.database())) {
            throw new UnsupportedException("reading the " + externalEngines.get(name.database()) + " table " + name);
        }
        return Optional.ofNullable(attached.get(name));
    }

    public Entry get(TableName name) {
        return find(name).orElseThrow(() -> new ExecutionException("There is no table " + name));
    }

    public boolean isTaken(TableName name) {
        return attached.containsKey(name) || detached.containsKey(name) || declined.containsKey(name);
    }

    /** Adds an entry, or replaces the one of that name. */
    public void put(TableName name, Entry entry) {
        requireDatabase(name.database());
        attached.put(name, entry);
        declined.remove(name);
        if (entry instanceof MaterializedView view) {
            view.subscribe();
        }
    }

    public void drop(TableName name) {
        if (declined.remove(name) == null) {
            get(name);
            attached.remove(name);
        }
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
        if (!isDeclined(from)) {
            get(from);
        }
        requireDatabase(to.database());
        if (isTaken(to)) {
            throw new ExecutionException("There already is a table " + to);
        }
        move(from, to);
        views().values().forEach(view -> view.followRename(from, to));
    }

    private void move(TableName from, TableName to) {
        Optional.ofNullable(attached.remove(from)).ifPresent(entry -> attached.put(to, entry));
        Optional.ofNullable(declined.remove(from)).ifPresent(feature -> declined.put(to, feature));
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
        SortedMap<TableName, MaterializedView> views = new TreeMap<>();
        attached.forEach((name, entry) -> {
            if (entry instanceof MaterializedView view && view.isTriggeredBy(table)) {
                views.put(name, view);
            }
        });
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
