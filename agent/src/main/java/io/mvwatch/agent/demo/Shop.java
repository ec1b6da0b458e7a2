package io.mvwatch.agent.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.QueryRefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A small shop whose views are broken by the SQL that breaks real ones. */
public final class Shop {
    private final ClickHouse server;

    private Shop(ClickHouse server) {
        this.server = server;
    }

    /** Creates the database {@code shop} with two weeks of history. */
    public static Shop open(ClickHouse server) {
        server.execute(script("shop.sql"));
        try {
            server.execute("SYSTEM REFRESH VIEW shop.price_per_item_mv; SYSTEM WAIT VIEW shop.price_per_item_mv");
        } catch (QueryRefusedException planted) {
            // Waiting for a refresh that fails throws its error.
            return new Shop(server);
        }
        throw new IllegalStateException("The demo's broken refresh succeeded");
    }

    /** Inserts a few orders at the present time. */
    public void sell() {
        server.execute(script("sale.sql"));
    }

    private static String script(String name) {
        try (InputStream script = requireNonNull(Shop.class.getResourceAsStream(name))) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
