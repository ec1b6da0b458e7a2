package io.mvwatch.repair.script;

import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.Step;
import io.mvwatch.repair.plan.TableRepair;
import io.mvwatch.repair.rows.Difference;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The statements of a target's steps. A step reads twice: it notes fingerprints, lets the inserts of that moment end, and
 * then writes only what has the same fingerprint. So it never takes a row that is on its way for one that is lost.
 */
public record StepStatements(TableRepair repair, WorkTables work) {
    public TableName fingerprints() {
        return work.temporary("seen");
    }

    public String createFingerprints() {
        return "CREATE OR REPLACE TABLE " + fingerprints().sql()
                + " (step UInt32, fingerprint UInt64) ENGINE = MergeTree ORDER BY step";
    }

    /** Before an addition: one fingerprint for each key that lacks rows. */
    public String noteKeys(int number, Step step) {
        return note(number, repair.difference().addableKeys(step.selection(), step.source()));
    }

    /** Before a replacement: one for the whole range. */
    public String noteRange(int number, Step step) {
        return note(number, repair.difference().fingerprint(step.selection()));
    }

    /** The inserts that have been running for at least so long, and that reach the target. */
    public Select insertsOlderThan(Duration time) {
        return select(
                "SELECT elapsed FROM system.processes WHERE _1 AND elapsed >= _2",
                repair.pendingWrites().isInsertOnTheWay(),
                time.toMillis() / 1000.0);
    }

    public List<String> syncReplicas() {
        return repair.tables().stream()
                .filter(TableInfo::isReplicated)
                .map(table -> "SYSTEM SYNC REPLICA " + table.name().sql() + " LIGHTWEIGHT")
                .toList();
    }

    /** The missing rows of the keys that are as {@link #noteKeys} found them. */
    public Query unchangedMissingRows(int number, Step step, Expression onlyIf) {
        Expression unchanged = expression("_1 IN _2", Difference.FINGERPRINT, noted(number));
        return repair.difference().missingRows(step.selection(), step.source(), all(List.of(unchanged, onlyIf)));
    }

    /** What has to come before {@link #insert}. */
    public List<String> beforeInsert() {
        return repair.hasReaders() ? List.of(work.createLikeTarget(work.staging())) : List.of();
    }

    /** The views below must not see the rows, since their targets may have them. */
    public String insert(Query rows, Step step) {
        return work.insertRows(
                repair.hasReaders() ? work.staging() : repair.table().name(), rows, step.manyPartitions());
    }

    public List<String> afterInsert() {
        return repair.hasReaders() ? List.of(work.attachStaging()) : List.of();
    }

    public Expression replacedRows(Step step) {
        return step.selection().onTarget(repair.plan());
    }

    public String fillBackup(TableName backup, Step step, Expression onlyIf) {
        Difference difference = repair.difference();
        return work.fillBackup(
                backup,
                Map.of(
                        WorkTables.Side.REMOVED, difference.storedRows(replacedRows(step)),
                        WorkTables.Side.ADDED, difference.replacement(step.selection())),
                onlyIf);
    }

    /** The empty table is attached first, so that a server which would refuse its parts does so before any DELETE. */
    public List<String> stage(TableName backup) {
        return List.of(
                work.createLikeTarget(work.staging()),
                work.attachStaging(),
                work.insertRows(work.staging(), work.rowsOf(backup, WorkTables.Side.ADDED), true));
    }

    /** Audits the staging table. With {@code mayLack}, it passes if the source has only got further rows. */
    public String checkStaging(Step step, boolean mayLack) {
        Query counts = new ComparisonQuery(repair.plan().withTarget(work.staging()), repair.tolerance())
                .counts(step.selection());
        return Guard.STAGING.statement(expression("countIf(kind BETWEEN _1 AND 3) > 0", mayLack ? 2 : 1), counts);
    }

    /** Throws unless the range is as {@link #noteRange} found it. */
    public String requireUnchanged(int number, Step step) {
        return Guard.NEW_ROWS.statement(
                expression("mvw_total NOT IN _1", noted(number)),
                repair.difference().fingerprint(step.selection()));
    }

    private Select noted(int number) {
        return select("SELECT fingerprint FROM _1 WHERE step = _2", fingerprints(), number);
    }

    private String note(int number, Query fingerprints) {
        return work.insert(fingerprints(), select("SELECT _1 AS mvw_step, * FROM _2", number, fingerprints));
    }
}
