package io.mvwatch.agent.cli;

import io.mvwatch.agent.config.AgentConfiguration;
import io.mvwatch.agent.config.AuditConfiguration;
import io.mvwatch.agent.config.ConfigurationFile;
import io.mvwatch.agent.config.KnownViews;
import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.check.kafka.KafkaOptions;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.AuditReport;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.report.AuditDocument;
import io.mvwatch.checks.report.JunitReport;
import io.mvwatch.checks.report.MarkdownReport;
import io.mvwatch.checks.report.TextReport;
import io.mvwatch.repair.script.RepairAdvisor;
import io.mvwatch.repair.script.SqlReport;
import io.mvwatch.web.render.HtmlReport;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code mvwatch audit}. */
@Command(name = "audit", description = "Audits the materialized views of a server once.", sortOptions = false)
final class AuditCommand implements Callable<Integer> {
    enum Format implements Labelled {
        TEXT,
        JSON,
        MARKDOWN,
        HTML,
        JUNIT,
        SQL
    }

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Option(names = "--database", paramLabel = "D", description = "Audit the views of this database. May be repeated.")
    private List<String> databases = new ArrayList<>();

    @Option(names = "--view", paramLabel = "D.V", description = "Audit this view. May be repeated.")
    private List<String> views = new ArrayList<>();

    @Option(names = "--full", description = "Compare all history key by key, and not only its totals and a sample.")
    private boolean full;

    @Option(
            names = "--method",
            paramLabel = "auto|replay|server",
            description =
                    "Where expected rows are computed. auto replays a sample, and uses the server for --full and for what the reference engine lacks; replay never falls back.")
    private @Nullable MethodChoice method;

    @Option(
            names = "--budget",
            paramLabel = "ROWS",
            converter = Converters.Rows.class,
            description = "Source rows to compare for each target. The default is 1,000,000.")
    private @Nullable Long budget;

    @Option(
            names = "--totals-time",
            paramLabel = "TIME",
            converter = Converters.Span.class,
            description = "How long the totals of one target's history may take. The default is 2m.")
    private @Nullable Duration totalsTime;

    @Option(names = "--verbose", description = "Also list the notes, and each column and time range that was left out.")
    private boolean verbose;

    @Option(
            names = "--kafka-stall-after",
            paramLabel = "TIME",
            converter = Converters.Span.class,
            description = "How long a Kafka consumer's fault must last to count as a stall. The default is 5m.")
    private @Nullable Duration kafkaStallAfter;

    @Option(
            names = "--fail-on",
            paramLabel = "failing|at-risk|unverified",
            converter = Converters.FailOn.class,
            description = "Exit with 1 if a view has this status or a worse one. The default is failing.")
    private Status failOn = Status.FAILING;

    @Option(
            names = "--format",
            paramLabel = "text|json|markdown|html|junit|sql",
            description = "The default is text. sql prints the repairs as a script.")
    private Format format = Format.TEXT;

    @Option(
            names = "--show-repair",
            description =
                    "Print the SQL that repairs each fault, and a query that shows it. An audit never runs a repair.")
    private boolean showRepair;

    @Option(
            names = "--trust-source",
            description = "Also offer repairs that remove or overwrite rows which the source does not give.")
    private boolean trustSource;

    @Option(names = "--explain", description = "Print the plan and its queries, and read no table data.")
    private boolean explain;

    @Option(names = "--config", paramLabel = "F.yaml", description = "The agent's configuration. Flags win over it.")
    private @Nullable Path configurationFile;

    @Option(
            names = "--server",
            paramLabel = "NAME",
            description = "Which server of the configuration, if it has several.")
    private @Nullable String serverName;

    @Option(
            names = "--data-dir",
            paramLabel = "D",
            description = "The agent's data directory, for the differences that were accepted on its dashboard.")
    private @Nullable Path dataDirectory;

    @Override
    public Integer call() {
        ViewFilter filter = new ViewFilter(databases, views);
        ConfigurationFile file = ConfigurationFile.read(configurationFile, System.getenv());
        AuditConfiguration configuration = AuditConfiguration.read(file, server.overrides());
        if (dataDirectory != null && !Files.isDirectory(dataDirectory)) {
            throw new Refusal(dataDirectory + " is not a directory.");
        }
        ServerEntry entry = configuration.server(serverName);
        AuditOptions options = withFlags(configuration.optionsFor(entry), filter);
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        try (Auditor auditor = Auditor.open(entry.nodes(), entry.cluster(), options)) {
            ClusterSnapshot snapshot = auditor.snapshot();
            filter.requireKnown(auditor, snapshot);
            requireViews(configuration, entry, snapshot, err);
            if (explain) {
                out.print(auditor.explain(snapshot));
                return ExitCode.NOTHING_FAILING;
            }
            AuditReport report = KnownDifferences.read(
                            entry.name(),
                            configuration.views(),
                            AgentConfiguration.dataDirectory(file, dataDirectory),
                            err)
                    .applyTo(withProgress(auditor, snapshot, err));
            out.print(render(report));
            return ExitCode.of(report, failOn);
        }
    }

    static AuditReport withProgress(Auditor auditor, ClusterSnapshot snapshot, PrintWriter err) {
        try (ProgressBar progress = new ProgressBar(err, Terminal.isPresent())) {
            RepairAdvisor repairs = new RepairAdvisor();
            return snapshot.report(auditor.checkAll(snapshot, verdict -> repairs.advise(snapshot, verdict), progress));
        }
    }

    /** An audit of nothing would pass as one without faults. */
    private void requireViews(
            AuditConfiguration configuration, ServerEntry entry, ClusterSnapshot snapshot, PrintWriter err) {
        List<String> known = KnownViews.namesIn(snapshot);
        // A pattern may be meant for another server of the configuration.
        List<String> unmatched = configuration.views().unmatched(Map.of(entry.name(), known));
        boolean nothing = snapshot.report(List.of()).views().isEmpty();
        if (!known.isEmpty() && (nothing || configuration.servers().size() == 1)) {
            unmatched.forEach(warning -> Errors.warn(warning, err));
        }
        if (nothing) {
            String choice = databases.isEmpty() ? "include and exclude leave none" : "--database leaves none";
            throw new Refusal("Nothing was audited: "
                    + (known.isEmpty()
                            ? "no materialized view was found on " + entry.name()
                                    + ". ClickHouse hides those for which the user lacks the SHOW TABLES grant."
                            : choice + " of the " + Figures.count(known.size(), "view") + " on " + entry.name() + "."));
        }
    }

    private AuditOptions withFlags(AuditOptions configured, ViewFilter filter) {
        KafkaOptions kafka = configured.systemChecks().kafka();
        return (trustSource ? configured.trustingSources() : configured)
                .withWanted(databases.isEmpty() && views.isEmpty() ? configured.wanted() : filter)
                .withDepth(
                        full,
                        Objects.requireNonNullElse(method, configured.method()),
                        Objects.requireNonNullElse(budget, configured.budget()))
                .withHistory(new AuditOptions.History(
                        Objects.requireNonNullElse(
                                totalsTime, configured.history().totalsTime()),
                        configured.history().dailyShare()))
                .withSystemChecks(configured
                        .systemChecks()
                        .withKafka(
                                kafka.withStallAfter(Objects.requireNonNullElse(kafkaStallAfter, kafka.stallAfter()))));
    }

    private String render(AuditReport report) {
        return switch (format) {
            case TEXT ->
                new TextReport(Terminal.wantsColour(), showRepair)
                        .of(report, verbose || report.views().size() == 1);
            case JSON -> Json.write(AuditDocument.of(report)) + "\n";
            case MARKDOWN -> MarkdownReport.of(report, showRepair);
            case HTML -> HtmlReport.render(report);
            case JUNIT -> JunitReport.of(report, failOn, showRepair);
            case SQL -> SqlReport.of(report);
        };
    }
}
