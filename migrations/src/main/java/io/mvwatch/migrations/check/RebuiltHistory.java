package io.mvwatch.migrations.check;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.TtlRule;
import io.mvwatch.migrations.files.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds a target that is emptied and filled again from a source whose TTL has removed the oldest rows. Made-up rows never expire, so no run shows this. */
final class RebuiltHistory {
    private static final Map<String, Long> SECONDS = Map.of(
            "Second",
            1L,
            "Minute",
            60L,
            "Hour",
            3_600L,
            "Day",
            86_400L,
            "Week",
            604_800L,
            "Month",
            2_592_000L,
            "Quarter",
            7_776_000L,
            "Year",
            31_536_000L);

    private RebuiltHistory() {}

    static Optional<Finding> warning(Target old, Target target, Origins origins, List<Step> steps) {
        boolean emptied = steps.stream()
                .anyMatch(step -> step.changes().contains(old.name())
                        && step.removesRows()
                        && step.alterations().isEmpty());
        boolean keptOrCopied = origins.backfills().stream()
                .anyMatch(step -> step.copies().stream()
                        .anyMatch(copied ->
                                !old.schema().above(old.name()).contains(copied) || copied.equals(old.name())));
        if (!emptied || keptOrCopied) {
            return Optional.empty();
        }
        return origins.backfills().stream()
                .flatMap(step -> step.copies().stream())
                .flatMap(name -> old.schema().readable(name).stream())
                .filter(source -> lifetime(source) < Math.min(lifetime(old.table()), lifetime(target.table())))
                .findFirst()
                .map(source -> Finding.of(
                        FindingCode.MISSING_ROWS,
                        Severity.WARNING,
                        "expired",
                        target.name() + " is filled again from " + source.name()
                                + ", whose TTL is shorter, so it loses the history that " + source.name()
                                + " no longer has.",
                        "Copy the older rows from the old table before it is emptied or dropped."));
    }

    /** The shortest time for which a table keeps every row, in seconds. */
    private static long lifetime(TableInfo table) {
        return table.expiries().stream()
                .filter(rule -> rule.where() == null && !(rule.action() instanceof TtlRule.GroupBy))
                .flatMap(rule -> Expressions.find(rule.expiry(), Call.class).stream())
                .mapToLong(call ->
                        call.name().startsWith("toInterval") && call.arguments().get(0) instanceof Literal.Whole count
                                ? count.value().longValue()
                                        * SECONDS.getOrDefault(call.name().substring("toInterval".length()), 0L)
                                : Long.MAX_VALUE)
                .min()
                .orElse(Long.MAX_VALUE);
    }
}
