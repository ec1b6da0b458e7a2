package io.mvwatch.agent.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.agent.cli.Main;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** An agent in a process of its own. Closing kills it. */
final class AgentProcess implements AutoCloseable {
    private final Process process;
    private final Dashboard dashboard;

    AgentProcess(Path configuration) throws IOException {
        // A build under nohup would hand down an ignored SIGHUP.
        process = new ProcessBuilder(
                        "env",
                        "--default-signal=HUP",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Dorg.sqlite.tmpdir=" + configuration.getParent(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "agent",
                        "--config",
                        configuration.toString())
                .redirectError(configuration.resolveSibling("agent.log").toFile())
                .start();
        String line = process.inputReader(UTF_8).readLine();
        assertThat(line)
                .as(Files.readString(configuration.resolveSibling("agent.log")))
                .startsWith("The dashboard is at ");
        dashboard = new Dashboard(URI.create(line.substring(line.indexOf("http"))));
    }

    Process process() {
        return process;
    }

    void hangUp() throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("bash", "-c", "kill -HUP " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    Dashboard dashboard() {
        return dashboard;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
