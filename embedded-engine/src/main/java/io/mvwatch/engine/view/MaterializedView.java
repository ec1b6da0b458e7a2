package io.mvwatch.engine.view;

import io.mvwatch.engine.refresh.RefreshTask;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A view that writes a named table or an inner one, on each insert or on a schedule. */
public final class MaterializedView implements Entry {
    private final @Nullable TableName to;
    private final @Nullable RefreshTask refresh;
    private @Nullable StoredTable inner;
    private ViewQuery query;

    /** The name that lists this view as its dependant. RENAME moves it, though the query keeps the old name. */
    private @Nullable TableName subscription;

    /** Exactly one of {@code to} and {@code inner} is given. */
    public MaterializedView(
            ViewQuery query, @Nullable TableName to, @Nullable StoredTable inner, @Nullable RefreshTask refresh) {
        this.query = query;
        this.to = to;
        this.inner = inner;
        this.refresh = refresh;
    }

    public ViewQuery query() {
        return query;
    }

    public void setQuery(ViewQuery changed) {
        query = changed;
        subscribe();
    }

    public Optional<TableName> to() {
        return Optional.ofNullable(to);
    }

    public Optional<StoredTable> inner() {
        return Optional.ofNullable(inner);
    }

    public Optional<RefreshTask> refresh() {
        return Optional.ofNullable(refresh);
    }

    void setInner(StoredTable table) {
        inner = table;
    }

    void subscribe() {
        subscription = refresh == null ? query.source().orElse(null) : null;
    }

    void followRename(TableName from, TableName renamed) {
        subscription = from.equals(subscription) ? renamed : subscription;
    }

    boolean isTriggeredBy(TableName table) {
        return table.equals(subscription) && query.source().equals(Optional.of(table));
    }
}
