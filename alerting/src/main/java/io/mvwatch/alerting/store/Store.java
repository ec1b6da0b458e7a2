package io.mvwatch.alerting.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** One agent's database. All access takes turns on one connection, and a write is on disk when it returns. */
public final class Store implements AutoCloseable {
    static final String FILE = "mvwatch.db";
    private static final String LOCK = "mvwatch.lock";

    private final Path directory;
    private final FileChannel lock;
    private final Connection connection;
    private final DSLContext sql;
    private final IssuedIds issued;
    private boolean inTransaction;
    private @Nullable String failure;
    private @Nullable String loss;

    static {
        System.setProperty("org.jooq.no-logo", "true");
        System.setProperty("org.jooq.no-tips", "true");
        System.setProperty("org.jooq.log.org.jooq.impl.DefaultExecuteContext.logVersionSupport", "ERROR");
    }

    private Store(Path directory, FileChannel lock, Connection connection) {
        this.directory = directory;
        this.lock = lock;
        this.connection = connection;
        this.sql = DSL.using(connection, SQLDialect.SQLITE);
        this.issued = new IssuedIds(directory);
    }

    public static Store open(Path directory) {
        boolean usedBefore = Files.exists(directory.resolve(LOCK));
        FileChannel lock = lock(directory);
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        Store store;
        try {
            store = new Store(directory, lock, config.createConnection(url(directory)));
        } catch (SQLException e) {
            release(lock);
            throw explain(directory, e);
        }
        try {
            store.migrate(usedBefore);
        } catch (StoreException e) {
            store.close();
            throw e;
        }
        return store;
    }

    /** Reads a store that an agent may be using. Gives nothing if there is none of this format or a later one. */
    public static <T> Optional<T> peek(Path directory, int format, Function<DSLContext, T> work) {
        if (Files.notExists(directory.resolve(FILE))) {
            return Optional.empty();
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        try (Connection connection = config.createConnection(url(directory))) {
            DSLContext sql = DSL.using(connection, SQLDialect.SQLITE);
            return Migrations.version(sql) < format ? Optional.empty() : Optional.of(work.apply(sql));
        } catch (SQLException | DataAccessException e) {
            throw explain(directory, e);
        }
    }

    public Path directory() {
        return directory;
    }

    /** Present if the store was found emptied, or older than the agent left it. */
    public synchronized @Nullable String loss() {
        return loss;
    }

    /** Why a write has failed since this was last asked, if one has. */
    public synchronized @Nullable String takeFailure() {
        String last = failure;
        failure = null;
        return last;
    }

    public int lastFindingId() {
        return read(database -> (int) IssuedIds.last(database, "findings"));
    }

    public synchronized <T> T read(Function<DSLContext, T> work) {
        try {
            return work.apply(sql);
        } catch (DataAccessException e) {
            throw explain(directory, e);
        }
    }

    /** Runs the work in a transaction; writes nested in it commit with it or not at all. */
    public void write(Consumer<DSLContext> work) {
        writeReturning(transaction -> {
            work.accept(transaction);
            return true;
        });
    }

    public synchronized <T> T writeReturning(Function<DSLContext, T> work) {
        if (inTransaction) {
            return work.apply(sql);
        }
        inTransaction = true;
        try {
            sql.execute("BEGIN IMMEDIATE");
            T result = work.apply(sql);
            sql.execute("COMMIT");
            issued.save(sql);
            return result;
        } catch (DataAccessException e) {
            rollBack(e);
            StoreException explained = explain(directory, e);
            failure = explained.getMessage();
            throw explained;
        } catch (RuntimeException | Error e) {
            rollBack(e);
            throw e;
        } finally {
            inTransaction = false;
        }
    }

    @Override
    public synchronized void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw explain(directory, e);
        } finally {
            release(lock);
        }
    }

    private synchronized void migrate(boolean usedBefore) {
        int format = writeReturning(transaction -> {
            int found = Migrations.apply(transaction, directory);
            if (issued.catchUp(transaction) || (found == 0 && usedBefore)) {
                loss = directory.resolve(FILE) + " was emptied, or replaced by an older copy, while the agent was down."
                        + " Findings, silences and acceptances may be missing, and open findings may be announced again.";
            }
            return found;
        });
        issued.restrict();
        if (format == 1) {
            // What the migration has masked must also leave the file.
            read(database -> database.execute("VACUUM"));
            read(database -> database.fetch("PRAGMA wal_checkpoint(TRUNCATE)"));
        }
    }

    private static String url(Path directory) {
        return "jdbc:sqlite:" + directory.resolve(FILE).toUri();
    }

    private void rollBack(Throwable cause) {
        try {
            sql.execute("ROLLBACK");
        } catch (DataAccessException e) {
            // After some errors, a full disk among them, SQLite has rolled back by itself.
            cause.addSuppressed(e);
        }
    }

    private static FileChannel lock(Path directory) {
        FileChannel channel = null;
        try {
            PrivateFiles.prepare(directory);
            channel = FileChannel.open(directory.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            PrivateFiles.restrict(directory.resolve(LOCK));
            if (channel.tryLock() != null) {
                return channel;
            }
        } catch (OverlappingFileLockException e) {
            // Closing this channel would also release the lock that this process holds.
            throw inUse(directory);
        } catch (IOException e) {
            throw new StoreException("Cannot use " + directory + " as the data directory: " + e, e);
        }
        release(channel);
        throw inUse(directory);
    }

    private static StoreException inUse(Path directory) {
        return new StoreException("Another agent is using " + directory + ". Stop it, or choose another --data-dir.");
    }

    private static void release(FileChannel lock) {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static StoreException explain(Path directory, Exception error) {
        Throwable cause = error.getCause() instanceof SQLException inner ? inner : error;
        SQLiteErrorCode code = cause instanceof SQLiteException sqlite ? sqlite.getResultCode() : null;
        if (code == SQLiteErrorCode.SQLITE_FULL) {
            return new StoreException(
                    "The disk that holds " + directory + " is full. History is not saved until space is freed.", error);
        }
        if (code == SQLiteErrorCode.SQLITE_NOTADB || code == SQLiteErrorCode.SQLITE_CORRUPT) {
            return new StoreException(
                    directory.resolve(FILE) + " is damaged. Restore it, or move it away to start afresh.", error);
        }
        return new StoreException("The store in " + directory + " failed: " + cause.getMessage(), error);
    }
}
