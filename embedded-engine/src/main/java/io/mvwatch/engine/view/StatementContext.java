package io.mvwatch.engine.view;

import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;

/** Everything that one statement runs with. */
public record StatementContext(
        Namespace namespace, Environment environment, SessionSettings settings, long memoryLimit) {
    public QueryRunner runner() {
        return new QueryRunner(new Readings(this), settings.applyTo(environment), memoryLimit);
    }

    public TableName qualify(TableName name) {
        return name.orIn(environment.database());
    }

    public StatementContext in(String database) {
        return new StatementContext(namespace, environment.in(database), settings, memoryLimit);
    }

    public StatementContext with(SessionSettings changed) {
        return new StatementContext(namespace, environment, changed, memoryLimit);
    }

    /** Refuses to go on if the tables, with so many bytes more, pass the memory limit. */
    void requireRoom(StoredTable growing, long moreBytes) {
        if (namespace.storedBytes(growing) + moreBytes > memoryLimit) {
            throw new LimitException("The tables need more than the memory limit of " + (memoryLimit >> 20) + " MiB");
        }
    }
}
