package io.mvwatch.agent.cli;

import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.check.definition.DefinitionCheck;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.offline.EngineCatalog;
import io.mvwatch.checks.offline.ExpectedTable;
import io.mvwatch.checks.report.TextReport;
import io.mvwatch.checks.report.TextTables;
import io.mvwatch.engine.Engine;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.format.DataFile;
import io.mvwatch.engine.format.OutputFormat;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.statement.TableSummary;
import io.mvwatch.engine.storage.TableColumn;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code replay-compare --schema}: a schema and files of rows on the reference engine, with no server. */
final class OfflineReplay {

    /** One {@code TABLE=FILE}. */
    private record Pairing(TableName table, String file) {}

    private final Engine engine = new Engine();
    private final int limit;
    private final PrintWriter out;
    private boolean failed;

    OfflineReplay(int limit, PrintWriter out) {
        this.limit = limit;
        this.out = out;
    }

    int run(List<String> schemas, List<String> inserts, List<String> actuals) {
        schemas.forEach(file -> about(file, () -> engine.execute(InputFiles.script(file))));
        EngineCatalog catalog = new EngineCatalog(engine);
        Lineage lineage = catalog.lineage();
        if (lineage.schema().views().isEmpty()) {
            throw new Refusal(
                    String.join(", ", schemas) + " creates no materialized view, so there is nothing to replay.");
        }
        List<Pairing> compared =
                actuals.stream().map(argument -> pairing("--actual", argument)).toList();
        inserts.stream().map(argument -> pairing("--insert", argument)).toList().forEach(this::insert);
        Set<TableName> refreshed = new HashSet<>();
        lineage.schema().views().forEach(view -> refresh(view, lineage, refreshed));
        for (Pairing actual : compared) {
            failed |= compare(actual, lineage);
        }
        if (compared.isEmpty()) {
            lineage.schema().views().stream()
                    .map(view -> view.hasInnerTable() ? view.name() : view.target())
                    .distinct()
                    .filter(this::keepsRows)
                    .forEach(target -> printExpected(target, lineage));
        }
        return printFlaws(lineage, catalog) || failed ? ExitCode.FAILING : ExitCode.NOTHING_FAILING;
    }

    private void insert(Pairing insert) {
        List<TableColumn> columns = engine.table(insert.table()).columns().stream()
                .filter(TableColumn::isInsertable)
                .toList();
        about(insert.file(), () -> {
            PartialBlock rows = read(insert.file(), columns);
            if (rows.block().rows() == 0) {
                out.println(insert.file() + " has no rows to insert.");
            }
            attempt("The insert of " + insert.file(), () -> engine.insert(insert.table(), rows));
        });
    }

    /** Runs each refreshable view once, after those whose targets it reads. */
    private void refresh(MaterializedView view, Lineage lineage, Set<TableName> done) {
        if (view.query() != null && done.add(view.name())) {
            lineage.reads(view.query(), view.name().database()).stream()
                    .flatMap(table -> lineage.writers(table).stream())
                    .forEach(above -> refresh(above, lineage, done));
            if (view.refreshable()) {
                attempt(
                        view.name().toString(),
                        () -> Stream.of(Statement.SystemAction.REFRESH_VIEW, Statement.SystemAction.WAIT_VIEW)
                                .forEach(action -> engine.execute(new Statement.SystemCommand(action, view.name()))));
            }
        }
    }

    private void printExpected(TableName target, Lineage lineage) {
        Block rows = new ExpectedTable(engine, lineage, target).rows();
        out.println(target + " should hold " + Figures.count(rows.rows(), "row")
                + (rows.rows() > limit ? "; raise --limit to see them all." : "."));
        if (rows.rows() > 0) {
            OutputFormat.PRETTY.write(
                    rows.fields(),
                    BlockStream.of(List.of(rows.slice(0, Math.min(limit, rows.rows())))),
                    engine.zone(),
                    out::print);
        }
        out.println();
    }

    private boolean compare(Pairing actual, Lineage lineage) {
        if (!keepsRows(actual.table())) {
            throw new Refusal(actual.table() + " keeps no rows of its own: give --actual the table that does.");
        }
        ExpectedTable expected = new ExpectedTable(engine, lineage, actual.table());
        ExpectedTable.Outcome outcome;
        try {
            outcome = expected.compare(read(actual.file(), expected.columns()), limit);
        } catch (CannotCompare obstacle) {
            throw new Refusal(actual.file() + " cannot be compared with " + actual.table() + ", since "
                    + obstacle.reason() + ".");
        } catch (EngineException error) {
            throw error.in(actual.file());
        }
        out.println(actual.table() + (outcome.differing() == 0 ? " agrees with " : " differs from ") + actual.file()
                + ": " + Figures.count(outcome.keys(), "key") + " expected, "
                + Figures.count(outcome.differing(), "difference") + "."
                + (outcome.differing() > limit ? " Raise --limit to list them all." : ""));
        if (outcome.differing() > 0) {
            TextTables.lines(outcome.differences()).forEach(line -> out.println("  " + line));
        }
        outcome.leftOut()
                .forEach(omission ->
                        out.println("  The column " + omission.what() + " was not compared: " + omission.why() + "."));
        out.println();
        return outcome.differing() > 0;
    }

    /** Whether any of them is critical. */
    private boolean printFlaws(Lineage lineage, Describer describer) {
        DefinitionCheck checks = new DefinitionCheck(lineage, describer);
        TextReport report = new TextReport(Terminal.wantsColour(), false);
        List<Severity> severities = new ArrayList<>();
        for (MaterializedView view : lineage.schema().views()) {
            List<Finding> findings =
                    checks.issues(view).stream().map(DefinitionIssue::finding).toList();
            if (!findings.isEmpty()) {
                out.println(view.name());
                findings.forEach(finding -> report.finding(finding).forEach(out::println));
                findings.forEach(finding -> severities.add(finding.severity()));
                out.println();
            }
        }
        int critical = Collections.frequency(severities, Severity.CRITICAL);
        out.println("Checked the definition of "
                + Figures.count(lineage.schema().views().size(), "view") + ": "
                + Figures.count(critical, "critical flaw") + ", "
                + Figures.count(Collections.frequency(severities, Severity.WARNING), "warning") + ".");
        return critical > 0;
    }

    private boolean keepsRows(TableName name) {
        return engine.tables().stream()
                .anyMatch(table -> table.name().equals(name)
                        && table.storage() != null
                        && table.storage().engine().keepsRows());
    }

    private PartialBlock read(String file, List<TableColumn> columns) {
        return new DataFile(file, InputFiles.bytes(file, InputFiles.MOST_BYTES_OF_ROWS), columns).read(engine.zone());
    }

    private Pairing pairing(String option, String argument) {
        String[] parts = argument.split("=", 2);
        if (parts.length < 2 || parts[0].isBlank() || parts[1].isEmpty()) {
            throw new Refusal(option + " takes TABLE=FILE, as in " + option + " shop.orders=orders.csv.");
        }
        String typed = parts[0].strip();
        List<TableName> names = engine.tables().stream().map(TableSummary::name).toList();
        List<TableName> meant = names.stream()
                .filter(name ->
                        List.of(name.toString(), name.sql(), name.name()).contains(typed))
                .toList();
        if (meant.size() != 1) {
            throw new Refusal((meant.isEmpty() ? "The schema has no table " : "The schema has several tables ") + typed
                    + ": give " + option + " one of "
                    + (meant.isEmpty() ? names : meant)
                            .stream().limit(20).map(TableName::toString).collect(Collectors.joining(", "))
                    + ".");
        }
        return new Pairing(meant.get(0), parts[1]);
    }

    /** What ClickHouse would refuse too is a result, and the definition checks may explain it. */
    private void attempt(String what, Runnable step) {
        try {
            step.run();
        } catch (ExecutionException refused) {
            failed = true;
            out.println(what + " fails. " + refused.getMessage() + ".");
            out.println();
        }
    }

    private static void about(String subject, Runnable step) {
        try {
            step.run();
        } catch (EngineException error) {
            throw error.in(subject);
        }
    }
}
