package io.mvwatch.repair.run;

import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.NodeSnapshot;
import io.mvwatch.checks.audit.Target;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.Discrepancy;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.clickhouse.Endpoint;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.Planning;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.plan.CannotRepair;
import io.mvwatch.repair.plan.RepairPlan;
import io.mvwatch.repair.plan.RepairPlanner;
import io.mvwatch.repair.plan.Trust;
import io.mvwatch.repair.script.WorkTables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The {@code repair} command: it plans, applies or undoes the repair of one view, on one replica of each shard in turn. */
public final class Repairer {
    private static final int MOST_ROUNDS = 5;

    private final Auditor auditor;
    private final List<ConnectionSettings> nodes;
    private final RepairRequest request;
    private final Consumer<String> out;
    private final Consumer<String> progress;

    /**
     * @param auditor compares in full; its options say whose source is trusted
     * @param out takes the lines of the result
     */
    public Repairer(
            Auditor auditor,
            List<ConnectionSettings> nodes,
            RepairRequest request,
            Consumer<String> out,
            Consumer<String> progress) {
        this.auditor = auditor;
        this.nodes = nodes;
        this.request = request;
        this.out = out;
        this.progress = progress;
    }

    /** Prints what {@link #apply} would do, and writes nothing. Returns whether the view is verified as it is. */
    public boolean preview(ClusterSnapshot first) {
        return onEveryShard(first, target -> {
            TargetVerdict verdict = auditor.check(first, target, null, request.range());
            boolean verified = report(first, verdict, true);
            NodeSnapshot node = first.node(target);
            RepairPlan plan = plan(first, verdict, true, out);
            if (!plan.isEmpty()) {
                PlanText.of(plan, node.lineage(), node.connection().user()).forEach(out);
                out.accept("Nothing was written. To run this, add --apply.");
            }
            return verified;
        });
    }

    /** Returns whether the view's target and those below it are verified afterwards. */
    public boolean apply(ClusterSnapshot first) {
        return onEveryShard(first, target -> {
            NodeSnapshot node = first.node(target);
            Schema schema = node.lineage().schema();
            List<TableName> tables = new ArrayList<>(List.of(target.table()));
            for (TableName below : planner(first, target).targetsBelow(target.table())) {
                TableKind kind = schema.table(below).map(TableInfo::kind).orElse(TableKind.OTHER);
                if (kind.isAuditable()) {
                    tables.add(below);
                } else if (kind != TableKind.NULL) {
                    out.accept(below + " gets none of the repair's rows, since what it holds cannot be read.");
                }
            }
            try (Session session = open(node)) {
                session.begin(tables, schema);
                boolean verified = apply(session, first, target, tables);
                session.cleanUp();
                listBackups(session);
                return verified;
            }
        });
    }

    /** Returns whether all that the view's last repair replaced is back. */
    public boolean undo(ClusterSnapshot first) {
        return onEveryShard(first, target -> {
            Schema schema = first.node(target).lineage().schema();
            try (Session session = open(first.node(target))) {
                session.begin(
                        session.journal().lastRepairOf(request.view()).stream()
                                .map(Journal.Entry::target)
                                .distinct()
                                .toList(),
                        schema);
                boolean undone = new Undo(session, schema, request, out).run();
                session.cleanUp();
                listBackups(session);
                return undone;
            }
        });
    }

    private boolean apply(Session session, ClusterSnapshot first, Target top, List<TableName> tables) {
        List<Journal.Entry> earlier = session.journal().lastRepairOf(request.view());
        boolean resumes = !earlier.isEmpty()
                && earlier.stream()
                        .noneMatch(entry -> entry.state() == Journal.State.FINISHED
                                || !entry.undoes().isEmpty());
        String id = resumes ? earlier.get(0).repair() : session.token();
        PlanRunner runner = new PlanRunner(
                session, request, id, first.options().settleTime(), () -> auditor.isBusy(first), progress);
        Set<String> notes = new LinkedHashSet<>();
        if (resumes && trusts(first, top)) {
            List<Range> replaced = earlier.stream()
                    .filter(entry -> entry.state() == Journal.State.SWAPPED
                            && entry.target().equals(top.table()))
                    .flatMap(entry -> entry.ranges().stream())
                    .toList();
            RepairPlan rest = planner(first, top).planBelow(top.table(), replaced);
            notes.addAll(rest.notes());
            runner.run(rest);
        }
        backfill(runner, first, top);
        boolean verified = true;
        boolean finished = !resumes || trusts(first, top);
        for (TableName table : tables) {
            boolean agrees = repair(
                    runner, new Target(top.node(), table.database(), table.name()), table.equals(top.table()), notes);
            if (!agrees && !runner.left(table).isEmpty()) {
                runner.left(table).forEach(out);
                out.accept("Run this again when they get no more rows, or give it longer with --wait.");
                finished = false;
            }
            verified &= agrees;
        }
        if (!verified) {
            notes.forEach(out);
        }
        if (finished
                && session.journal().lastRepairOf(request.view()).stream()
                        .anyMatch(entry -> entry.repair().equals(id))) {
            session.journal()
                    .write(new Journal.Entry(
                            id,
                            request.view().sql(),
                            top.database(),
                            top.name(),
                            "",
                            List.of(),
                            "",
                            "",
                            Journal.State.FINISHED));
        }
        return verified;
    }

    /** Whatever stands in its way, the audit that follows finds and reports. */
    private void backfill(PlanRunner runner, ClusterSnapshot snapshot, Target target) {
        try {
            runner.run(
                    request.range() == null
                            ? planner(snapshot, target).planBackfill(target.table())
                            : RepairPlan.NOTHING);
        } catch (CannotRepair obstacle) {
            // The same obstacle is met again, and told, if the audit finds a difference.
        } catch (QueryFailure failure) {
            if (failure.kind() != QueryFailure.Kind.BAD_VALUE
                    || failure.getMessage().startsWith("mvwatch:")) {
                throw failure;
            }
            progress.accept("History is not loaded in full, since a view's query throws.");
        }
    }

    /** Compares and repairs in turn. It ends with a comparison, after which nothing writes this target. */
    private boolean repair(PlanRunner runner, Target target, boolean named, Set<String> notes) {
        List<Discrepancy> before = List.of();
        for (int round = 1; ; round++) {
            progress.accept("Comparing " + target.table() + " in full");
            ClusterSnapshot snapshot = auditor.snapshot();
            requireAllNodes(snapshot);
            TargetVerdict verdict = auditor.check(snapshot, target, null, request.range());
            List<Discrepancy> found = planner(snapshot, target).discrepancies(verdict);
            boolean unsettled = verdict.views().stream()
                    .anyMatch(view -> view.verification().reasonCode() == ReasonCode.UNSETTLED);
            boolean stuck = round == MOST_ROUNDS || (!found.isEmpty() && found.equals(before));
            RepairPlan plan = plan(snapshot, verdict, named, notes::add);
            if (stuck
                    || (plan.isEmpty() && !unsettled)
                    || (round > 1 && !runner.left(target.table()).isEmpty())) {
                return report(snapshot, verdict, named || (runner.hasWritten() && isComparable(snapshot, target)));
            }
            runner.run(plan);
            before = found;
        }
    }

    private static boolean isComparable(ClusterSnapshot snapshot, Target target) {
        return snapshot.node(target).planner().plan(target.table()) instanceof Planning.Planned;
    }

    /** Below the named view, the flag covers only what that view's repair brings about. */
    private RepairPlan plan(ClusterSnapshot snapshot, TargetVerdict verdict, boolean named, Consumer<String> notes) {
        RepairPlanner planner = planner(snapshot, verdict.target());
        String table = snapshot.node(verdict.target())
                .lineage()
                .displayName(verdict.target().table());
        boolean trusted = trusts(snapshot, verdict.target());
        try {
            RepairPlan plan = planner.plan(
                    verdict,
                    planner.discrepancies(verdict),
                    !trusted ? Trust.NONE : named ? Trust.ALL : Trust.SHORT_KEYS);
            if (plan.needsTrust()) {
                notes.accept("Stored rows of " + table
                        + " would have to be replaced. Either they are wrong, or they are the only record of"
                        + " what the source has lost. If the source is right, "
                        + (named ? "add" : "repair " + verdict.views().get(0).view() + " with") + " --trust-source.");
            }
            plan.notes().forEach(notes);
            return plan;
        } catch (CannotRepair obstacle) {
            notes.accept(table + " is not repaired, since " + obstacle.reason() + ".");
            return RepairPlan.NOTHING;
        }
    }

    /** Prints a verdict, and returns whether it is good. A target that cannot be compared is good if {@code needsProof} is off. */
    private boolean report(ClusterSnapshot snapshot, TargetVerdict verdict, boolean needsProof) {
        // Another view of the same target may be one whose rows cannot be computed.
        boolean anyVerified =
                verdict.views().stream().anyMatch(view -> view.verification().reasonCode() == null);
        boolean good = true;
        for (TargetVerdict.OfView view : verdict.views()) {
            Set<FindingCode> ignored =
                    snapshot.options().perView().apply(view.view()).ignored();
            List<Finding> faults = view.findings().stream()
                    .filter(finding -> finding.severity() != Severity.INFO && !ignored.contains(finding.code()))
                    .filter(finding -> finding.code().isDataDifference() || finding.severity() == Severity.CRITICAL)
                    .toList();
            ReasonCode doubt = view.verification().reasonCode();
            String route = view.view() + " → "
                    + snapshot.node(verdict.target())
                            .lineage()
                            .displayName(verdict.target().table());
            if (!faults.isEmpty()) {
                out.accept("DIFFERS     " + route);
                for (Finding finding : faults) {
                    out.accept("  " + finding.code().label() + "  " + finding.summary());
                    if (view.discrepancies().stream().noneMatch(found -> found.code() == finding.code())) {
                        finding.advice().lines().forEach(line -> out.accept("    " + line));
                    }
                }
            } else if (doubt != null) {
                out.accept("UNVERIFIED  " + route + ": " + view.verification().reason());
            } else {
                out.accept("VERIFIED    " + route);
                view.verification().leftOut().stream()
                        .filter(left -> left.kind() == Omission.Kind.COLUMN)
                        .forEach(left -> out.accept("  " + left.what()
                                + " was not compared, and keeps its stored values, as " + left.why() + "."));
            }
            boolean passing = doubt == ReasonCode.UNSETTLED || doubt == ReasonCode.ERROR;
            boolean mayStayUnverified = !view.view().equals(request.view()) && (!needsProof || anyVerified);
            good &= faults.isEmpty() && (doubt == null || (mayStayUnverified && !passing));
        }
        return good;
    }

    private boolean onEveryShard(ClusterSnapshot snapshot, Predicate<Target> work) {
        requireAllNodes(snapshot);
        List<Target> targets = snapshot.targetsOf(request.view());
        boolean all = true;
        for (Target target : targets) {
            if (targets.size() > 1) {
                out.accept("On " + target.node() + ":");
            }
            all &= work.test(target);
        }
        return all;
    }

    private static void requireAllNodes(ClusterSnapshot snapshot) {
        if (!snapshot.deadNodes().isEmpty()) {
            throw new RepairStopped(
                    String.join(", ", snapshot.deadNodes())
                            + " does not answer, so neither its inserts nor its repairs can be seen. Run this again when it does.");
        }
    }

    private Session open(NodeSnapshot node) {
        if (node.connection().isOneOfSeveral()) {
            throw new RepairStopped(node.connection().endpoint() + " leads to several servers, so a write could reach"
                    + " another than " + node.connection().server().host() + ": give that server's own URL.");
        }
        Endpoint endpoint = node.connection().endpoint();
        ConnectionSettings settings = nodes.stream()
                .filter(given -> given.endpoint().equals(endpoint))
                .findFirst()
                .orElse(nodes.get(0).withHost(endpoint.host()));
        return Session.open(node.connection(), settings, request.lockTimeout(), progress);
    }

    private void listBackups(Session session) {
        List<String> present = session.workTables("backup_");
        List<TableName> backups = session.journal().read().stream()
                .filter(entry -> entry.view().equals(request.view().sql()) && present.contains(entry.backup()))
                .map(Journal.Entry::backupTable)
                .toList();
        if (!backups.isEmpty()) {
            out.accept("Replaced rows are kept in backup tables, which --undo needs. To drop them:");
            backups.forEach(backup -> out.accept("  " + WorkTables.drop(backup) + ";"));
        }
    }

    private RepairPlanner planner(ClusterSnapshot snapshot, Target target) {
        return new RepairPlanner(snapshot, snapshot.node(target), request.stepRows());
    }

    private static boolean trusts(ClusterSnapshot snapshot, Target target) {
        return snapshot.node(target).lineage().writers(target.table()).stream()
                .allMatch(
                        view -> snapshot.options().perView().apply(view.name()).trustsSource());
    }
}
