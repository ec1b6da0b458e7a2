package io.mvwatch.agent.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mvwatch.agent.config.AgentConfiguration;
import io.mvwatch.agent.config.ConfigurationFile;
import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.alerting.store.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A client of a running agent. */
record Dashboard(URI address) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Starts an agent with quick rounds; {@code more} is further YAML. */
    static Agent start(Path directory, String url, String more) throws IOException {
        return Agent.start(read(configure(directory, url, more)));
    }

    static AgentConfiguration read(Path file) {
        return AgentConfiguration.read(
                ConfigurationFile.read(file, Map.of()),
                new AgentConfiguration.Overrides(new ServerEntry.Overrides(null, null, null), null, null, null));
    }

    JsonNode post(String path, String body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address.resolve("api/v1/" + path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        return Json.read(
                HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body(), JsonNode.class);
    }

    static Path configure(Path directory, String url, String more) throws IOException {
        return Files.writeString(
                directory.resolve("mvwatch.yaml"),
                "servers: [{name: main, url: '%s'}]\ndata-dir: data\nweb: {port: 0}\naudit: {settle-time: 100ms}\n%s%s"
                        .formatted(url, more.contains("interval:") ? "" : "interval: 1s\n", more));
    }

    String text(String path) throws IOException, InterruptedException {
        return HTTP.send(HttpRequest.newBuilder(address.resolve(path)).build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }

    JsonNode json(String path) throws IOException, InterruptedException {
        return Json.read(text("api/v1/" + path), JsonNode.class);
    }

    JsonNode view(String name) throws IOException, InterruptedException {
        return json("views")
                .get("views")
                .valueStream()
                .filter(view -> view.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    void awaitStatus(String name, String status) throws Exception {
        Eventually.eventually(() -> assertThat(view(name).get("status").asText())
                .as("%s", view(name))
                .isEqualTo(status));
    }
}
