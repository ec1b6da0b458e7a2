package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds two views that write the same rows into one target. */
final class DuplicateView implements DefinitionRule {
    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        List<DefinitionIssue> found = new ArrayList<>();
        for (MaterializedView other : context.siblings()) {
            if (replaces(context.view()) && replaces(other)) {
                found.add(issue(
                        Severity.WARNING,
                        other,
                        "Each refresh of " + other.name() + " replaces all that this view wrote into "
                                + context.targetName() + ".",
                        "Give each view a target of its own, or join their queries with UNION ALL."));
            } else if (replaces(context.view()) || replaces(other)) {
                MaterializedView replacing = replaces(other) ? other : context.view();
                found.add(issue(
                        Severity.WARNING,
                        other,
                        "Each refresh of " + replacing.name() + " wipes what "
                                + (replaces(other) ? context.view() : other).name() + " writes into "
                                + context.targetName() + ".",
                        "Drop the view that is no longer needed, or give each view a target of its own."));
            } else if (!context.view().refreshable()
                    && !other.refreshable()
                    && Objects.equals(other.source(), context.view().source())) {
                overlap(context, other).ifPresent(found::add);
            }
        }
        return found;
    }

    private static Optional<DefinitionIssue> overlap(ViewContext context, MaterializedView other) {
        ViewAnalysis own = context.analysis();
        ViewAnalysis theirs = context.analyses().apply(other);
        List<SourceExpression> ownFilters = own.filters();
        List<SourceExpression> theirFilters = theirs.filters();
        if (!(ownFilters.containsAll(theirFilters) || theirFilters.containsAll(ownFilters))
                || !writeSameValues(own, theirs)
                || !sameOtherClauses(context.query(), Objects.requireNonNull(other.query()))) {
            return Optional.empty();
        }
        boolean identical = ownFilters.containsAll(theirFilters) && theirFilters.containsAll(ownFilters);
        MaterializedView older = Collections.min(
                List.of(context.view(), other),
                Comparator.comparing(MaterializedView::changedAt).thenComparing(MaterializedView::name));
        String summary = other.name() + (identical ? " writes the same rows" : " writes some of the same rows")
                + " into " + context.targetName();
        if (absorbsRepeats(context)) {
            return Optional.of(issue(
                    Severity.INFO,
                    other,
                    summary + ", whose merges absorb the repeats.",
                    "Drop one of the two to save the work."));
        }
        return Optional.of(
                identical
                        ? issue(
                                Severity.CRITICAL,
                                other,
                                summary + ", so they count twice.",
                                "Drop one of the two, then rebuild the period in which both ran:\nDROP VIEW "
                                        + context.scope().on(older.name()))
                        : issue(
                                Severity.WARNING,
                                other,
                                summary + ": those that pass both filters count twice.",
                                "Drop one of the two, or make their WHERE conditions exclude each other."));
    }

    /** Views that fill different measures of the same keys complement each other. */
    private static boolean writeSameValues(ViewAnalysis own, ViewAnalysis theirs) {
        Set<Output> ownKeys = comparable(own, false);
        if (!ownKeys.equals(comparable(theirs, false))) {
            return false;
        }
        Set<Output> ownMeasures = comparable(own, true);
        Set<Output> theirMeasures = comparable(theirs, true);
        return ownMeasures.containsAll(theirMeasures) || theirMeasures.containsAll(ownMeasures);
    }

    private static Set<Output> comparable(ViewAnalysis analysis, boolean aggregated) {
        return analysis.outputs().stream()
                .filter(output -> output.isAggregated() == aggregated)
                .map(output -> new Output(
                        output.name(),
                        new SourceExpression(Expressions.rewrite(output.value().expression(), DuplicateView::spelling)),
                        List.of(),
                        Literal.NULL))
                .collect(Collectors.toSet());
    }

    private static Expression spelling(Expression node) {
        if (!(node instanceof Expression.Call call)) {
            return node;
        }
        boolean countsRows = call.name().equalsIgnoreCase("count")
                && call.arguments().stream()
                        .allMatch(argument ->
                                argument instanceof Expression.Asterisk || argument instanceof Literal.Whole);
        return countsRows
                ? Expression.Call.of("count")
                : call.withName(call.name().toLowerCase(Locale.ROOT));
    }

    /** A shape does not tell joins, HAVING and limits apart. */
    private static boolean sameOtherClauses(Query own, Query theirs) {
        Function<Query, List<List<@Nullable Object>>> clauses = query -> SourcePath.levels(query).stream()
                .map(SourcePath::first)
                .map(select -> Arrays.<@Nullable Object>asList(
                        select.having(),
                        select.qualify(),
                        select.limit(),
                        select.limitBy(),
                        select.from() instanceof Relation.ArrayJoin join ? join.arrays() : null))
                .filter(each -> each.stream().anyMatch(Objects::nonNull))
                .toList();
        boolean joins =
                !SourcePath.joins(own).isEmpty() || !SourcePath.joins(theirs).isEmpty();
        return joins ? own.equals(theirs) : clauses.apply(own).equals(clauses.apply(theirs));
    }

    private static boolean absorbsRepeats(ViewContext context) {
        return context.target().kind() == TableKind.REPLACING || BlockDependent.ignoresRepeats(context);
    }

    private static boolean replaces(MaterializedView view) {
        return view.refresh() != null && !view.refresh().append();
    }

    private static DefinitionIssue issue(Severity severity, MaterializedView other, String summary, String advice) {
        return DefinitionIssue.of(
                Finding.of(FindingCode.DUPLICATE_VIEW, severity, other.name().toString(), summary, advice),
                DefinitionIssue.Damage.SURPLUS_ROWS);
    }
}
