package io.mvwatch.agent.cli;

import io.mvwatch.agent.demo.Shop;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.connection.ConnectionSettings;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.report.TextReport;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.SandboxOptions;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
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
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Option(
            names = "--once",
            description = "Stop after the audit. The exit code is 1, since the demo has failing views.")
    boolean once;

    @Option(names = "--show-repair", description = "Print the SQL that mends each fault.")
    private boolean showRepair;

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        err.println("Starting a throw-away ClickHouse with a small shop and five planted faults.");
        try (Sandbox sandbox = Sandbox.start(SandboxOptions.defaults().withProgress(err::println))) {
            Shop.open(sandbox);
            AuditReport report;
            try (Auditor auditor = Auditor.open(
                    List.of(ConnectionSettings.of(sandbox.url(), "auditor", "")), null, AuditOptions.DEFAULT)) {
                report = AuditCommand.withProgress(auditor, auditor.survey(), err);
            }
            spec.commandLine().getOut().print(new TextReport(Terminal.wantsColour(), showRepair).of(report));
            spec.commandLine().getOut().flush();
            return ExitCode.of(report, Status.FAILING);
        }
    }
}
