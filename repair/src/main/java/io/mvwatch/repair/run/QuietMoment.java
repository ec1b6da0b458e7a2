package io.mvwatch.repair.run;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.any;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.TableRepair;
import io.mvwatch.repair.script.Guard;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Lets a statement read a source and its target with no insert half-way between them, which gives the exact difference
 * even of a key that is being written. That holds if no insert was running at some moment, and neither table got a part
 * from before that moment until the statement had chosen its parts.
 */
record QuietMoment(Session session, TableRepair repair) {
    private static final Duration POLL = Duration.ofMillis(10);

    /** @param targetBlock the target's highest block number */
    record Moment(long version, long targetBlock, long inserts) {}

    private record Block(long block) {}

    /** Not where rows arrive without a query on this node: from other replicas, a queue or a buffer. */
    boolean isPossible() {
        return repair.pendingWrites().insertsVisible()
                && repair.tables().stream().allMatch(table -> table.kind().hasParts());
    }

    /** Tries at least once to run the statement, which must hold the condition that it is given. */
    Optional<Moment> run(Function<Expression, String> statement, Duration patience) {
        TableName target = repair.table().name();
        String probe = Sql.print(select(
                "SELECT ifNull(_1, 0) AS version, ifNull(_2, 0) AS target_block, count() AS inserts FROM system.processes WHERE _3",
                version(),
                highestBlock(repair.table()),
                repair.pendingWrites().isInsertOnTheWay()));
        Deadline deadline = Deadline.after(patience);
        do {
            Moment moment = session.reads().rows(probe, Moment.class).get(0);
            if (moment.inserts() == 0) {
                Expression unchanged =
                        Guard.NEW_ROWS.within(expression("mvw_version != _1", moment.version()), version());
                if (session.passes(
                        target, statement.apply(all(List.of(unchanged, session.fence(target)))), Guard.NEW_ROWS)) {
                    return Optional.of(moment);
                }
            }
            Deadline.pause(POLL);
        } while (!deadline.hasPassed());
        return Optional.empty();
    }

    /** Narrows a DELETE to the parts that a table has now, so that it spares rows that arrive before it starts. */
    static Expression inPresentParts(Connection connection, TableInfo table) {
        return inPartsUpTo(
                table,
                connection
                        .rows(Sql.print(select("SELECT ifNull(_1, 0) AS block", highestBlock(table))), Block.class)
                        .get(0)
                        .block());
    }

    /** A replicated table numbers the blocks of each partition apart, and stored block numbers may be another table's. */
    static Expression inPartsUpTo(TableInfo table, long block) {
        boolean stored = requireNonNull(table.engine()).settings().stream()
                .anyMatch(setting -> setting.name().endsWith("block_number_column"));
        return table.isReplicated() || stored ? TRUE : expression("_block_number <= _1", block);
    }

    private Select version() {
        return select(
                "SELECT toInt64(sum(mvw_block)) AS mvw_version FROM _1",
                select(
                        "SELECT max(greatest(max_block_number, toInt64(data_version))) AS mvw_block FROM system.parts WHERE active AND _1 GROUP BY database, table",
                        any(repair.tables().stream().map(QuietMoment::isNamed).toList())));
    }

    private static Select highestBlock(TableInfo table) {
        return select("SELECT max(max_block_number) FROM system.parts WHERE active AND _1", isNamed(table));
    }

    private static Expression isNamed(TableInfo table) {
        return expression(
                "database = _1 AND table = _2",
                table.name().database(),
                table.name().name());
    }
}
