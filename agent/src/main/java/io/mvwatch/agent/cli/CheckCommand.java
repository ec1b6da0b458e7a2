package io.mvwatch.agent.cli;

import io.mvwatch.alerting.store.Json;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.report.JunitReport;
import io.mvwatch.migrations.check.CheckOptions;
import io.mvwatch.migrations.check.MigrationCheck;
import io.mvwatch.migrations.files.MigrationReader;
import io.mvwatch.migrations.files.Migrations;
import io.mvwatch.migrations.files.ServerSchema;
import io.mvwatch.migrations.report.CheckDocument;
import io.mvwatch.migrations.report.CheckReport;
import io.mvwatch.migrations.report.CheckText;
import io.mvwatch.migrations.report.SarifLog;
import io.mvwatch.migrations.rows.SuppliedRows;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code mvwatch check}. */
@Command(
        name = "check",
        sortOptions = false,
        description = "Runs migrations on the reference engine, and reports what the new ones would do to the views.")
final class CheckCommand implements Callable<Integer> {
    enum Format implements Labelled {
        TEXT,
        JSON,
        MARKDOWN,
        JUNIT,
        SARIF
    }

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Folders and files of migrations.")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "FILE",
            description = "The first new migration; if repeated, the earliest counts. Without it, all are new.")
    private List<String> from = new ArrayList<>();

    @Option(names = "--var", paramLabel = "NAME=VALUE", description = "The value of a placeholder. May be repeated.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = "--database",
            paramLabel = "D",
            description = "The database of the tables that name none. The default is default.")
    private String database = "default";

    @Option(
            names = "--insert",
            paramLabel = "TABLE=FILE",
            description =
                    "One insert of your own rows, from a CSV, TSV or JSON Lines file, in place of made-up ones. May be repeated.")
    private List<String> inserts = new ArrayList<>();

    @Option(names = "--inserts-paused", description = "Nothing is inserted while the migrations run.")
    private boolean insertsPaused;

    @Option(
            names = "--fail-on",
            paramLabel = "failing|at-risk|unverified",
            converter = Converters.FailOn.class,
            description = "Exit with 1 if an affected view has this status or a worse one. The default is at-risk.")
    private Status failOn = Status.AT_RISK;

    @Option(names = "--format", paramLabel = "text|json|markdown|junit|sarif", description = "The default is text.")
    private Format format = Format.TEXT;

    @Mixin
    private final ServerOptions server = new ServerOptions();

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        Map<String, String> values = new HashMap<>();
        variables.stream()
                .map(typed -> pair(typed, "--var takes NAME=VALUE, as in --var cluster=main."))
                .forEach(pair -> values.put(pair.getKey(), pair.getValue()));
        List<SuppliedRows> rows = inserts.stream()
                .map(typed -> pair(typed, "--insert takes TABLE=FILE, as in --insert shop.orders=orders.csv."))
                .map(pair -> new SuppliedRows(
                        pair.getKey(),
                        pair.getValue(),
                        InputFiles.bytes(pair.getValue(), InputFiles.MOST_BYTES_OF_ROWS)))
                .toList();
        Migrations migrations = new MigrationReader(
                        file -> InputFiles.script(file.toString()),
                        values,
                        database,
                        warning -> Errors.warn(warning, err))
                .read(paths, from, server.url == null);
        Clock clock = Clock.systemUTC();
        if (server.url != null) {
            ServerSchema schema = ServerSchema.read(server.settings());
            migrations = migrations.after(schema.steps());
            clock = Clock.system(schema.zone());
        }
        CheckReport report = MigrationCheck.run(migrations, new CheckOptions(rows, insertsPaused, clock));
        spec.commandLine().getOut().print(render(report));
        return ExitCode.of(report.asAudit(), failOn);
    }

    private String render(CheckReport report) {
        return switch (format) {
            case TEXT -> CheckText.forTerminal(report, Terminal.wantsColour());
            case JSON -> Json.write(CheckDocument.of(report)) + "\n";
            case MARKDOWN -> CheckText.asMarkdown(report);
            case JUNIT -> JunitReport.of(report.asAudit(), failOn, false);
            case SARIF ->
                Json.write(SarifLog.of(report, Version.number(), Path.of("").toAbsolutePath())) + "\n";
        };
    }

    private static Map.Entry<String, String> pair(String typed, String usage) {
        String[] parts = typed.split("=", 2);
        if (parts.length < 2 || parts[0].isBlank()) {
            throw new Refusal(usage);
        }
        return Map.entry(parts[0].strip(), parts[1]);
    }
}
