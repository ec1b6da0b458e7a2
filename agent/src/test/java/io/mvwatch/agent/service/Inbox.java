package io.mvwatch.agent.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.mvwatch.alerting.store.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook receiver that keeps what it gets. */
final class Inbox implements AutoCloseable {
    final List<JsonNode> messages = new CopyOnWriteArrayList<>();

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    Inbox() throws IOException {
        server.createContext("/", exchange -> {
            messages.add(Json.read(new String(exchange.getRequestBody().readAllBytes(), UTF_8), JsonNode.class));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    /** One top-level field of each message. */
    List<String> field(String name) {
        return messages.stream().map(message -> message.get(name).asText()).toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
