package io.mvwatch.checks.compare.parts;

import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.Alteration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A row of {@code system.mutations}.
 *
 * @param createdAt in seconds since 1970
 * @param blocks the block numbers that it took, which no part has
 */
public record Mutation(String command, long createdAt, boolean done, boolean failing, List<Long> blocks) {
    private static final String ROW_EXISTS = "_row_exists";

    /** Newest first. */
    public static List<Mutation> of(Connection connection, TableName table) {
        return connection.rows(Sql.print(SqlTemplate.select("""
                SELECT command, toUnixTimestamp(create_time) AS created_at, toBool(is_done) AS done,
                    toBool(latest_fail_reason != '') AS failing, `block_numbers.number` AS blocks
                FROM system.mutations WHERE database = _1 AND table = _2 ORDER BY create_time DESC, mutation_id DESC LIMIT 1000""", table.database(), table.name())), Mutation.class);
    }

    /** The condition of a DELETE, lightweight or not. */
    public Optional<Expression> deletedRows() {
        return alteration()
                .flatMap(alteration -> alteration instanceof Alteration.Delete delete
                        ? Optional.of(delete.where())
                        : alteration instanceof Alteration.Update update
                                        && assigned(update).contains(ROW_EXISTS)
                                ? Optional.of(update.where())
                                : Optional.empty());
    }

    /** Whether it gives new values to one of these columns. */
    public boolean updates(Set<String> columns) {
        return alteration()
                .filter(alteration -> (alteration instanceof Alteration.Update update
                                && !Collections.disjoint(assigned(update), columns))
                        || (alteration instanceof Alteration.OnColumn column && columns.contains(column.name())))
                .isPresent();
    }

    /** Whether it can change what a query over these columns returns. One that cannot be read may. */
    public boolean affects(Set<String> columns) {
        return deletedRows().isPresent()
                || updates(columns)
                || (alteration().isEmpty()
                        && !bare().matches("(?s)(MATERIALIZE|DROP|CLEAR) (INDEX|PROJECTION|STATISTICS|TTL).*"));
    }

    private Optional<Alteration> alteration() {
        try {
            return ((Statement.Alter) Sql.statement("ALTER TABLE t " + bare()))
                    .commands().stream().findFirst();
        } catch (EngineException unreadable) {
            return Optional.empty();
        }
    }

    /** Newer servers print each command in parentheses. */
    private String bare() {
        return command.startsWith("(") ? command.substring(1, command.length() - 1) : command;
    }

    private static List<String> assigned(Alteration.Update update) {
        return update.assignments().stream().map(Setting::name).toList();
    }
}
