package io.mvwatch.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A real ClickHouse on a free loopback port. Its processes and files go with {@link #close()} or with the JVM.
 * The user {@code default} may write, {@code auditor} has readonly=2 and {@code strict} has readonly=1.
 */
public final class Sandbox extends ClickHouse implements AutoCloseable {
    private final Supervisor supervisor;
    private final Path directory;

    private Sandbox(Supervisor supervisor, Supervisor.Started started, String password) {
        super(URI.create("http://127.0.0.1:" + started.port()), "default", "default", password);
        this.supervisor = supervisor;
        this.directory = started.directory();
    }

    public static Sandbox start() {
        return start(SandboxOptions.defaults());
    }

    /** Installs ClickHouse into the user's cache if it is not there yet, and starts it. */
    public static Sandbox start(SandboxOptions options) {
        Supervisor supervisor = Supervisor.launch(Installation.ensure(options.progress()), options);
        try {
            return new Sandbox(supervisor, supervisor.startServer(), options.password());
        } catch (SandboxException e) {
            supervisor.close();
            throw e;
        }
    }

    /** Where the data lives until the sandbox closes. */
    public Path directory() {
        return directory;
    }

    /** The latest 20,000 queries since the last start, oldest first. */
    public List<ReceivedQuery> queries() {
        return new String(post("/sandbox/queries", ""), UTF_8)
                .lines()
                .map(ReceivedQuery::parse)
                .toList();
    }

    /**
     * Makes ClickHouse enforce this access on all three users, until the next call or {@link #restart()}. It reopens
     * its data to do so, which takes a tenth of a second and empties Memory tables: use a sandbox of your own. Kafka
     * tables do not survive that, and need {@link #restart(Access)}.
     */
    public void restrict(Access access) {
        post("/sandbox/users", access.usersXml());
    }

    /** Ends the server as a crash would, and keeps its data. */
    public void kill() {
        supervisor.killServer();
    }

    /** Kills the server if it runs, and starts it on the same data and port. */
    public void restart() {
        restart(Access.FULL);
    }

    /** The same, with this access for all three users. */
    public void restart(Access access) {
        supervisor.killServer();
        try {
            Files.writeString(directory.resolve("users.xml"), access.usersXml());
        } catch (IOException e) {
            throw new SandboxException("Cannot write to " + directory + ".", e);
        }
        supervisor.startServer();
    }

    @Override
    public void close() {
        supervisor.close();
    }
}
