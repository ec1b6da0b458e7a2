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
import java.util.function.Consumer;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** One agent's database. All access takes turns on one connection, and a write is on disk when it returns. */
public final class Store implements AutoCloseable {
    private final Path directory;
    private final FileChannel lock;
    private final Connection connection;
    private final DSLContext sql;
    private boolean inTransaction;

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
    }

    public static Store open(Path directory) {
        FileChannel lock = lock(directory);
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        Store store;
        try {
            String file = directory.resolve("mvwatch.db").toUri().toString();
            store = new Store(directory, lock, config.createConnection("jdbc:sqlite:" + file));
        } catch (SQLException e) {
            release(lock);
            throw explain(directory, e);
        }
        try {
            store.write(sql -> Migrations.apply(sql, directory));
        } catch (StoreException e) {
            store.close();
            throw e;
        }
        return store;
    }

    public Path directory() {
        return directory;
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
            return result;
        } catch (RuntimeException e) {
            rollBack(e);
            throw e instanceof DataAccessException ? explain(directory, e) : e;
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

    private void rollBack(RuntimeException cause) {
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
            Files.createDirectories(directory);
            channel = FileChannel.open(
                    directory.resolve("mvwatch.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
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
                    directory.resolve("mvwatch.db") + " is damaged. Restore it, or move it away to start afresh.",
                    error);
        }
        return new StoreException("The store in " + directory + " failed: " + cause.getMessage(), error);
    }
}
