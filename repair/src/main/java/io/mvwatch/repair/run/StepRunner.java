package io.mvwatch.repair.run;

import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.recheck.PendingWrites;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.CannotRepair;
import io.mvwatch.repair.plan.Step;
import io.mvwatch.repair.plan.TableRepair;
import io.mvwatch.repair.script.Guard;
import io.mvwatch.repair.script.StepStatements;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Runs the steps of one target. Each method gives the reason why a part of its step is left, if one is. */
final class StepRunner {
    /** How long a step looks for a quiet moment before it takes the keys that are at rest. */
    private static final Duration FIRST_TRY = Duration.ofMillis(500);

    private static final Duration POLL = Duration.ofMillis(50);
    private static final String BEING_WRITTEN = "they are still being written";

    private final Session session;
    private final TableRepair repair;
    private final TableName target;
    private final StepStatements statements;
    private final QuietMoment quiet;
    private final Duration settleTime;
    private final Duration patience;

    StepRunner(Session session, TableRepair repair, Duration settleTime, Duration patience) {
        this.session = session;
        this.repair = repair;
        this.settleTime = settleTime;
        this.patience = patience;
        target = repair.table().name();
        statements = new StepStatements(repair, session.work(repair.table()));
        quiet = new QuietMoment(session, repair);
    }

    Optional<String> add(Step step) {
        Duration firstTry = Comparators.min(FIRST_TRY, patience);
        if (addAtQuietMoment(step, firstTry)) {
            return Optional.empty();
        }
        Deadline deadline = Deadline.after(patience);
        do {
            if (!addKeysAtRest(step, deadline)) {
                return Optional.of("an insert into their source is still running");
            }
            if (session.count(session.reads(), repair.difference().addableKeys(step.selection(), step.source())) == 0
                    || addAtQuietMoment(step, patience.dividedBy(4))) {
                return Optional.empty();
            }
        } while (!deadline.hasPassed());
        return Optional.of(BEING_WRITTEN);
    }

    /** {@code entry} makes the journal's entry for a backup table. */
    Optional<String> replace(Step step, Function<TableName, Journal.Entry> entry) {
        Deadline deadline = Deadline.after(patience);
        do {
            if (agrees(step)) {
                return Optional.empty();
            }
            Journal.Entry begun = entry.apply(session.newBackup(statements.work()));
            session.journal().write(begun);
            session.run(target, statements.work().createBackup(begun.backupTable()));
            try {
                Optional<Expression> parts = stageAtQuietMoment(step, begun.backupTable())
                        .or(() -> stageAtRest(step, begun.backupTable(), deadline));
                if (parts.isPresent()) {
                    session.swap(begun, statements.work(), all(List.of(statements.replacedRows(step), parts.get())));
                    return Optional.empty();
                }
            } catch (CannotRepair obstacle) {
                session.abandon(begun);
                return Optional.of(obstacle.reason());
            }
            session.abandon(begun);
        } while (!deadline.hasPassed());
        return Optional.of(BEING_WRITTEN);
    }

    private boolean addAtQuietMoment(Step step, Duration time) {
        if (!quiet.isPossible()) {
            return false;
        }
        session.run(target, statements.beforeInsert());
        Function<Expression, String> missing = onlyIf ->
                statements.insert(repair.difference().missingRows(step.selection(), step.source(), onlyIf), step);
        boolean added;
        try {
            added = quiet.run(intoEmptyRange(step).orElse(missing), time).isPresent();
        } catch (QueryFailure failure) {
            if (!Guard.NOT_EMPTY.threw(failure)) {
                throw failure;
            }
            added = quiet.run(missing, time).isPresent();
        }
        if (added) {
            session.run(target, statements.afterInsert());
        }
        return added;
    }

    /** Where the target has nothing, the view's rows go in as they are, which costs no more than a bare INSERT. */
    private Optional<Function<Expression, String>> intoEmptyRange(Step step) {
        Expression empty = Guard.NOT_EMPTY.within(
                expression("count() > 0"),
                select("SELECT 1 FROM _1 WHERE _2 LIMIT 1", target, statements.replacedRows(step)));
        return repair.difference()
                .allRows(step.selection())
                .filter(rows -> step.targetEmpty())
                .map(rows -> onlyIf -> statements.insert(
                        select("SELECT * FROM _1 WHERE _2", rows, all(List.of(onlyIf, empty))), step));
    }

    private boolean addKeysAtRest(Step step, Deadline deadline) {
        session.run(target, statements.createFingerprints(), statements.noteKeys(0, step));
        if (!awaitEarlierInserts(deadline)) {
            return false;
        }
        session.run(target, statements.beforeInsert());
        session.run(target, statements.insert(statements.unchangedMissingRows(0, step, session.fence(target)), step));
        session.run(target, statements.afterInsert());
        return true;
    }

    /**
     * Stages a range that may be getting rows, and gives the parts to delete from. Rows that arrive before the swap and are
     * merged into those parts go with them, so this is only for a target into which the addition after it puts them back.
     */
    private Optional<Expression> stageAtQuietMoment(Step step, TableName backup) {
        if (!quiet.isPossible() || !repair.difference().restoresEveryRow()) {
            return Optional.empty();
        }
        return quiet.run(onlyIf -> statements.fillBackup(backup, step, onlyIf), patience.dividedBy(4))
                .map(moment -> {
                    session.run(target, statements.stage(backup));
                    if (!session.passes(target, statements.checkStaging(step, true), Guard.STAGING)) {
                        throw disagrees();
                    }
                    return QuietMoment.inPartsUpTo(repair.table(), moment.targetBlock());
                });
    }

    /** The same for a range that gets no rows from before it is read until it is swapped. */
    private Optional<Expression> stageAtRest(Step step, TableName backup, Deadline deadline) {
        session.run(target, statements.createFingerprints(), statements.noteRange(0, step));
        if (!awaitEarlierInserts(deadline)) {
            return Optional.empty();
        }
        session.run(target, statements.fillBackup(backup, step, session.fence(target)));
        session.run(target, statements.stage(backup));
        boolean agrees = session.passes(target, statements.checkStaging(step, false), Guard.STAGING);
        Expression parts = QuietMoment.inPresentParts(session.reads(), repair.table());
        if (!session.passes(target, statements.requireUnchanged(0, step), Guard.NEW_ROWS)) {
            return Optional.empty();
        }
        if (!agrees) {
            throw disagrees();
        }
        return Optional.of(parts);
    }

    private static CannotRepair disagrees() {
        return new CannotRepair("the rows that would replace them do not agree with the source either");
    }

    /** Waits until every insert that is running now has ended, and its rows are on this replica. */
    private boolean awaitEarlierInserts(Deadline deadline) {
        Stopwatch waited = Stopwatch.createStarted();
        PendingWrites pending = repair.pendingWrites();
        if (!pending.insertsVisible()) {
            Deadline.pause(settleTime);
        }
        while (pending.nodes().stream()
                .anyMatch(node -> session.count(node, statements.insertsOlderThan(waited.elapsed())) > 0)) {
            if (deadline.hasPassed()) {
                return false;
            }
            Deadline.pause(POLL);
        }
        session.run(target, statements.syncReplicas());
        return true;
    }

    private boolean agrees(Step step) {
        return BackupRows.agree(
                session, new ComparisonQuery(repair.plan(), repair.tolerance()).counts(step.selection()));
    }
}
