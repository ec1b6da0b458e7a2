package io.mvwatch.agent.cli;

import io.mvwatch.agent.config.AuditConfiguration;
import io.mvwatch.agent.config.ConfigurationFile;
import io.mvwatch.agent.config.KnownViews;
import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.report.TextTables;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.CannotRepair;
import io.mvwatch.repair.plan.RepairPlanner;
import io.mvwatch.repair.run.RepairRequest;
import io.mvwatch.repair.run.RepairStopped;
import io.mvwatch.repair.run.Repairer;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code mvwatch repair}. */
@Command(
        name = "repair",
        description =
                "Audits one view in full and prints how to repair its target and those below. With --apply it does so.",
        sortOptions = false)
final class RepairCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Option(names = "--view", paramLabel = "D.V", required = true, description = "The view to repair.")
    private String view = "";

    @Option(
            names = "--from",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "With --to, repair only this range.")
    private @Nullable Instant from;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "The end of the range, which is not part of it.")
    private @Nullable Instant to;

    @Option(
            names = "--trust-source",
            description = "Also remove or overwrite rows that the source does not give. They are backed up first.")
    private boolean trustSource;

    @Option(names = "--apply", description = "Write. Running it again finishes a repair that was interrupted.")
    private boolean apply;

    @Option(names = "--undo", description = "Put back what the view's last repair removed or overwrote.")
    private boolean undo;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            converter = Converters.Span.class,
            description = "How long a step waits for keys that are being written. The default is 1m.")
    private Duration patience = RepairRequest.PATIENCE;

    @Option(
            names = "--step-rows",
            paramLabel = "ROWS",
            converter = Converters.Rows.class,
            description = "Source rows that one step reads. The default is 10,000,000.")
    private long stepRows = RepairPlanner.STEP_ROWS;

    @Option(names = "--config", paramLabel = "F.yaml", description = "The agent's configuration. Flags win over it.")
    private @Nullable Path configurationFile;

    @Option(
            names = "--server",
            paramLabel = "NAME",
            description = "Which server of the configuration, if it has several.")
    private @Nullable String serverName;

    @Override
    public Integer call() {
        TimeRange range = range();
        ViewFilter filter = new ViewFilter(List.of(), List.of(view));
        AuditConfiguration configuration =
                AuditConfiguration.read(ConfigurationFile.read(configurationFile, System.getenv()), server.overrides());
        ServerEntry entry = configuration.server(serverName);
        AuditOptions configured = configuration.optionsFor(entry);
        AuditOptions options = (trustSource ? configured.trustingSources() : configured)
                .withWanted(filter)
                .withDepth(true, MethodChoice.SERVER, configured.budget());
        try (Auditor auditor = Auditor.open(entry.nodes(), entry.cluster(), options)) {
            ClusterSnapshot snapshot = auditor.snapshot();
            filter.requireKnown(auditor, snapshot);
            TableName name =
                    KnownViews.of(snapshot).stream().filter(filter).findFirst().orElseThrow();
            Repairer repairer = new Repairer(
                    auditor,
                    entry.nodes(),
                    new RepairRequest(name, range, patience, stepRows, RepairRequest.LOCK_TIMEOUT),
                    lines(spec.commandLine().getOut()),
                    lines(spec.commandLine().getErr()));
            return run(repairer, snapshot) ? ExitCode.NOTHING_FAILING : ExitCode.FAILING;
        }
    }

    private boolean run(Repairer repairer, ClusterSnapshot snapshot) {
        try {
            return undo ? repairer.undo(snapshot) : apply ? repairer.apply(snapshot) : repairer.preview(snapshot);
        } catch (RepairStopped stopped) {
            throw new Refusal(String.valueOf(stopped.getMessage()));
        } catch (CannotRepair obstacle) {
            throw new Refusal("The repair stopped, since " + obstacle.reason() + ".");
        } catch (QueryFailure failure) {
            if (!apply && !undo) {
                throw failure;
            }
            throw new Refusal("The repair stopped: "
                    + failure.getMessage().replaceFirst("^mvwatch: ", "").replace("the audit's user", "this user")
                    + ". Running it again is safe, and goes on from here.");
        }
    }

    private @Nullable TimeRange range() {
        if (undo && (apply || trustSource || from != null || to != null)) {
            throw new Refusal(
                    "--undo takes back the whole of the last repair: give it without --apply, --trust-source, --from and --to.");
        }
        if (from == null && to == null) {
            return null;
        }
        if (from == null || to == null || !from.isBefore(to)) {
            throw new Refusal("Give both --from and --to, with --from the earlier.");
        }
        return new TimeRange(from, to);
    }

    private static Consumer<String> lines(PrintWriter writer) {
        return line -> {
            writer.println(TextTables.printable(line));
            writer.flush();
        };
    }
}
