package io.mvwatch.sandbox.testing;

import io.mvwatch.sandbox.ClickHouse;
import java.util.UUID;

/** A new, empty database that is the current one for all SQL sent through this object. Closing drops it. */
public final class TestDatabase extends ClickHouse implements AutoCloseable {
    private final ClickHouse server;
    private final String name;

    private TestDatabase(ClickHouse server, String name) {
        super(server, name);
        this.server = server;
        this.name = name;
    }

    /** Creates one on the server that all tests share. */
    public static TestDatabase create() {
        return create(SandboxExtension.shared());
    }

    public static TestDatabase create(ClickHouse server) {
        String name = "test_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
        server.execute("CREATE DATABASE " + name);
        return new TestDatabase(server, name);
    }

    public String name() {
        return name;
    }

    @Override
    public void close() {
        server.execute("DROP DATABASE IF EXISTS " + name);
    }
}
