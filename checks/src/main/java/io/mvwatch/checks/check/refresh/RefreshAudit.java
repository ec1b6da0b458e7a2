package io.mvwatch.checks.check.refresh;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.Compared;
import io.mvwatch.checks.check.ComparisonOptions;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.engine.sql.RefreshClause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks at what a refreshable view has left in its target. A view that has run counts as verified even where that cannot be compared. */
public record RefreshAudit(Connection connection, Lineage lineage, Planner planner, ComparisonOptions depth) {
    /** {@code previous} is kept while neither side has changed. */
    public Compared run(MaterializedView view, RefreshStatus status, @Nullable Compared previous) {
        RefreshClause clause = view.refresh();
        TableInfo target = lineage.schema().table(view.target()).orElse(null);
        try {
            if (clause == null || target == null || view.query() == null) {
                throw new CannotCompare("mvwatch cannot read its definition or its target's");
            }
            if (clause.append()) {
                List<Finding> findings = new Snapshots(connection, lineage, view, target)
                        .check(clause, status.state().lastSuccess());
                return new Compared(
                        scheduleOnly("an APPEND view keeps what its sources held at each refresh")
                                .verification(),
                        findings);
            }
            return new Contents(connection, lineage, view, depth).compare(planner, status.settled(), previous);
        } catch (CannotCompare obstacle) {
            return scheduleOnly(obstacle.reason());
        }
    }

    private Compared scheduleOnly(String why) {
        return new Compared(
                new Verification(
                        Method.NONE,
                        null,
                        null,
                        null,
                        0,
                        0,
                        0,
                        lineage.schema().now(),
                        List.of(),
                        List.of(new Omission(Omission.Kind.RANGE, "the target's contents", why))),
                List.of());
    }
}
