package io.mvwatch.checks.audit;

import io.mvwatch.checks.check.system.SystemCheckOptions;
import io.mvwatch.checks.compare.recheck.MethodChoice;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * How to audit.
 *
 * @param wanted the views to report on
 * @param full whether to compare all history, and not a sample
 * @param budget the source rows to compare for each target in one audit
 * @param settleTime how long a difference must last
 * @param hideRowValues whether to keep the data itself out of findings and verdicts
 */
public record AuditOptions(
        Predicate<TableName> wanted,
        boolean full,
        MethodChoice method,
        long budget,
        Duration settleTime,
        boolean hideRowValues,
        Function<TableName, ViewOptions> perView,
        SystemCheckOptions systemChecks) {
    public static final AuditOptions DEFAULT = new AuditOptions(
            view -> true,
            false,
            MethodChoice.AUTO,
            1_000_000,
            Duration.ofSeconds(2),
            false,
            view -> ViewOptions.DEFAULT,
            SystemCheckOptions.DEFAULT);

    public AuditOptions withWanted(Predicate<TableName> views) {
        return new AuditOptions(views, full, method, budget, settleTime, hideRowValues, perView, systemChecks);
    }

    public AuditOptions withDepth(boolean allHistory, MethodChoice newMethod, long newBudget) {
        return new AuditOptions(
                wanted, allHistory, newMethod, newBudget, settleTime, hideRowValues, perView, systemChecks);
    }

    public AuditOptions withSettleTime(Duration time) {
        return new AuditOptions(wanted, full, method, budget, time, hideRowValues, perView, systemChecks);
    }

    public AuditOptions withViews(boolean hide, Function<TableName, ViewOptions> options) {
        return new AuditOptions(wanted, full, method, budget, settleTime, hide, options, systemChecks);
    }

    public AuditOptions withSystemChecks(SystemCheckOptions thresholds) {
        return new AuditOptions(wanted, full, method, budget, settleTime, hideRowValues, perView, thresholds);
    }
}
