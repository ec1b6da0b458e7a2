package io.mvwatch.checks.definition;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.shape.TimeSteps;
import io.mvwatch.checks.shape.Traced;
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
final class ShrinkingHistory implements DefinitionCheck {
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
    public List<Suspicion> check(Subject subject) {
        RefreshClause refresh = subject.view().refresh();
        TableInfo source = subject.source().orElse(null);
        Optional<Long> kept = source == null ? Optional.empty() : lifetime(source);
        // A filter on the clock shows that the author wants only a recent window.
        if (refresh == null
                || refresh.append()
                || source == null
                || kept.isEmpty()
                || subject.shape().filters().stream().anyMatch(Traced::isVolatile)) {
            return List.of();
        }
        Optional<Long> wanted = lifetime(subject.target());
        if (wanted.isPresent() && wanted.get() <= kept.get()) {
            return List.of();
        }
        return List.of(Suspicion.of(
                Finding.of(
                        FindingCode.SCHEMA_DRIFT,
                        wanted.isPresent() ? Severity.WARNING : Severity.INFO,
                        "history",
                        "Each refresh replaces " + subject.targetName() + " with what " + source.name()
                                + " still holds, so the target keeps no more than " + "the source's TTL allows"
                                + (wanted.isPresent() ? ", although its own TTL is longer." : "."),
                        "To keep more history, refresh with APPEND and read only the latest period, or use an incremental view."),
                Suspicion.Damage.NONE));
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
