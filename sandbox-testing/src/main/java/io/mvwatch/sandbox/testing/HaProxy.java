package io.mvwatch.sandbox.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mvwatch.sandbox.ClickHouse;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** A real HAProxy on a loopback port. Where it is not installed the test is skipped, or with {@code CI} set, fails. */
public final class HaProxy implements AutoCloseable {
    private final Process process;
    private final int port;

    private HaProxy(Process process, int port) {
        this.process = process;
        this.port = port;
    }

    /**
     * Starts HAProxy in front of the servers.
     *
     * @param bindOptions what follows the address on the {@code bind} line, such as {@code ssl crt FILE}
     * @param rules the other lines of the {@code listen} section, such as {@code mode http}
     */
    public static HaProxy before(Path folder, String bindOptions, String rules, ClickHouse... servers) {
        try {
            int port = freePort();
            StringBuilder configuration = new StringBuilder("""
                    global
                      nbthread 1
                      maxconn 200
                    listen clickhouse
                      bind 127.0.0.1:%d %s
                      timeout connect 10s
                      timeout client 2m
                      timeout server 2m
                    %s
                    """.formatted(port, bindOptions, rules));
            for (int index = 0; index < servers.length; index++) {
                configuration.append("server s%d %s\n"
                        .formatted(index, servers[index].address().getAuthority()));
            }
            Path file = Files.writeString(folder.resolve(port + ".cfg"), configuration);
            Path log = folder.resolve(port + ".log");
            // The shell ends HAProxy when its input does, which is also when the JVM is killed.
            Process process = new ProcessBuilder(
                            "sh", "-c", "\"$0\" -db -f \"$1\" & read -r _; kill $!; wait", program(), file.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            HaProxy proxy = new HaProxy(process, port);
            proxy.awaitListening(log);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }

    private void awaitListening(Path log) throws IOException {
        for (long deadline = System.nanoTime() + 30_000_000_000L; ; ) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (IOException notYet) {
                if (System.nanoTime() > deadline || Files.readString(log).contains("[ALERT]")) {
                    close();
                    throw new IOException("HAProxy did not start: " + Files.readString(log), notYet);
                }
                LockSupport.parkNanos(10_000_000);
            }
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static String program() {
        Optional<Path> found = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
                .map(directory -> Path.of(directory, "haproxy"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent() || System.getenv("CI") != null, "haproxy is not installed");
        return found.orElseThrow(() -> new IllegalStateException("haproxy is not installed"))
                .toString();
    }
}
