package io.mvwatch.repair.run;

import static io.mvwatch.checks.sql.SqlTemplate.select;

import com.google.common.collect.Lists;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.script.WorkTables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The record, in ClickHouse, of every step that removes rows. Additions need none, since running them again is harmless. */
record Journal(Connection reads, WritingConnection writes) {
    static final TableName TABLE = new TableName(WorkTables.DATABASE, "journal");

    enum State {
        /** Its backup is being filled, and the target is untouched. */
        STAGING,
        /** Its swap may have been sent. */
        SWAPPING,
        SWAPPED,
        ABANDONED,
        /** Not a step: the end of a repair. */
        FINISHED
    }

    /**
     * @param repair is shared by the runs that it takes to finish one repair
     * @param bounds the first and the end position of each range in turn
     * @param condition picks the rows that the step removes
     * @param undoes the backup of the step that this one takes back, or empty
     */
    record Entry(
            String repair,
            String view,
            String targetDatabase,
            String targetName,
            String backup,
            List<Long> bounds,
            String condition,
            String undoes,
            State state) {
        TableName target() {
            return new TableName(targetDatabase, targetName);
        }

        TableName backupTable() {
            return new TableName(WorkTables.DATABASE, backup);
        }

        List<Range> ranges() {
            return Lists.partition(bounds, 2).stream()
                    .map(pair -> new Range(pair.get(0), pair.get(1)))
                    .toList();
        }

        Entry in(State other) {
            return new Entry(repair, view, targetDatabase, targetName, backup, bounds, condition, undoes, other);
        }
    }

    void create() {
        writes.execute("CREATE TABLE IF NOT EXISTS " + TABLE.sql() + """
                 (repair String, view String, target_database String, target_name String, backup String,
                    bounds Array(Int64), condition String, undoes String, state String, written_at DateTime64(6))
                ENGINE = MergeTree ORDER BY written_at""");
    }

    void write(Entry entry) {
        writes.execute("INSERT INTO " + TABLE.sql() + " "
                + Sql.print(select(
                        "SELECT _1, _2, _3, _4, _5, [_6], _7, _8, _9, now64(6)",
                        entry.repair(),
                        entry.view(),
                        entry.targetDatabase(),
                        entry.targetName(),
                        entry.backup(),
                        entry.bounds(),
                        Literal.of(entry.condition()),
                        entry.undoes(),
                        entry.state().name())));
    }

    /** Each step in its latest state, oldest first. */
    List<Entry> read() {
        Map<List<String>, Entry> latest = new LinkedHashMap<>();
        reads.rows("SELECT * FROM " + TABLE.sql() + " ORDER BY written_at", Entry.class)
                .forEach(entry -> latest.put(List.of(entry.repair(), entry.backup()), entry));
        return List.copyOf(latest.values());
    }

    /** The entries of the latest repair of a view that has replaced rows, or may have. */
    List<Entry> lastRepairOf(TableName view) {
        List<Entry> own =
                read().stream().filter(entry -> entry.view().equals(view.sql())).toList();
        String last = own.stream()
                .filter(entry -> entry.state() == State.SWAPPED || entry.state() == State.SWAPPING)
                .map(Entry::repair)
                .reduce("", (earlier, later) -> later);
        return own.stream().filter(entry -> entry.repair().equals(last)).toList();
    }
}
