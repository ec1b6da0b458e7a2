package io.mvwatch.agent.service;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A Prometheus that scrapes an agent, and an Alertmanager that sends one team's alerts to a webhook. */
final class Monitoring implements AutoCloseable {
    private final String prometheus = "127.0.0.1:" + freePort();
    private final String alertmanager = "127.0.0.1:" + freePort();
    private final List<Process> processes = new ArrayList<>();

    Monitoring(Path directory, Path rules, URI agent, String team, String webhook) throws IOException {
        Path routes = Files.writeString(directory.resolve("alertmanager.yaml"), """
                route:
                  receiver: nobody
                  group_wait: 0s
                  group_interval: 1s
                  routes: [{receiver: team, matchers: ['team = %s']}]
                receivers: [{name: nobody}, {name: team, webhook_configs: [{url: '%s'}]}]
                """.formatted(team, webhook));
        Path scrapes = Files.writeString(
                directory.resolve("prometheus.yaml"), """
                global: {scrape_interval: 1s, evaluation_interval: 1s}
                rule_files: ['%s']
                scrape_configs: [{job_name: mvwatch, static_configs: [{targets: ['%s']}]}]
                alerting: {alertmanagers: [{static_configs: [{targets: ['%s']}]}]}
                """.formatted(rules, agent.getAuthority(), alertmanager));
        List<ProcessBuilder> commands = List.of(
                Programs.command(
                        "prometheus-alertmanager",
                        "--config.file=" + routes,
                        "--storage.path=" + directory.resolve("alerts"),
                        "--web.listen-address=" + alertmanager,
                        "--cluster.listen-address="),
                Programs.command(
                        "prometheus",
                        "--config.file=" + scrapes,
                        "--storage.tsdb.path=" + directory.resolve("tsdb"),
                        "--web.listen-address=" + prometheus,
                        "--rules.alert.resend-delay=1s"));
        for (ProcessBuilder command : commands) {
            processes.add(command.redirectOutput(
                            directory.resolve(processes.size() + ".log").toFile())
                    .start());
        }
    }

    Dashboard prometheus() {
        return new Dashboard(URI.create("http://" + prometheus + "/"));
    }

    String amtool(String... arguments) throws IOException, InterruptedException {
        return Programs.run(
                "amtool",
                Stream.concat(Stream.of("--alertmanager.url=http://" + alertmanager), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
