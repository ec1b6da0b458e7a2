package io.mvwatch.repair.plan;

import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.NodeSnapshot;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.check.Discrepancy;
import io.mvwatch.checks.check.incremental.ComparisonLevels;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.parts.TableRanges;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Planning;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.retention.Retention;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.NodeAccess;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.rows.Difference;
import io.mvwatch.repair.rows.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Plans the repairs on one node. Every method may throw {@link CannotRepair}, or a failure to read. */
public final class RepairPlanner {
    /** The source rows that one step reads. */
    public static final long STEP_ROWS = 10_000_000;

    private record Counted(long keys) {}

    private final NodeSnapshot node;
    private final NodeAccess access;
    private final Lineage lineage;
    private final AuditOptions options;
    private final long stepRows;

    public RepairPlanner(ClusterSnapshot snapshot, NodeSnapshot node, long stepRows) {
        this.node = node;
        this.access = snapshot.access(node);
        this.lineage = node.lineage();
        this.options = snapshot.options();
        this.stepRows = stepRows;
    }

    /** The targets that a table's rows reach, each after those that it reads. */
    public List<TableName> targetsBelow(TableName table) {
        return lineage.writers(table).stream()
                .flatMap(view -> lineage.downstream(view).stream())
                .map(view -> lineage.local(view.target()))
                .filter(target -> !target.equals(table))
                .distinct()
                .sorted(Comparator.comparingLong(this::viewsAbove))
                .toList();
    }

    /** The ranges behind a verdict's findings, without those of findings that the configuration ignores. */
    public List<Discrepancy> discrepancies(TargetVerdict verdict) {
        return verdict.views().stream()
                .flatMap(view -> view.discrepancies().stream()
                        .filter(found -> !options.perView().apply(view.view()).ignored().contains(found.code())))
                .distinct()
                .toList();
    }

    /** The repair of some of a verdict's {@link #discrepancies}. */
    public RepairPlan plan(TargetVerdict verdict, List<Discrepancy> wanted, Trust trust) {
        requireNoFaultOfDefinition(verdict);
        if (wanted.isEmpty()) {
            return RepairPlan.NOTHING;
        }
        List<Scope> levels = levels(verdict.target().table());
        boolean exceedsAnywhere = discrepancies(verdict).stream().anyMatch(found -> found.mismatch().exceeding() > 0);
        Cascade cascade = new Cascade(trust != Trust.NONE);
        for (int level = 0; level < levels.size(); level++) {
            Scope scope = levels.get(level);
            List<Range> added = new ArrayList<>();
            List<Range> wrong = new ArrayList<>();
            long keys = 0;
            for (Discrepancy found : wanted) {
                Mismatch mismatch = found.mismatch();
                if (found.level() == level) {
                    boolean onlyLacks = mismatch.lacking() == mismatch.keys();
                    // Rows that are missing here may be counted under other keys.
                    boolean moved = found.code() == FindingCode.VALUE_MISMATCH
                            || mismatch.orphans() > 0
                            || (exceedsAnywhere && scope.sourceWasUpdated());
                    if (mismatch.lacking() > 0 && !moved) {
                        added.add(found.range());
                    }
                    if (!onlyLacks || moved || cannotComplete(scope, found, trust)) {
                        boolean allowed = trust == Trust.ALL || (trust == Trust.SHORT_KEYS && onlyLacks && !moved);
                        if (allowed) {
                            wrong.add(found.range());
                        }
                        cascade.needsTrust |= !allowed;
                    }
                    keys += mismatch.keys();
                }
            }
            List<Range> replaced = cascade.replaceable(scope, Range.joined(wrong), true);
            cascade.add(scope, new Change(Ranges.plus(scope.addable(added), replaced), replaced, keys), Change.NONE);
        }
        return cascade.plan(verdict.target().table());
    }

    /**
     * Loads the history before a target's oldest row. No audit has to come first: where the target is empty, all that
     * the source gives is missing.
     */
    public RepairPlan planBackfill(TableName table) {
        Scope scope = levels(table).get(0);
        TimeKey timeKey = scope.plan().timeKey();
        OptionalLong first = scope.ranges().target().first();
        boolean flawed = lineage.writers(table).stream()
                .flatMap(view -> node.definitions().issues(view).stream())
                .anyMatch(issue -> issue.damage() != DefinitionIssue.Damage.NONE);
        boolean ignored = lineage.writers(table).stream()
                .flatMap(view -> options.perView().apply(view.name()).ignored().stream())
                .anyMatch(FindingCode::isDataDifference);
        if (flawed || ignored || scope.sourceWasUpdated() || (timeKey == null && first.isPresent())) {
            return RepairPlan.NOTHING;
        }
        List<Range> empty = scope.addable(List.of(first.isPresent() ? Range.before(first.getAsLong()) : Range.ALL)).stream()
                .filter(range -> scope.ranges().sourceRows(range) > 0)
                .toList();
        Cascade cascade = new Cascade(false);
        cascade.add(scope, new Change(empty, List.of(), empty.stream().mapToLong(scope.ranges()::sourceRows).sum()), Change.NONE);
        return cascade.plan(table);
    }

    /** What is left to do below a table in which rows were replaced. */
    public RepairPlan planBelow(TableName table, List<Range> replaced) {
        Cascade cascade = new Cascade(true);
        List<Range> ranges = Range.joined(replaced);
        cascade.changes.put(table, new Cascade.Changed(direct(table), new Change(ranges, ranges, 0)));
        return cascade.plan(table);
    }

    /** The repairs of one target and of those below it, as they are gathered. */
    private final class Cascade {
        private record Changed(AuditPlan plan, Change change) {}

        private final boolean trusted;
        private final List<TableRepair> tables = new ArrayList<>();
        private final Map<TableName, Changed> changes = new HashMap<>();
        private final List<String> notes = new ArrayList<>();
        private boolean needsTrust;

        Cascade(boolean trusted) {
            this.trusted = trusted;
        }

        void add(Scope scope, Change change, Change above) {
            if (!change.touched().isEmpty()) {
                tables.add(scope.repair(change, above, stepRows));
                changes.merge(
                        scope.obstacles().table().name(),
                        new Changed(scope.plan(), change),
                        (one, other) -> new Changed(one.plan(), one.change().plus(other.change())));
            }
        }

        RepairPlan plan(TableName top) {
            long keys = changes.containsKey(top) ? changes.get(top).change().keys() : 0;
            for (TableName table : changes.isEmpty() ? List.<TableName>of() : targetsBelow(top)) {
                try {
                    // A table without rows of its own only passes them on, to targets that come later.
                    if (lineage.schema().table(table).filter(found -> found.kind() == TableKind.NULL).isEmpty()) {
                        follow(table);
                    }
                } catch (CannotRepair obstacle) {
                    notes.add(lineage.displayName(table) + " is left as it is, since " + obstacle.reason() + ".");
                } catch (QueryFailure failure) {
                    if (failure.kind() != QueryFailure.Kind.DENIED && failure.kind() != QueryFailure.Kind.BAD_VALUE) {
                        throw failure;
                    }
                    notes.add(lineage.displayName(table) + " is left as it is, since "
                            + (failure.kind() == QueryFailure.Kind.DENIED ? failure.getMessage() : "its view's query throws") + ".");
                }
            }
            return new RepairPlan(List.copyOf(tables), keys, needsTrust, notes.stream().distinct().toList());
        }

        /** The part of the ranges in which rows can be replaced; a note says why the rest is left. */
        List<Range> replaceable(Scope scope, List<Range> wanted, boolean first) {
            if (wanted.isEmpty()) {
                return wanted;
            }
            String table = lineage.displayName(scope.obstacles().table().name());
            try {
                scope.obstacles().requireReplaceable();
                List<Range> complete = scope.replaceable(wanted);
                if (first) {
                    requireSourceNotAtFault(scope, complete);
                }
                scope.gapIn(wanted).ifPresent(why -> notes.add("Some rows of " + table + " are not replaced, since " + why + "."));
                return complete;
            } catch (CannotRepair obstacle) {
                notes.add("No row of " + table + " is replaced, since " + obstacle.reason() + ".");
                return List.of();
            }
        }

        private void follow(TableName table) {
            AuditPlan plan = direct(table);
            Change reached = Change.NONE;
            for (int input = 0; input < plan.inputs().size(); input++) {
                Changed upper = changes.get(lineage.local(plan.inputs().get(input).source().name()));
                if (upper != null) {
                    reached = reached.plus(new RangeMapping(node.connection(), upper.plan(), plan, input).of(upper.change()));
                }
            }
            if (reached.touched().isEmpty()) {
                return;
            }
            Scope scope = lower(plan);
            List<Range> touched = scope.addable(reached.touched());
            scope.doubtIn(reached.touched())
                    .ifPresent(why -> notes.add(lineage.displayName(table) + " may still lack these rows afterwards, since " + why + "."));
            Mismatch before = scope.compare(touched);
            boolean filtered = plan.inputs().stream().anyMatch(input -> input.analysis().has(ViewAnalysis.Feature.FILTERED_BY_LOOKUP));
            if (before.lacking() > 0 && (before.orphans() > 0 || filtered) && reached.replaced().isEmpty()) {
                throw new CannotRepair("it has a difference of its own there, which more rows could make worse");
            }
            Optional<String> noTopUp = new Difference(plan).whyNoTopUp();
            List<Range> wrong = noTopUp.isPresent() ? reached.touched() : reached.replaced();
            boolean allowed = trusted && lineage.writers(table).stream().allMatch(view -> options.perView().apply(view.name()).trustsSource());
            if (!allowed && !wrong.isEmpty()) {
                notes.add(lineage.displayName(table) + " needs --trust-source too"
                        + noTopUp.map(why -> " for the keys that it has in part, since " + why).orElse("") + ".");
            }
            List<Range> replaced = replaceable(scope, allowed ? wrong : List.of(), false);
            // Beside rows that should have gone, those that replace them above would be counted on top.
            List<Range> added = Ranges.minus(touched, reached.replaced());
            add(scope, new Change(Ranges.plus(added, replaced), replaced, reached.keys()), reached);
        }
    }

    private List<Scope> levels(TableName table) {
        AuditPlan plan = direct(table);
        new Obstacles(node, plan).requireAddable();
        ComparisonOptions comparing = options.comparing(lineage.writers(table), null);
        List<Scope> levels = ComparisonLevels.of(
                        plan, access, node.planner(), comparing, view -> node.testedIssues(view).stream().noneMatch(DefinitionIssue::spoilsRows))
                .stream()
                .map(level -> new Scope(new Obstacles(node, level.plan()), access, level.ranges(), level.retention(), comparing.tolerance()))
                .toList();
        levels.get(0).requireEveryRowVisible();
        return levels;
    }

    private Scope lower(AuditPlan plan) {
        Obstacles obstacles = new Obstacles(node, plan);
        obstacles.requireAddable();
        ComparisonOptions comparing = options.comparing(lineage.writers(plan.target().name()), null);
        TableRanges ranges = access.ranges(plan, comparing.budget());
        Scope scope = new Scope(obstacles, access, ranges, access.retention(ranges).ofInserts(comparing.since()), comparing.tolerance());
        scope.requireEveryRowVisible();
        return scope;
    }

    private AuditPlan direct(TableName table) {
        Planning planning = node.planner().plan(table);
        if (planning instanceof Planning.Planned planned) {
            return planned.plan();
        }
        throw new CannotRepair(((Planning.Impossible) planning).reasons().entrySet().stream()
                .findFirst()
                .map(reason -> "the rows of " + reason.getKey() + " cannot be computed (" + reason.getValue().why() + ")")
                .orElse("no view writes it"));
    }

    /** Whether some key of a discrepancy lacks rows that no added row can stand for. */
    private boolean cannotComplete(Scope scope, Discrepancy found, Trust trust) {
        Difference difference = new Difference(scope.plan());
        if (found.mismatch().lacking() == found.mismatch().absent() && difference.keptColumns().isEmpty()) {
            return false;
        }
        if (trust == Trust.NONE) {
            return found.mismatch().lacking() > found.mismatch().absent() && difference.whyNoTopUp().isPresent();
        }
        Query keys = difference.unaddableKeys(Selection.of(found.range()), scope.sourceWasUpdated() ? Source.INCOMPLETE : Source.COMPLETE);
        return node.connection().rows(Sql.print(select("SELECT count() AS keys FROM _1", keys)), Counted.class).get(0).keys() > 0;
    }

    /** In a cascade the table in the middle may be the wrong one, and the target the record of what it should hold. */
    private void requireSourceNotAtFault(Scope scope, List<Range> ranges) {
        node.planner().planUpstream(scope.plan()).filter(unused -> !ranges.isEmpty()).ifPresent(higher -> {
            TableRanges rows = access.ranges(higher, options.budget());
            Scope against = new Scope(scope.obstacles(), access, rows, new Retention(List.of(), true), scope.tolerance());
            if (against.compare(ranges).keys() == 0) {
                throw new CannotRepair("it agrees with " + higher.inputs().get(0).source().name() + " further up: repair "
                        + lineage.displayName(scope.plan().inputs().get(0).source().name()) + " instead");
            }
        });
    }

    private static void requireNoFaultOfDefinition(TargetVerdict verdict) {
        for (TargetVerdict.OfView view : verdict.views()) {
            for (Finding finding : view.findings()) {
                boolean spoilsRows = finding.code() == FindingCode.VIEW_ERRORS
                        || finding.code() == FindingCode.STALE_JOIN
                        || (!finding.code().isDataDifference() && finding.evidence().difference() != null);
                if (spoilsRows && finding.severity() != Severity.INFO) {
                    throw Obstacles.definitionAtFault(view.view(), finding);
                }
            }
        }
    }

    private long viewsAbove(TableName table) {
        return lineage.writers(table).stream()
                .flatMap(view -> Stream.concat(Stream.of(view), lineage.upstream(view).stream()))
                .distinct()
                .count();
    }
}
