package io.mvwatch.alerting.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import org.jooq.DSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The last ids that findings and messages were given, kept beside the database. They show when it has lost writes, and
 * keep it from using an id twice, which would make a receiver drop a new message as a repeat.
 */
final class IssuedIds {
    private static final Logger LOG = LoggerFactory.getLogger(IssuedIds.class);
    private static final List<String> TABLES = List.of("findings", "outbox");

    private final Path file;
    private List<Long> written = List.of();

    IssuedIds(Path directory) {
        this.file = directory.resolve("mvwatch.ids");
    }

    static long last(DSLContext sql, String table) {
        return sql.fetchSingle("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?", table)
                .get(0, long.class);
    }

    /** Moves the database's counters past every id that was issued. Returns whether any was behind. */
    boolean catchUp(DSLContext sql) {
        boolean behind = false;
        try (RandomAccessFile ids = open()) {
            for (String table : ids.length() < (long) Long.BYTES * TABLES.size() ? List.<String>of() : TABLES) {
                long issued = ids.readLong();
                if (issued > last(sql, table)) {
                    sql.execute("DELETE FROM sqlite_sequence WHERE name = ?", table);
                    sql.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", table, issued);
                    behind = true;
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot read {}: {}", file, e.getMessage());
        }
        return behind;
    }

    void save(DSLContext sql) {
        List<Long> current = TABLES.stream().map(table -> last(sql, table)).toList();
        if (current.equals(written)) {
            return;
        }
        // Written in place, which needs no free space.
        try (RandomAccessFile ids = open()) {
            for (long id : current) {
                ids.writeLong(id);
            }
            written = current;
        } catch (IOException e) {
            LOG.debug("Cannot write {}", file, e);
        }
    }

    private RandomAccessFile open() throws IOException {
        return new RandomAccessFile(file.toFile(), "rw");
    }

    void restrict() {
        PrivateFiles.restrict(file);
    }
}
