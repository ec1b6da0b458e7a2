package io.mvwatch.alerting.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jooq.DSLContext;

/** Brings a store up to date with the numbered scripts under {@code migrations/}. */
final class Migrations {
    private static final int LATEST = 2;

    private Migrations() {}

    static int version(DSLContext sql) {
        return sql.fetchSingle("PRAGMA user_version").get(0, int.class);
    }

    /** Returns the format that the store had, which is 0 for an empty one. */
    static int apply(DSLContext sql, Path directory) {
        int version = version(sql);
        if (version > LATEST) {
            throw new StoreException(
                    "The store in %s was written by a newer mvwatch (format %d; this one reads up to %d). Upgrade, or choose another --data-dir."
                            .formatted(directory, version, LATEST));
        }
        for (int next = version + 1; next <= LATEST; next++) {
            String script = script(next) + "PRAGMA user_version = " + next;
            sql.connection(connection -> {
                try (java.sql.Statement statement = connection.createStatement()) {
                    statement.executeUpdate(script);
                }
            });
        }
        if (version == 1) {
            FormatOneContents.upgrade(sql);
        }
        return version;
    }

    private static String script(int version) {
        try (InputStream in = requireNonNull(Migrations.class.getResourceAsStream("migrations/" + version + ".sql"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
