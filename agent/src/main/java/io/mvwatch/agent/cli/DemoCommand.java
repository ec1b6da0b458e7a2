package io.mvwatch.agent.cli;

import io.mvwatch.agent.config.AgentConfiguration;
import io.mvwatch.agent.config.ConfigurationFile;
import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.agent.demo.Shop;
import io.mvwatch.agent.service.Agent;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.report.TextReport;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.SandboxOptions;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code mvwatch demo}. */
@Command(
        name = "demo",
        description =
                "Starts a throw-away ClickHouse with healthy and broken views, prints an audit, then runs the agent on it.")
final class DemoCommand implements Callable<Integer> {
    private static final Duration BETWEEN_SALES = Duration.ofSeconds(3);

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Option(
            names = "--once",
            description = "Stop after the audit. The exit code is 1, since the demo has failing views.")
    boolean once;

    @Option(names = "--show-repair", description = "Print the SQL that repairs each fault.")
    private boolean showRepair;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = Converters.Port.class,
            description = "The dashboard's port. The default is 9364.")
    private @Nullable Integer port;

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter err = spec.commandLine().getErr();
        err.println("Starting a throw-away ClickHouse with a small shop and five planted faults.");
        try (Sandbox sandbox = Sandbox.start(SandboxOptions.defaults().withProgress(err::println))) {
            Shop shop = Shop.open(sandbox);
            AuditReport report;
            try (Auditor auditor = Auditor.open(
                    List.of(ConnectionSettings.of(sandbox.url(), "auditor", "")), null, AuditOptions.DEFAULT)) {
                report = AuditCommand.withProgress(auditor, auditor.snapshot(), err);
            }
            spec.commandLine().getOut().print(new TextReport(Terminal.wantsColour(), showRepair).of(report));
            spec.commandLine().getOut().flush();
            if (!once) {
                watch(sandbox, shop);
            }
            return ExitCode.of(report, Status.FAILING);
        }
    }

    /** Runs the agent and keeps selling until the process is stopped. */
    private void watch(Sandbox sandbox, Shop shop) throws InterruptedException {
        PrintWriter out = spec.commandLine().getOut();
        AgentConfiguration configuration = AgentConfiguration.read(
                ConfigurationFile.read(null, Map.of()),
                new AgentConfiguration.Overrides(
                        new ServerEntry.Overrides(sandbox.url(), "auditor", ""),
                        port,
                        sandbox.directory().resolve("mvwatch-data"),
                        Duration.ofSeconds(5)));
        out.println();
        Agent agent = AgentCommand.start(configuration, out);
        try (agent) {
            out.println("Orders keep arriving. Try a repair from another terminal, and watch the dashboard:");
            out.println("    mvwatch repair --url " + sandbox.address() + " --view shop.daily_revenue_mv --apply");
            out.println("Stop with Ctrl-C.");
            out.flush();
            while (true) {
                Thread.sleep(BETWEEN_SALES.toMillis());
                shop.sell();
            }
        }
    }
}
