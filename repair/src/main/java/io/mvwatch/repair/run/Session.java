package io.mvwatch.repair.run;

import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.script.Guard;
import io.mvwatch.repair.script.WorkTables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** The right to write some targets of one node. It begins when nothing that an earlier repair sent is still running. */
final class Session implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    private record Counted(long found) {}

    private record Named(String name) {}

    private record Swap(boolean done, String failure) {}

    private final Connection reads;
    private final WritingConnection writes;
    private final Consumer<String> progress;
    private final String token = UUID.randomUUID().toString().substring(0, 8);
    private final Locks locks;
    private final Journal journal;
    private final List<TableName> targets = new ArrayList<>();
    private int backups;

    private Session(Connection reads, ConnectionSettings settings, Duration lockTimeout, Consumer<String> progress) {
        this.reads = reads;
        this.progress = progress;
        writes = new WritingConnection(settings, reads.pinnedSettings());
        locks = new Locks(reads, writes, token, lockTimeout);
        journal = new Journal(reads, writes);
    }

    static Session open(
            Connection reads, ConnectionSettings settings, Duration lockTimeout, Consumer<String> progress) {
        Session session = new Session(reads, settings, lockTimeout, progress);
        try {
            session.writes.execute(WorkTables.CREATE_DATABASE);
            session.journal.create();
            return session;
        } catch (QueryFailure failure) {
            session.close();
            throw failure;
        }
    }

    /** Locks the targets, and settles what an interrupted repair has left of them. */
    void begin(List<TableName> wanted, Schema schema) {
        locks.take(wanted, progress);
        targets.addAll(wanted);
        for (TableName target : targets) {
            awaitStatements(target);
            if (dropTemporary(target)) {
                // A statement that was sent and had not yet begun has either failed by now, or shows.
                awaitStatements(target);
            }
        }
        for (Journal.Entry entry : journal.read()) {
            if (targets.contains(entry.target())) {
                schema.table(entry.target()).ifPresent(table -> recover(entry, table));
            }
        }
    }

    Connection reads() {
        return reads;
    }

    Journal journal() {
        return journal;
    }

    String token() {
        return token;
    }

    WorkTables work(TableInfo target) {
        return WorkTables.of(reads, target, "_" + token);
    }

    TableName newBackup(WorkTables work) {
        return work.backup(Instant.now(), ++backups);
    }

    Expression fence(TableName target) {
        return locks.fence(target);
    }

    /** Runs statements, each marked so that a later repair of the target can wait for it. */
    void run(TableName target, List<String> statements) {
        for (String statement : statements) {
            if (statement.startsWith("ALTER")) {
                locks.requireHeld(target);
            }
            writes.execute(statement.replaceFirst(" ", " /* " + marker(target) + " */ "));
        }
    }

    void run(TableName target, String... statements) {
        run(target, List.of(statements));
    }

    /** Runs a statement, and returns false if that guard stopped it. */
    boolean passes(TableName target, String statement, Guard guard) {
        try {
            run(target, statement);
            return true;
        } catch (QueryFailure failure) {
            if (guard.threw(failure)) {
                return false;
            }
            throw failure;
        }
    }

    /** Removes rows and attaches the staging table, as a step of the journal. */
    void swap(Journal.Entry entry, WorkTables work, Expression removed) {
        journal.write(entry.in(Journal.State.SWAPPING));
        run(entry.target(), work.swap(removed, entry.backupTable()));
        journal.write(entry.in(Journal.State.SWAPPED));
    }

    /** For a step whose swap was never sent. */
    void abandon(Journal.Entry entry) {
        run(entry.target(), WorkTables.drop(entry.backupTable()));
        journal.write(entry.in(Journal.State.ABANDONED));
    }

    /** Only after success: a statement whose answer was lost may still need its tables. */
    void cleanUp() {
        targets.forEach(this::dropTemporary);
    }

    long count(Connection node, Query rows) {
        return node.rows(Sql.print(select("SELECT count() AS found FROM _1", rows)), Counted.class)
                .get(0)
                .found();
    }

    List<String> workTables(String prefix) {
        return reads
                .rows(
                        Sql.print(select(
                                "SELECT name FROM system.tables WHERE database = _1 AND startsWith(name, _2)",
                                WorkTables.DATABASE,
                                prefix)),
                        Named.class)
                .stream()
                .map(Named::name)
                .toList();
    }

    @Override
    public void close() {
        locks.close();
        writes.close();
    }

    private void recover(Journal.Entry entry, TableInfo table) {
        if (entry.state() == Journal.State.STAGING) {
            abandon(entry);
        } else if (entry.state() == Journal.State.SWAPPING) {
            boolean began = awaitMutation(entry);
            if (began) {
                // The server may have stopped between the DELETE and the ATTACH.
                new BackupRows(this, table).addWhatIsMissing(entry);
            }
            // The backup stays either way, as ClickHouse forgets old mutations.
            journal.write(entry.in(began ? Journal.State.SWAPPED : Journal.State.ABANDONED));
        }
    }

    private boolean awaitMutation(Journal.Entry entry) {
        String sql = Sql.print(select(
                "SELECT toBool(is_done) AS done, latest_fail_reason AS failure FROM system.mutations WHERE database = _1 AND table = _2 AND position(command, _3) > 0",
                entry.targetDatabase(),
                entry.targetName(),
                entry.backupTable() + "'"));
        while (true) {
            List<Swap> swaps = reads.rows(sql, Swap.class);
            if (swaps.isEmpty() || swaps.get(0).done()) {
                return !swaps.isEmpty();
            }
            if (!swaps.get(0).failure().isEmpty()) {
                throw new RepairStopped("The mutation of an earlier repair of " + entry.target() + " keeps failing ("
                        + QueryFailure.gist(swaps.get(0).failure()) + "). Its rows are in " + entry.backupTable()
                        + ". Remove the cause, and run this again.");
            }
            Deadline.pause(POLL);
        }
    }

    private void awaitStatements(TableName target) {
        Select running = select(
                "SELECT query_id FROM system.processes WHERE query_kind != 'Select' AND position(query, _1) > 0",
                marker(target));
        for (boolean told = false; count(reads, running) > 0; told = true) {
            if (!told) {
                progress.accept("A statement of an earlier repair of " + target + " is still running. Waiting for it.");
            }
            Deadline.pause(POLL);
        }
    }

    private boolean dropTemporary(TableName target) {
        List<String> names = workTables(WorkTables.temporaryPrefix(target));
        names.forEach(name -> writes.execute(WorkTables.drop(new TableName(WorkTables.DATABASE, name))));
        return !names.isEmpty();
    }

    private static String marker(TableName target) {
        return "mvwatch repair " + WorkTables.id(target);
    }
}
