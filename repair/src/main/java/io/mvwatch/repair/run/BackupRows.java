package io.mvwatch.repair.run;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.audit.ViewOptions;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.rows.Difference;
import io.mvwatch.repair.rows.Source;
import io.mvwatch.repair.script.WorkTables;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Puts the rows of a backup table into their target: to finish an interrupted swap, or to undo one. */
final class BackupRows {
    private final Session session;
    private final TableInfo table;
    private final TableName target;
    private final WorkTables work;
    private final TableName scratch;
    private final AuditPlan copy;

    BackupRows(Session session, TableInfo table) {
        this.session = session;
        this.table = table;
        target = table.name();
        work = session.work(table);
        scratch = work.temporary("scratch");
        copy = Planner.planCopy(
                target,
                table,
                table.columns().stream()
                        .filter(ColumnInfo::isStored)
                        .map(ColumnInfo::name)
                        .toList());
    }

    /** Whether the figures of a {@link ComparisonQuery} show no key with too little, too much or other values. */
    static boolean agree(Session session, Query counts) {
        return session.count(session.reads(), select("SELECT kind FROM _1 WHERE kind BETWEEN 1 AND 3", counts)) == 0;
    }

    /** Adds what the target lacks of the rows that a step was to attach. */
    void addWhatIsMissing(Journal.Entry step) {
        fill(scratch, rows(target, Sql.expression(step.condition())));
        fill(work.staging(), lacking(work.rowsOf(step.backupTable(), WorkTables.Side.ADDED), Source.COMPLETE));
        session.run(target, work.attachStaging());
    }

    /** Takes a step back, as a further step. It gives the reason if it cannot. */
    Optional<String> undo(Journal.Entry step, Duration patience) {
        Deadline deadline = Deadline.after(patience);
        do {
            Journal.Entry own = new Journal.Entry(
                    step.repair(),
                    step.view(),
                    step.targetDatabase(),
                    step.targetName(),
                    session.newBackup(work).name(),
                    step.bounds(),
                    step.condition(),
                    step.backup(),
                    Journal.State.STAGING);
            session.journal().write(own);
            session.run(target, work.createBackup(own.backupTable()));
            if (stageSurplus(step, own)) {
                session.swap(own, work, FALSE);
                return Optional.empty();
            }
            Expression condition = Sql.expression(step.condition());
            if (!stageWithArrivals(step, own, condition)) {
                session.abandon(own);
                return Optional.of(
                        "its rows have changed since, and what arrived cannot be told from what the repair wrote");
            }
            Expression parts = QuietMoment.inPresentParts(session.reads(), table);
            if (equalsScratch(rows(target, condition))) {
                session.swap(own, work, all(List.of(condition, parts)));
                return Optional.empty();
            }
            session.abandon(own);
        } while (!deadline.hasPassed());
        return Optional.of("its rows are still being written");
    }

    /** Where the step has only taken rows away, adding those again undoes it, whatever has arrived since. */
    private boolean stageSurplus(Journal.Entry step, Journal.Entry own) {
        boolean blind = new Difference(copy)
                .keptColumns().stream()
                        .map(name -> table.column(name).orElseThrow())
                        .anyMatch(column -> !table.kind().combines() || table.combines(column));
        if (blind || table.kind() == TableKind.REPLACING || table.kind() == TableKind.COLLAPSING) {
            return false;
        }
        Select removed = work.rowsOf(step.backupTable(), WorkTables.Side.REMOVED);
        if (!stageRemainder(removed, step)) {
            return false;
        }
        session.run(target, work.fillBackup(own.backupTable(), Map.of(WorkTables.Side.ADDED, removed), TRUE));
        return true;
    }

    /** Stages the rows that the step removed, and those that the range has got since. */
    private boolean stageWithArrivals(Journal.Entry step, Journal.Entry own, Expression condition) {
        TableName backup = own.backupTable();
        session.run(target, work.fillBackup(backup, Map.of(WorkTables.Side.REMOVED, rows(target, condition)), TRUE));
        if (!stageRemainder(work.rowsOf(backup, WorkTables.Side.REMOVED), step)) {
            return false;
        }
        TableName arrivals = work.temporary("arrivals");
        fill(arrivals, rows(work.staging(), TRUE));
        fill(work.staging(), work.rowsOf(step.backupTable(), WorkTables.Side.REMOVED));
        session.run(
                target,
                work.insertRows(work.staging(), rows(arrivals, TRUE), true),
                work.fillBackup(backup, Map.of(WorkTables.Side.ADDED, rows(work.staging(), TRUE)), TRUE));
        return true;
    }

    /** Stages what some rows have beyond those that a step added, and tells whether the two together give just those rows. */
    private boolean stageRemainder(Query whole, Journal.Entry step) {
        fill(scratch, work.rowsOf(step.backupTable(), WorkTables.Side.ADDED));
        fill(work.staging(), lacking(whole, Source.SUPERSET));
        session.run(target, work.insertRows(scratch, rows(work.staging(), TRUE), true));
        return equalsScratch(whole);
    }

    private Query lacking(Query expected, Source source) {
        return new Difference(against(expected)).missingRows(Selection.EVERYTHING, source, TRUE);
    }

    private boolean equalsScratch(Query expected) {
        return agree(
                session,
                new ComparisonQuery(against(expected), ViewOptions.DEFAULT_TOLERANCE).counts(Selection.EVERYTHING));
    }

    /** The comparison of the scratch table with some rows. */
    private AuditPlan against(Query expected) {
        ViewInput input = copy.inputs().get(0);
        return new AuditPlan(
                table.readAs(scratch),
                List.of(new ViewInput(
                        input.view(),
                        input.source(),
                        input.origin(),
                        expected,
                        input.analysis(),
                        input.types(),
                        Set.of(),
                        List.of(),
                        null)),
                Map.of(),
                copy.comparison(),
                copy.readFinal(),
                null,
                Map.of(),
                null,
                copy.leftOut());
    }

    private Query rows(TableName like, Expression condition) {
        return work.rowsOf(Relation.Table.of(like).withFinal(Difference.keepsLastInserted(table)), condition);
    }

    private void fill(TableName like, Query rows) {
        session.run(target, work.createLikeTarget(like), work.insertRows(like, rows, true));
    }
}
