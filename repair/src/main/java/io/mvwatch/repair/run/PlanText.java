package io.mvwatch.repair.run;

import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.repair.plan.RepairPlan;
import io.mvwatch.repair.plan.Step;
import io.mvwatch.repair.plan.TableRepair;
import io.mvwatch.repair.script.WorkTables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A plan for people to read, before they apply it. */
final class PlanText {
    private static final int STEPS_SHOWN = 12;

    private PlanText() {}

    static List<String> of(RepairPlan plan, Lineage lineage, String user) {
        List<String> lines = new ArrayList<>();
        for (TableRepair table : plan.tables()) {
            List<Step> steps = table.steps().toList();
            lines.add(lineage.displayName(table.table().name()) + ": " + Figures.count(steps.size(), "step"));
            for (int index = 0; index < Math.min(steps.size(), STEPS_SHOWN); index++) {
                lines.add("  "
                        + (index < table.replacements().size() ? "Back up and replace " : "Add what is missing of ")
                        + table.describe(steps.get(index)) + ", reading about "
                        + Figures.count(steps.get(index).sourceRows(), "row"));
            }
            if (steps.size() > STEPS_SHOWN) {
                lines.add("  … and " + (steps.size() - STEPS_SHOWN) + " more");
            }
            List<String> kept = table.difference().keptColumns();
            if (!kept.isEmpty()) {
                lines.add("  The stored values of " + String.join(", ", kept) + " are kept.");
            }
        }
        lines.add("It reads about " + Figures.count(plan.sourceRows(), "source row") + ", and writes "
                + (plan.replaces() ? "at least " : "about ") + Figures.count(plan.keys(), "row")
                + " to the first target.");
        lines.add("Besides those of an audit, it needs these grants:");
        grants(plan).forEach(grant -> lines.add("  GRANT " + grant + " TO " + Quoting.identifier(user) + ";"));
        return lines;
    }

    private static List<String> grants(RepairPlan plan) {
        Set<String> grants = new LinkedHashSet<>();
        grants.add("CREATE DATABASE, CREATE TABLE, DROP TABLE, SELECT, INSERT ON " + WorkTables.DATABASE + ".*");
        Set<String> engines = new TreeSet<>(Set.of("Memory", "MergeTree"));
        for (TableRepair table : plan.tables()) {
            boolean attaches = table.hasReaders() || !table.replacements().isEmpty();
            grants.add((attaches ? "INSERT, ALTER DELETE ON " : "INSERT ON ")
                    + table.table().name().sql());
            if (attaches) {
                engines.add(requireNonNull(table.table().engine()).baseName());
            }
            table.tables().stream()
                    .filter(TableInfo::isReplicated)
                    .forEach(each ->
                            grants.add("SYSTEM SYNC REPLICA ON " + each.name().sql()));
        }
        engines.forEach(engine -> grants.add("TABLE ENGINE ON " + engine));
        return List.copyOf(grants);
    }
}
