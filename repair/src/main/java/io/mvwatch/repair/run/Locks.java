package io.mvwatch.repair.run;

import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.script.Guard;
import io.mvwatch.repair.script.WorkTables;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Keeps other repairs from some targets of one node. A lock is a table, since only one of two clients can create it; its
 * holder inserts a row now and then. The highest number holds, so a lock is taken over without being released.
 */
final class Locks implements AutoCloseable {
    private static final int BEATS_IN_A_TIMEOUT = 5;

    private record Lock(String name, String holder, long beats) {}

    private final Connection reads;
    private final WritingConnection writes;
    private final String holder;
    private final Duration timeout;
    private final Map<TableName, TableName> held = new ConcurrentHashMap<>();
    private final ScheduledExecutorService heart = Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setDaemon(true).build());

    Locks(Connection reads, WritingConnection writes, String holder, Duration timeout) {
        this.reads = reads;
        this.writes = writes;
        this.holder = holder;
        this.timeout = timeout;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A beat reports nothing.
    void take(List<TableName> targets, Consumer<String> progress) {
        Map<TableName, List<Lock>> found = Maps.toMap(targets, this::locksOf);
        if (found.values().stream().anyMatch(locks -> !locks.isEmpty())) {
            progress.accept("Another repair has left a lock. Waiting to see whether it is still running.");
            for (Deadline deadline = Deadline.after(timeout); !deadline.hasPassed(); ) {
                Deadline.pause(timeout.dividedBy(BEATS_IN_A_TIMEOUT));
                found.forEach((target, locks) -> {
                    if (!locks.containsAll(locksOf(target))) {
                        throw taken(target);
                    }
                });
            }
        }
        long interval = Math.max(1, timeout.toMillis() / BEATS_IN_A_TIMEOUT);
        heart.scheduleWithFixedDelay(this::beat, interval, interval, TimeUnit.MILLISECONDS);
        found.forEach(this::take);
    }

    /** A condition that makes a statement throw once another repair holds the lock. */
    Expression fence(TableName target) {
        return Guard.LOCK.within(isLost(), tablesOf(target));
    }

    void requireHeld(TableName target) {
        writes.execute(Guard.LOCK.statement(isLost(), tablesOf(target)));
    }

    @Override
    public void close() {
        heart.shutdownNow();
        held.forEach((target, lock) -> {
            try {
                requireHeld(target);
                writes.execute(WorkTables.drop(lock));
            } catch (QueryFailure failure) {
                // It is another's now, or the next repair will find it silent.
            }
        });
    }

    private void take(TableName target, List<Lock> earlier) {
        String prefix = prefix(target);
        long number = earlier.stream()
                .mapToLong(lock -> Long.parseLong(lock.name().substring(prefix.length())))
                .max()
                .orElse(0);
        TableName lock =
                new TableName(WorkTables.DATABASE, prefix + Strings.padStart(Long.toString(number + 1), 9, '0'));
        writes.execute("CREATE TABLE IF NOT EXISTS " + lock.sql() + " (beat UInt8) ENGINE = Memory COMMENT "
                + Quoting.string(holder));
        if (Streams.findLast(locksOf(target).stream())
                .filter(highest -> highest.holder().equals(holder))
                .isEmpty()) {
            throw taken(target);
        }
        held.put(target, lock);
        earlier.forEach(old -> writes.execute(WorkTables.drop(new TableName(WorkTables.DATABASE, old.name()))));
    }

    private void beat() {
        for (TableName lock : held.values()) {
            try {
                writes.execute("INSERT INTO " + lock.sql() + " SELECT 1");
            } catch (QueryFailure failure) {
                // Should the lock be taken over for it, the fence stops this repair.
            }
        }
    }

    private Expression isLost() {
        return expression("argMax(holder, name) != _1", holder);
    }

    private List<Lock> locksOf(TableName target) {
        return reads.rows(Sql.print(tablesOf(target)) + " ORDER BY name", Lock.class);
    }

    private static Select tablesOf(TableName target) {
        return select(
                "SELECT name, comment AS holder, ifNull(total_rows, 0) AS beats FROM system.tables WHERE database = _1 AND startsWith(name, _2)",
                WorkTables.DATABASE,
                prefix(target));
    }

    private static String prefix(TableName target) {
        return "lock_" + WorkTables.id(target) + "_";
    }

    private static RepairStopped taken(TableName target) {
        return new RepairStopped("Another repair of " + target + " is running. Wait for it to end, or stop it.");
    }
}
