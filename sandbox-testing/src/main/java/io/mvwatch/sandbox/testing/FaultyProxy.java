package io.mvwatch.sandbox.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mvwatch.sandbox.ClickHouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/** Stands before a real ClickHouse on a loopback port, records queries and makes chosen ones go wrong. */
public final class FaultyProxy implements AutoCloseable {
    private final URI upstream;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Rule> rules = new ArrayList<>();
    private final List<String> queries = new ArrayList<>();

    private record Rule(Predicate<String> matches, Fault fault, boolean once) {}

    private FaultyProxy(URI upstream, HttpServer server) {
        this.upstream = upstream;
        this.server = server;
    }

    public static FaultyProxy before(ClickHouse clickHouse) {
        // Without it every response waits 40 ms for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            FaultyProxy proxy = new FaultyProxy(clickHouse.address(), server);
            server.createContext("/", proxy::handle);
            server.setExecutor(proxy.threads);
            server.start();
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JDBC URL that leads through this proxy. */
    public String url() {
        return ClickHouse.at("http://127.0.0.1:" + server.getAddress().getPort())
                .url();
    }

    /** Applies a fault to every query whose SQL matches. The earliest matching rule wins. */
    public synchronized void on(Predicate<String> sql, Fault fault) {
        rules.add(new Rule(sql, fault, false));
    }

    /** Applies a fault to the next query whose SQL matches. */
    public synchronized void once(Predicate<String> sql, Fault fault) {
        rules.add(new Rule(sql, fault, true));
    }

    /** Forgets all rules. */
    public synchronized void heal() {
        rules.clear();
    }

    /** The SQL of all requests so far, oldest first. */
    public synchronized List<String> queries() {
        return List.copyOf(queries);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        ProxiedQuery query = new ProxiedQuery(exchange, upstream);
        Optional<Fault> fault = admit(query.sql());
        try {
            if (fault.isPresent()) {
                fault.get().apply(query);
            } else {
                query.forward("");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized Optional<Fault> admit(String sql) {
        queries.add(sql);
        Optional<Rule> match =
                rules.stream().filter(rule -> rule.matches().test(sql)).findFirst();
        match.filter(Rule::once).ifPresent(rules::remove);
        return match.map(Rule::fault);
    }
}
