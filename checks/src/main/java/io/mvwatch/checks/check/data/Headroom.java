package io.mvwatch.checks.check.data;

import io.mvwatch.checks.catalog.DdlScope;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.run.ComparedTarget;
import io.mvwatch.checks.compare.sampling.SliceTracker;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.type.IntegerType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Warns of sums that fill their integer column, which a merge wraps around without an error. */
final class Headroom {
    private static final double NEARLY_FULL = 0.75;

    private Headroom() {}

    static List<DefinitionIssue> of(ComparedTarget compared, String target, DdlScope scope) {
        SliceTracker tracker = compared.tracker();
        AuditPlan plan = compared.plan();
        if (!(plan.comparison() instanceof Comparison.Groups groups)
                || !plan.target().kind().combines()) {
            return List.of();
        }
        List<Measure> narrow = groups.measures().stream()
                .filter(measure -> measure.limit().isPresent())
                .toList();
        List<Double> peaks = tracker.comparable().stream()
                .flatMap(slice -> tracker.latest(slice).stream())
                .map(slice -> slice.outcome().counts())
                .reduce(ComparisonCounts.EMPTY, ComparisonCounts::plus)
                .peaks();
        List<DefinitionIssue> found = new ArrayList<>();
        for (int index = 0; index < peaks.size(); index++) {
            Measure measure = narrow.get(index);
            double share = peaks.get(index) / measure.limit().orElseThrow();
            if (share > NEARLY_FULL) {
                found.add(
                        issue(scope.on(scope.lineage().local(plan.target().name())), target, measure.column(), share));
            }
        }
        return found;
    }

    private static DefinitionIssue issue(String table, String target, PlannedColumn column, double share) {
        IntegerType type = (IntegerType) column.storedType().unwrapped();
        String wider = column.storedType()
                .toString()
                .replace(
                        type.toString(),
                        IntegerType.of(Long.SIZE, type.signed()).toString());
        boolean over = share > 1;
        Finding finding = Finding.of(
                FindingCode.SCHEMA_DRIFT,
                over ? Severity.CRITICAL : Severity.WARNING,
                "headroom of " + column.name(),
                "The largest sum in %s of %s is %.0f%% of what %s can hold, %s."
                        .formatted(
                                column.name(),
                                target,
                                100 * share,
                                type,
                                over
                                        ? "so merges wrap it around"
                                        : "and a larger one would wrap around without an error"),
                "Widen the column" + (over ? ", then audit again for the repair" : "") + ":\nALTER TABLE " + table
                        + " MODIFY COLUMN " + Quoting.identifier(column.name()) + " " + wider);
        return over
                ? DefinitionIssue.ofColumns(finding, Set.of(column.name()))
                : DefinitionIssue.of(finding, DefinitionIssue.Damage.NONE);
    }
}
