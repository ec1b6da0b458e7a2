package io.mvwatch.agent.cli;

import io.mvwatch.agent.config.AgentConfiguration;
import io.mvwatch.agent.config.ConfigurationFile;
import io.mvwatch.agent.service.Agent;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code mvwatch agent}. */
@Command(
        name = "agent",
        description = "Audits for ever, and serves the dashboard, the API and metrics.",
        sortOptions = false)
final class AgentCommand implements Callable<Integer> {
    private static final Duration LONGEST_STOP = Duration.ofSeconds(3);

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Option(
            names = "--config",
            paramLabel = "F.yaml",
            description = "The configuration. Flags win over it, and SIGHUP reloads it.")
    private @Nullable Path configuration;

    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = Converters.Port.class,
            description = "The dashboard's port. The default is 9364.")
    private @Nullable Integer port;

    @Option(
            names = "--data-dir",
            paramLabel = "D",
            description = "Where history and reports are kept. The default is mvwatch-data.")
    private @Nullable Path dataDirectory;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            converter = Converters.Span.class,
            description = "The pause between rounds. The default is 1m.")
    private @Nullable Duration interval;

    @Option(
            names = "--check",
            description = "Validate the configuration, warn of patterns and receivers that match nothing, and exit.")
    private boolean check;

    @Override
    public Integer call() throws InterruptedException {
        if (interval != null && interval.toMillis() < 100) {
            throw new Refusal("The interval must be at least 100ms.");
        }
        AgentConfiguration.Overrides flags =
                new AgentConfiguration.Overrides(server.overrides(), port, dataDirectory, interval);
        Supplier<AgentConfiguration> reader =
                () -> AgentConfiguration.read(ConfigurationFile.read(configuration, System.getenv()), flags);
        PrintWriter out = spec.commandLine().getOut();
        if (check) {
            ConfigurationCheck.warnings(reader.get())
                    .forEach(warning -> Errors.warn(warning, spec.commandLine().getErr()));
            out.println("The configuration is valid.");
            return ExitCode.NOTHING_FAILING;
        }
        // A signal that comes during the start waits for it.
        CompletableFuture<Agent> started = new CompletableFuture<>();
        if (configuration != null) {
            HangUp.onSignal(() -> started.join().reload(reader));
        }
        Agent agent = start(reader.get(), out);
        started.complete(agent);
        try (agent) {
            new CountDownLatch(1).await();
        }
        return ExitCode.NOTHING_FAILING;
    }

    /** Starts an agent that stops with the process. */
    static Agent start(AgentConfiguration configuration, PrintWriter out) {
        Agent agent = Agent.start(configuration);
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> CompletableFuture.runAsync(agent::close)
                        .completeOnTimeout(null, LONGEST_STOP.toMillis(), TimeUnit.MILLISECONDS)
                        .join()));
        out.println("The dashboard is at " + agent.address());
        out.flush();
        return agent;
    }
}
