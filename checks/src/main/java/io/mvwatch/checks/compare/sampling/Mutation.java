package io.mvwatch.checks.compare.sampling;

import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.util.List;

/** A row of {@code system.mutations}; {@code createdAt} is in seconds since 1970. */
public record Mutation(String command, long createdAt, boolean done) {
    public static List<Mutation> of(Connection connection, TableName table) {
        return connection.rows(
                "SELECT command, toUnixTimestamp(create_time) AS created_at, is_done != 0 AS done FROM system.mutations WHERE database = %s AND table = %s ORDER BY create_time DESC LIMIT 100"
                        .formatted(Quoting.string(table.database()), Quoting.string(table.name())),
                Mutation.class);
    }

    public boolean deletes() {
        return command.matches("(?s)\\(?(DELETE|UPDATE `?_row_exists).*");
    }

    public boolean updates() {
        return !deletes() && command.matches("(?s)\\(?UPDATE.*");
    }
}
