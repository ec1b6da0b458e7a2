package io.mvwatch.repair.plan;

import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.NodeSnapshot;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.check.Discrepancy;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.rows.Difference;
import io.mvwatch.repair.rows.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Plans the repairs on one node. Every method may throw {@link CannotRepair}, or a failure to read. */
public final class RepairPlanner {
    /** The source rows that one step reads. */
    public static final long STEP_ROWS = 10_000_000;

    private record Counted(long keys) {}

    private final NodeSnapshot node;
    private final Scopes scopes;
    private final Lineage lineage;
    private final AuditOptions options;
    private final long stepRows;

    public RepairPlanner(ClusterSnapshot snapshot, NodeSnapshot node, long stepRows) {
        this.node = node;
        this.scopes = new Scopes(node, snapshot.access(node), snapshot.options());
        this.lineage = node.lineage();
        this.options = snapshot.options();
        this.stepRows = stepRows;
    }

    /** The targets that a table's rows reach, each after those that it reads. */
    public List<TableName> targetsBelow(TableName table) {
        return scopes.targetsBelow(table);
    }

    /** The ranges behind a verdict's findings, without those of findings that the configuration ignores. */
    public List<Discrepancy> discrepancies(TargetVerdict verdict) {
        return verdict.views().stream()
                .flatMap(view -> view.discrepancies().stream()
                        .filter(found ->
                                !options.perView().apply(view.view()).ignored().contains(found.code())))
                .distinct()
                .toList();
    }

    /** The repair of some of a verdict's {@link #discrepancies}. */
    public RepairPlan plan(TargetVerdict verdict, List<Discrepancy> wanted, Trust trust) {
        requireNoFaultOfDefinition(verdict);
        if (wanted.isEmpty()) {
            return RepairPlan.NOTHING;
        }
        List<Scope> levels = scopes.levels(verdict.target().table());
        boolean exceedsAnywhere = discrepancies(verdict).stream()
                .anyMatch(found -> found.mismatch().exceeding() > 0);
        Cascade cascade = new Cascade(scopes, trust != Trust.NONE, stepRows);
        boolean needsTrust = false;
        for (int level = 0; level < levels.size(); level++) {
            Scope scope = levels.get(level);
            if (trust == Trust.NONE
                    && scope.isFilteredByLookup()
                    && scope.ranges().target().first().isPresent()) {
                throw new CannotRepair(
                        "a look-up filters its rows, and may rightly have left these out at the time: if today's look-up is right for them, give --trust-source");
            }
            List<Range> added = new ArrayList<>();
            List<Range> wrong = new ArrayList<>();
            long keys = 0;
            for (Discrepancy found : wanted) {
                Mismatch mismatch = found.mismatch();
                if (found.level() == level) {
                    // A target that rightly keeps more than its source can differ only by having less.
                    boolean keepsMore =
                            scope.plan().comparison() instanceof Comparison.Groups groups && groups.keepsReplacedRows();
                    boolean onlyLacks = keepsMore || mismatch.lacking() == mismatch.keys();
                    // Rows that are missing here may be counted under other keys.
                    boolean moved = (found.code() == FindingCode.VALUE_MISMATCH && !keepsMore)
                            || mismatch.orphans() > 0
                            || (exceedsAnywhere && scope.sourceWasUpdated());
                    long addable = moved ? 0 : keepsMore ? mismatch.keys() : addableKeys(scope, found);
                    // An insert on its way can hide a short key from that count, and adding nothing does no harm.
                    if (addable > 0
                            || (!moved && mismatch.lacking() > 0 && new Difference(scope.plan()).restoresEveryRow())) {
                        added.add(found.range());
                    }
                    if (!onlyLacks || addable < mismatch.keys()) {
                        boolean allowed = trust == Trust.ALL || (trust == Trust.SHORT_KEYS && onlyLacks && !moved);
                        if (allowed) {
                            wrong.add(found.range());
                        }
                        needsTrust |= !allowed;
                    }
                    keys += mismatch.keys();
                }
            }
            if (level == 0) {
                scopes.requireSourceNotAtFault(scope, Range.joined(added));
            }
            List<Range> replaced = cascade.replaceable(scope, Range.joined(wrong));
            cascade.add(scope, new Change(Ranges.plus(scope.addable(added), replaced), replaced, keys), Change.NONE);
        }
        return cascade.plan(verdict.target().table(), needsTrust);
    }

    /**
     * Loads the history before a target's oldest row. No audit has to come first: where the target is empty, all that
     * the source gives is missing.
     */
    public RepairPlan planBackfill(TableName table) {
        Scope scope = scopes.levels(table).get(0);
        TimeKey timeKey = scope.plan().timeKey();
        OptionalLong first = scope.ranges().target().first();
        boolean flawed = lineage.writers(table).stream()
                .flatMap(view -> node.definitions().issues(view).stream())
                .anyMatch(issue -> issue.damage() != DefinitionIssue.Damage.NONE);
        boolean ignored = lineage.writers(table).stream()
                .flatMap(view -> options.perView().apply(view.name()).ignored().stream())
                .anyMatch(FindingCode::isDataDifference);
        if (flawed
                || ignored
                || scope.sourceWasUpdated()
                || ((timeKey == null || scope.isFilteredByLookup()) && first.isPresent())) {
            return RepairPlan.NOTHING;
        }
        List<Range> empty =
                scope.addable(List.of(first.isPresent() ? Range.before(first.getAsLong()) : Range.ALL)).stream()
                        .filter(range -> scope.ranges().sourceRows(range) > 0)
                        .toList();
        Cascade cascade = new Cascade(scopes, false, stepRows);
        cascade.add(
                scope,
                new Change(
                        empty,
                        List.of(),
                        empty.stream().mapToLong(scope.ranges()::sourceRows).sum()),
                Change.NONE);
        return cascade.plan(table, false);
    }

    /** What is left to do below a table in which rows were replaced. */
    public RepairPlan planBelow(TableName table, List<Range> replaced) {
        Cascade cascade = new Cascade(scopes, true, stepRows);
        List<Range> ranges = Range.joined(replaced);
        cascade.takeAsDone(scopes.direct(table), new Change(ranges, ranges, 0));
        return cascade.plan(table, false);
    }

    /** How many of a discrepancy's keys that lack rows can be completed by adding some. */
    private long addableKeys(Scope scope, Discrepancy found) {
        Mismatch mismatch = found.mismatch();
        Difference difference = new Difference(scope.plan());
        if (mismatch.lacking() == mismatch.absent() || scope.plan().comparison() instanceof Comparison.Rows) {
            return mismatch.lacking();
        }
        Source source = scope.sourceWasUpdated() ? Source.INCOMPLETE : Source.COMPLETE;
        return Stream.concat(Stream.of(difference), difference.byLookedUpKeys().map(Difference::new).stream())
                .map(each ->
                        select("SELECT count() AS keys FROM _1", each.addableKeys(Selection.of(found.range()), source)))
                .mapToLong(query -> node.connection()
                        .rows(Sql.print(query), Counted.class)
                        .get(0)
                        .keys())
                .sum();
    }

    private static void requireNoFaultOfDefinition(TargetVerdict verdict) {
        for (TargetVerdict.OfView view : verdict.views()) {
            for (Finding finding : view.findings()) {
                boolean spoilsRows = finding.code() == FindingCode.VIEW_ERRORS
                        || finding.code() == FindingCode.STALE_JOIN
                        || (!finding.code().isDataDifference()
                                && finding.evidence().difference() != null);
                if (spoilsRows && finding.severity() != Severity.INFO) {
                    throw Obstacles.definitionAtFault(view.view(), finding);
                }
            }
        }
    }
}
