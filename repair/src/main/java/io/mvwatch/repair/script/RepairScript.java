package io.mvwatch.repair.script;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.any;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static io.mvwatch.checks.sql.SqlTemplate.unionAll;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.RepairPlan;
import io.mvwatch.repair.plan.Step;
import io.mvwatch.repair.plan.TableRepair;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A plan as statements for the user to run in order, stopping at the first error. */
public final class RepairScript {
    /** ClickHouse refuses a longer {@code sleep}. */
    private static final Duration LONGEST_SLEEP = Duration.ofSeconds(3);

    private record Total(long total) {}

    private final Connection connection;
    private final Instant now;
    private final Duration settleTime;
    private final List<String> statements = new ArrayList<>();
    private final List<TableName> backups = new ArrayList<>();

    /** It reads the figures that its guards compare with. */
    public RepairScript(RepairPlan plan, Connection connection, Instant now, Duration settleTime) {
        this.connection = connection;
        this.now = now;
        this.settleTime = settleTime;
        statements.add(definitionGuard(plan, connection));
        for (TableRepair table : plan.tables()) {
            table.replacements()
                    .forEach(step -> statements.add(
                            asNow(Guard.AUDITED_ROWS, table.difference().fingerprint(step.selection()), connection)));
        }
        statements.add(WorkTables.CREATE_DATABASE);
        plan.tables().forEach(this::write);
    }

    public List<String> statements() {
        return List.copyOf(statements);
    }

    public List<TableName> backups() {
        return List.copyOf(backups);
    }

    /** Throws once a view or table of the plan is altered, a target gets another reader, or a source is updated. */
    public static String definitionGuard(RepairPlan plan, Connection connection) {
        List<TableName> targets =
                plan.tables().stream().map(table -> table.table().name()).toList();
        List<ViewInput> inputs = plan.tables().stream()
                .flatMap(table -> table.plan().inputs().stream())
                .toList();
        List<TableName> sources =
                inputs.stream().map(input -> input.source().name()).toList();
        List<TableName> all = Stream.of(
                        targets.stream(),
                        sources.stream(),
                        inputs.stream().flatMap(input -> input.path().stream()).map(MaterializedView::name))
                .flatMap(names -> names)
                .toList();
        Query figures = unionAll(List.of(
                select(
                        "SELECT cityHash64(create_table_query, if(_1, arraySort(dependencies_table), [])) AS mvw_figure FROM system.tables WHERE _2",
                        isAmong(targets, "name"),
                        isAmong(all, "name")),
                select(
                        "SELECT toUInt64(max(create_time)) AS mvw_figure FROM system.mutations WHERE _1 AND match(command, _2)",
                        isAmong(sources, "table"),
                        "^\\(?UPDATE (?:[^_]|_[^r])")));
        return asNow(Guard.DEFINITION, select("SELECT sum(mvw_figure) AS mvw_total FROM _1", figures), connection);
    }

    /** Whether a statement is one that removes rows. */
    static boolean isSwap(String statement) {
        return statement.startsWith("ALTER") && statement.endsWith("mutations_sync = 2");
    }

    private static Expression isAmong(List<TableName> tables, String nameColumn) {
        return all(List.of(
                expression(
                        "database IN tuple(_1)",
                        tables.stream().map(TableName::database).distinct().toList()),
                any(tables.stream()
                        .map(table -> expression(
                                "database = _1 AND _2 = _3", table.database(), name(nameColumn), table.name()))
                        .toList())));
    }

    /** A guard that throws unless a query's {@code mvw_total} is what it is now. */
    private static String asNow(Guard guard, Query total, Connection connection) {
        long value = connection
                .rows(Sql.print(select("SELECT toInt64(mvw_total) AS total FROM _1", total)), Total.class)
                .get(0)
                .total();
        return guard.statement(expression("toInt64(mvw_total) != _1", value), total);
    }

    private void write(TableRepair table) {
        WorkTables work = WorkTables.of(connection, table.table(), "");
        StepStatements steps = new StepStatements(table, work);
        List<Step> replacements = table.replacements();
        statements.add(steps.createFingerprints());
        noteAndWait(steps, replacements, 0, steps::noteRange);
        for (int number = 0; number < replacements.size(); number++) {
            Step step = replacements.get(number);
            TableName backup = work.backup(now, backups.size() + 1);
            backups.add(backup);
            statements.add(work.createBackup(backup));
            statements.add(steps.fillBackup(backup, step, TRUE));
            statements.addAll(steps.stage(backup));
            statements.add(steps.checkStaging(step, false));
            statements.add(steps.requireUnchanged(number, step));
            statements.add(work.swap(steps.replacedRows(step), backup));
        }
        noteAndWait(steps, table.additions(), replacements.size(), steps::noteKeys);
        int number = replacements.size();
        for (Step step : table.additions()) {
            statements.addAll(steps.beforeInsert());
            statements.add(steps.insert(steps.unchangedMissingRows(number++, step, TRUE), step));
            statements.addAll(steps.afterInsert());
        }
        statements.add(WorkTables.drop(steps.fingerprints()));
        if (table.hasReaders() || !replacements.isEmpty()) {
            statements.add(WorkTables.drop(work.staging()));
        }
    }

    private void noteAndWait(
            StepStatements steps, List<Step> some, int firstNumber, BiFunction<Integer, Step, String> note) {
        if (some.isEmpty()) {
            return;
        }
        for (int index = 0; index < some.size(); index++) {
            statements.add(note.apply(firstNumber + index, some.get(index)));
        }
        for (long left = settleTime.toMillis(); left > 0; left -= LONGEST_SLEEP.toMillis()) {
            statements.add(Sql.print(select("SELECT sleep(_1)", Math.min(left, LONGEST_SLEEP.toMillis()) / 1000.0)));
        }
        statements.add(Guard.LONG_INSERT.statement(expression("count() > 0"), steps.insertsOlderThan(settleTime)));
        statements.addAll(steps.syncReplicas());
    }
}
