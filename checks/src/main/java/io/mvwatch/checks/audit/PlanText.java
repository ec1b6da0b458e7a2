package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.Planning;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.engine.sql.Sql;
import java.util.function.BiConsumer;

/** Writes out the plan for one target. It reads no table data. */
final class PlanText {
    private PlanText() {}

    static String of(NodeSnapshot node, Target target, AuditOptions options) {
        StringBuilder text =
                new StringBuilder(node.lineage().displayName(target.table()) + " on " + target.node() + "\n");
        BiConsumer<String, Object> line = (label, value) -> text.append(String.format(
                "  %-10s %s\n", label, value.toString().replace("\n", "\n" + " ".repeat(13))));
        Planning planning = node.planner().plan(target.table());
        if (planning instanceof Planning.Impossible impossible) {
            impossible.reasons().forEach((view, reason) -> line.accept("skipped", view + ": " + reason.why()));
            return text.toString();
        }
        AuditPlan plan = ((Planning.Planned) planning).plan();
        ComparisonQuery sql = new ComparisonQuery(
                plan,
                options.perView().apply(plan.inputs().get(0).view().name()).tolerance());
        plan.inputs()
                .forEach(input -> line.accept(
                        "view", input.view().name() + ", from " + input.source().name()));
        plan.unknownWriters().forEach((view, reason) -> line.accept("skipped", view + ": " + reason.why()));
        line.accept(
                "keys",
                plan.comparison().keys().stream().map(PlannedColumn::name).collect(joining(", ")));
        line.accept("values", String.join(", ", sql.shownColumns()));
        plan.leftOut().forEach(omission -> line.accept("left out", omission.what() + ": " + omission.why()));
        line.accept(
                "slices",
                (plan.timeKey() == null
                                ? "by a hash of the keys, as there is no time key"
                                : "along " + plan.timeKey().key().name())
                        + (options.full()
                                ? "; all of them"
                                : "; the totals of all, and a sample of "
                                        + Figures.count(options.budget(), "source row")));
        line.accept(
                "method",
                switch (options.method()) {
                    case REPLAY -> "replay: the reference engine runs the query below on rows read from the server";
                    case SERVER -> "server: ClickHouse runs the query below";
                    case AUTO ->
                        options.full()
                                ? "server, with a replay of what differs"
                                : "replay, or server if the reference engine does not support the query below";
                });
        long today = Math.floorDiv(node.lineage().schema().now().getEpochSecond(), TimeSteps.DAY) * TimeSteps.DAY;
        boolean timed = plan.timeKey() != null && plan.timeKey().isInstant();
        line.accept(
                timed ? "for today" : "query",
                Sql.print(sql.counts(
                        timed ? Selection.of(new Range(today, today + TimeSteps.DAY)) : Selection.EVERYTHING)));
        return text.toString();
    }
}
