package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.RefreshClause;
import io.mvwatch.engine.sql.TtlRule;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a replacing refresh over a source that expires, which cuts the target's history down to the source's. */
final class ShrinkingHistory implements DefinitionRule {
    private static final Map<String, Long> SECONDS = Map.of(
            "toIntervalSecond",
            1L,
            "toIntervalMinute",
            60L,
            "toIntervalHour",
            3_600L,
            "toIntervalDay",
            TimeSteps.DAY,
            "toIntervalWeek",
            7 * TimeSteps.DAY,
            "toIntervalMonth",
            30 * TimeSteps.DAY,
            "toIntervalQuarter",
            90 * TimeSteps.DAY,
            "toIntervalYear",
            360 * TimeSteps.DAY);

    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        RefreshClause refresh = context.view().refresh();
        TableInfo source = context.source().orElse(null);
        Optional<Long> kept = source == null ? Optional.empty() : lifetime(source);
        // A filter on the clock shows that the author wants only a recent window.
        if (refresh == null
                || refresh.append()
                || source == null
                || kept.isEmpty()
                || context.analysis().filters().stream().anyMatch(SourceExpression::isVolatile)) {
            return List.of();
        }
        Optional<Long> wanted = lifetime(context.target());
        if (wanted.isPresent() && wanted.get() <= kept.get()) {
            return List.of();
        }
        return List.of(DefinitionIssue.of(
                Finding.of(
                        FindingCode.SCHEMA_DRIFT,
                        wanted.isPresent() ? Severity.WARNING : Severity.INFO,
                        "history",
                        "Each refresh replaces " + context.targetName() + " with what " + source.name()
                                + " still holds, so the target keeps no more than " + "the source's TTL allows"
                                + (wanted.isPresent() ? ", although its own TTL is longer." : "."),
                        "To keep more history, refresh with APPEND and read only the latest period, or use an incremental view."),
                DefinitionIssue.Damage.NONE));
    }

    /** About how many seconds a table keeps every row, if its TTL is a time plus a constant interval. */
    private static Optional<Long> lifetime(TableInfo table) {
        return table.expiries().stream()
                .filter(rule -> rule.where() == null && rule.action() instanceof TtlRule.Delete)
                .flatMap(rule -> Expressions.find(rule.expiry(), Expression.Call.class).stream())
                .flatMap(
                        call -> call.arguments().size() == 1 && call.arguments().get(0) instanceof Literal.Whole count
                                ? Stream.ofNullable(SECONDS.get(call.name()))
                                        .map(unit -> unit * count.value().longValue())
                                : Stream.empty())
                .min(Comparator.naturalOrder());
    }
}
