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
    private static final int LATEST = 1;

    private Migrations() {}

    static void apply(DSLContext sql, Path directory) {
        int version = sql.fetchSingle("PRAGMA user_version").get(0, int.class);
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
    }

    private static String script(int version) {
        try (InputStream in = requireNonNull(Migrations.class.getResourceAsStream("migrations/" + version + ".sql"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
