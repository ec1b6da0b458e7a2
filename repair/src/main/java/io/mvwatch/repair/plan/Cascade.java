package io.mvwatch.repair.plan;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.repair.rows.Difference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Gathers the repair of one target, and follows it to those below. */
final class Cascade {
    private record Changed(AuditPlan plan, Change change) {}

    private final Scopes scopes;
    private final Lineage lineage;
    private final boolean trusted;
    private final long stepRows;
    private final List<TableRepair> tables = new ArrayList<>();
    private final Map<TableName, Changed> changes = new HashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();

    Cascade(Scopes scopes, boolean trusted, long stepRows) {
        this.scopes = scopes;
        this.lineage = scopes.lineage();
        this.trusted = trusted;
        this.stepRows = stepRows;
    }

    void add(Scope scope, Change change, Change above) {
        if (!change.touched().isEmpty()) {
            scope.plan().inputs().stream()
                    .filter(input -> input.sibling().isPresent())
                    .forEach(input -> notes.add("The source keeps no rows, so this takes the copy in "
                            + lineage.displayName(input.source().name()) + " to be right."));
            TableRepair repair = scope.repair(change, above, stepRows);
            tables.add(repair);
            repair.byLookedUpKeys().ifPresent(tables::add);
            takeAsDone(scope.plan(), change);
        }
    }

    /** Makes the targets below follow a change. */
    void takeAsDone(AuditPlan plan, Change change) {
        changes.merge(
                lineage.local(plan.target().name()),
                new Changed(plan, change),
                (one, other) -> new Changed(one.plan(), one.change().plus(other.change())));
    }

    /** The part of some ranges of the first target in which rows can be replaced; a note says why the rest is left. */
    List<Range> replaceable(Scope scope, List<Range> wanted) {
        noteGap(scope, wanted);
        return unlessRefused(scope, wanted, () -> {
            List<Range> complete = scope.replaceable(wanted);
            scopes.requireSourceNotAtFault(scope, complete);
            return complete;
        });
    }

    RepairPlan plan(TableName top, boolean needsTrust) {
        Changed first = changes.get(top);
        for (TableName table : first == null ? List.<TableName>of() : scopes.targetsBelow(top)) {
            if (isOnlyRecord(table)) {
                throw new CannotRepair(lineage.displayName(table)
                        + " still counts these rows, with values that cannot be computed again");
            }
            try {
                // A Null table only passes rows on, to targets that come later.
                if (lineage.schema()
                        .table(table)
                        .filter(found -> found.kind() == TableKind.NULL)
                        .isEmpty()) {
                    follow(table);
                }
            } catch (CannotRepair obstacle) {
                leave(table, obstacle.reason());
            } catch (QueryFailure failure) {
                switch (failure.kind()) {
                    case DENIED -> leave(table, failure.getMessage());
                    case BAD_VALUE -> leave(table, "its view's query throws");
                    default -> throw failure;
                }
            }
        }
        return new RepairPlan(
                List.copyOf(tables), first == null ? 0 : first.change().keys(), needsTrust, List.copyOf(notes));
    }

    /** Rows that are added above get today's look-ups and new random values, which a lower target would take for other rows. */
    private boolean isOnlyRecord(TableName table) {
        try {
            AuditPlan plan = scopes.direct(table);
            boolean readsKeptColumns = plan.inputs().stream()
                    .anyMatch(input -> Optional.ofNullable(
                                    changes.get(lineage.local(input.source().name())))
                            .filter(upper -> !Collections.disjoint(
                                    new Difference(upper.plan()).keptColumns(),
                                    input.analysis().sourceColumns()))
                            .isPresent());
            if (!readsKeptColumns) {
                return false;
            }
            Change reached = reached(plan);
            return exceeds(
                    scopes.levels(table).get(0).withoutRetention(),
                    Ranges.minus(reached.touched(), reached.replaced()));
        } catch (CannotRepair | QueryFailure reportedWhenItIsFollowed) {
            return false;
        }
    }

    /** It is read twice, since an insert on its way can make it seem so once. */
    private static boolean exceeds(Scope scope, List<Range> ranges) {
        return IntStream.range(0, 2).allMatch(read -> scope.compare(ranges).exceeding() > 0);
    }

    private void follow(TableName table) {
        AuditPlan plan = scopes.direct(table);
        Change reached = reached(plan);
        if (reached.touched().isEmpty()) {
            return;
        }
        List<Scope> levels = scopes.levels(table);
        Scope direct = levels.get(0);
        direct.doubtIn(reached.touched())
                .ifPresent(why -> notes.add(
                        lineage.displayName(table) + " may still lack these rows afterwards, since " + why + "."));
        // Beside rows that should have gone, those that replace them above would be counted on top.
        List<Range> added = Ranges.minus(direct.addable(reached.touched()), reached.replaced());
        Mismatch before = direct.compare(added);

        if (before.lacking() > 0 && (before.orphans() > 0 || direct.isFilteredByLookup())) {
            throw new CannotRepair("it has a difference of its own there, which more rows could make worse");
        }
        List<Range> wrong = toReplace(table, plan, reached);
        // When a repair resumes, the table above has been replaced already, and this one rightly exceeds it.
        boolean aboveIsUnchanged = tables.stream()
                .anyMatch(above -> plan.inputs().stream()
                        .anyMatch(input -> lineage.local(input.source().name())
                                .equals(above.table().name())));
        if (aboveIsUnchanged && exceeds(direct, wrong)) {
            throw new CannotRepair(
                    "it holds more than its own source there, and may be the only record of that: repair its own view");
        }
        for (Scope scope : levels) {
            List<Range> wanted = wrong;
            List<Range> replaced = unlessRefused(scope, wanted, () -> scope.replaceable(wanted));
            boolean isDirect = scope.equals(direct);
            add(
                    scope,
                    new Change(
                            Ranges.plus(isDirect ? added : List.of(), replaced),
                            replaced,
                            isDirect ? reached.keys() : 0),
                    isDirect ? reached : Change.NONE);
            wrong = Ranges.minus(wrong, replaced);
        }
        noteGap(direct, wrong);
    }

    private Change reached(AuditPlan plan) {
        Change reached = Change.NONE;
        for (int input = 0; input < plan.inputs().size(); input++) {
            Changed upper =
                    changes.get(lineage.local(plan.inputs().get(input).source().name()));
            if (upper != null) {
                reached = reached.plus(
                        new RangeMapping(scopes.node().connection(), upper.plan(), plan, input).of(upper.change()));
            }
        }
        return reached;
    }

    private List<Range> toReplace(TableName table, AuditPlan plan, Change reached) {
        Optional<String> noTopUp = new Difference(plan).whyNoTopUp();
        List<Range> wrong = noTopUp.isPresent() ? reached.touched() : reached.replaced();
        if (wrong.isEmpty() || (trusted && scopes.trustsSourcesOf(table))) {
            return wrong;
        }
        notes.add(lineage.displayName(table) + " needs --trust-source too"
                + noTopUp.map(why -> " for the keys that it has in part, since " + why)
                        .orElse("") + ".");
        return List.of();
    }

    private List<Range> unlessRefused(Scope scope, List<Range> wanted, Supplier<List<Range>> replaced) {
        try {
            if (!wanted.isEmpty()) {
                scope.obstacles().requireReplaceable();
                return replaced.get();
            }
        } catch (CannotRepair obstacle) {
            notes.add("No row of " + nameOf(scope) + " is replaced, since " + obstacle.reason() + ".");
        }
        return List.of();
    }

    private void noteGap(Scope scope, List<Range> wanted) {
        scope.gapIn(wanted)
                .ifPresent(why -> notes.add("Some rows of " + nameOf(scope) + " are not replaced, since " + why + "."));
    }

    private void leave(TableName table, String why) {
        notes.add(lineage.displayName(table) + " is left as it is, since " + why + ".");
    }

    private String nameOf(Scope scope) {
        return lineage.displayName(scope.obstacles().table().name());
    }
}
