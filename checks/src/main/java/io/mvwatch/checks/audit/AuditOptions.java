package io.mvwatch.checks.audit;

import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.check.system.SystemCheckOptions;
import io.mvwatch.checks.compare.run.ComparisonOptions;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.engine.sql.TableName;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How to audit.
 *
 * @param wanted the views to report on
 * @param full whether to compare all history key by key, and not a sample
 * @param budget the source rows in the sample of each target
 * @param settleTime how long a difference must last
 * @param hideRowValues whether to keep the data itself out of findings and verdicts
 */
public record AuditOptions(
        Predicate<TableName> wanted,
        boolean full,
        MethodChoice method,
        long budget,
        History history,
        Duration settleTime,
        boolean hideRowValues,
        Function<TableName, ViewOptions> perView,
        SystemCheckOptions systemChecks) {
    public static final AuditOptions DEFAULT = new AuditOptions(
            view -> true,
            false,
            MethodChoice.AUTO,
            1_000_000,
            new History(Duration.ofMinutes(2), 0.01),
            Duration.ofSeconds(2),
            false,
            view -> ViewOptions.DEFAULT,
            SystemCheckOptions.DEFAULT);

    /**
     * What is spent on the history outside the sample.
     *
     * @param totalsTime how long the totals of one target may take
     * @param dailyShare the share of unchanged history that the agent compares key by key again each day
     */
    public record History(Duration totalsTime, double dailyShare) {}

    public AuditOptions withWanted(Predicate<TableName> views) {
        return new AuditOptions(views, full, method, budget, history, settleTime, hideRowValues, perView, systemChecks);
    }

    public AuditOptions withDepth(boolean allHistory, MethodChoice newMethod, long newBudget) {
        return new AuditOptions(
                wanted, allHistory, newMethod, newBudget, history, settleTime, hideRowValues, perView, systemChecks);
    }

    public AuditOptions withHistory(History limits) {
        return new AuditOptions(wanted, full, method, budget, limits, settleTime, hideRowValues, perView, systemChecks);
    }

    public AuditOptions withSettleTime(Duration time) {
        return new AuditOptions(wanted, full, method, budget, history, time, hideRowValues, perView, systemChecks);
    }

    public AuditOptions withViews(boolean hide, Function<TableName, ViewOptions> options) {
        return new AuditOptions(wanted, full, method, budget, history, settleTime, hide, options, systemChecks);
    }

    /** Lets repairs remove or overwrite rows of every target. */
    public AuditOptions trustingSources() {
        return withViews(
                hideRowValues,
                perView.andThen(own -> new ViewOptions(own.since(), own.tolerance(), own.ignored(), true)));
    }

    public AuditOptions withSystemChecks(SystemCheckOptions thresholds) {
        return new AuditOptions(wanted, full, method, budget, history, settleTime, hideRowValues, perView, thresholds);
    }

    /** For the target of these views: the latest start and the widest tolerance hold. */
    public ComparisonOptions comparing(List<MaterializedView> writers, @Nullable TimeRange forced) {
        List<ViewOptions> own =
                writers.stream().map(view -> perView.apply(view.name())).toList();
        return new ComparisonOptions(
                full,
                method,
                budget,
                history.totalsTime(),
                history.dailyShare(),
                settleTime,
                own.stream().mapToDouble(ViewOptions::tolerance).max().orElse(ViewOptions.DEFAULT_TOLERANCE),
                own.stream()
                        .map(ViewOptions::since)
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                hideRowValues,
                forced);
    }
}
