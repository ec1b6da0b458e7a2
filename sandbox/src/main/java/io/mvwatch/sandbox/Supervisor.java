package io.mvwatch.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** The JVM's end of supervisor.js, the process that owns the server and its directory. */
final class Supervisor {
    private final Process process;
    private final Writer commands;
    private final BufferedReader answers;

    record Started(int port, Path directory) {}

    private Supervisor(Process process) {
        this.process = process;
        this.commands = process.outputWriter(UTF_8);
        this.answers = process.inputReader(UTF_8);
    }

    static Supervisor launch(Path script, SandboxOptions options) {
        ProcessBuilder builder =
                new ProcessBuilder("node", script.toString()).redirectError(ProcessBuilder.Redirect.DISCARD);
        Map<String, String> environment = builder.environment();
        environment.put("MVWATCH_SANDBOX_CONFIG", options.serverConfig());
        environment.put("MVWATCH_SANDBOX_USERS", Access.FULL.usersXml());
        environment.put("MVWATCH_SANDBOX_PASSWORD", options.password());
        environment.put("TZ", options.timeZone());
        // Each running query holds one of Node's worker threads, and there are only four by default.
        environment.put("UV_THREADPOOL_SIZE", "32");
        return new Supervisor(Installation.startNodeProgram(builder));
    }

    Started startServer() {
        String answer = ask("start");
        if (!answer.startsWith("ready ")) {
            throw new SandboxException("The sandbox's ClickHouse did not start: " + answer);
        }
        String[] words = answer.split(" ", 3);
        return new Started(Integer.parseInt(words[1]), Path.of(words[2]));
    }

    void killServer() {
        ask("kill");
    }

    void close() {
        try {
            commands.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process.onExit().join();
    }

    private synchronized String ask(String command) {
        try {
            commands.write(command + "\n");
            commands.flush();
            return Objects.requireNonNullElse(
                    answers.readLine(), "Node.js exited; the sandbox needs version 18 or later.");
        } catch (IOException e) {
            throw new SandboxException("The sandbox has already ended.", e);
        }
    }
}
