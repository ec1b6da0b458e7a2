package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.type.AggregateFunctionType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds views that take a merging source's rows for final, although they see each row as it was inserted. */
final class PartialRows implements DefinitionRule {
    @Override
    public List<DefinitionIssue> check(ViewContext context) {
        TableInfo source = context.source().orElse(null);
        if (source == null || context.view().refreshable()) {
            return List.of();
        }
        if (source.kind() == TableKind.REPLACING) {
            return countsVersions(context, source);
        }
        if (source.kind() == TableKind.COLLAPSING) {
            return ignoresSign(context, source);
        }
        if (!source.kind().combines()
                || context.lineage().writers(source.name()).isEmpty()) {
            return List.of();
        }
        Set<String> partial = source.columns().stream()
                .filter(source::combines)
                .map(ColumnInfo::name)
                .collect(Collectors.toSet());
        List<String> columns = context.analysis().outputs().stream()
                .filter(output -> context.columnOf(output).isPresent() && misreads(context, source, output, partial))
                .map(Output::name)
                .toList();
        List<DefinitionIssue> found = new ArrayList<>();
        if (!columns.isEmpty()) {
            found.add(DefinitionIssue.ofColumns(
                    finding(
                            "partial-rows",
                            Wording.list(columns) + " would need the merged rows of " + source.name()
                                    + ", but the view sees one partial row for each key and insert."),
                    Set.copyOf(columns)));
        }
        context.analysis().filters().stream()
                .filter(filter -> filter.sourceColumns().stream()
                                .anyMatch(name -> source.column(name)
                                        .filter(PartialRows.addsUp(source))
                                        .isPresent())
                        && !comparesWithZero(filter.expression()))
                .findFirst()
                .ifPresent(filter -> found.add(DefinitionIssue.of(
                        finding(
                                "partial-filter",
                                "WHERE " + Wording.sql(filter.expression()) + " is tested on the partial rows of "
                                        + source.name() + ", not on its totals."),
                        DefinitionIssue.Damage.ANY)));
        return found;
    }

    private static boolean misreads(ViewContext context, TableInfo source, Output output, Set<String> partial) {
        boolean readsSum = output.value().sourceColumns().stream()
                .anyMatch(name -> source.column(name).filter(addsUp(source)).isPresent());
        if (!output.isAggregated()) {
            boolean readsPartial = !Collections.disjoint(output.value().sourceColumns(), partial);
            return (readsSum && context.isGrouped())
                    || (readsPartial && context.target().kind() == TableKind.REPLACING && !holdsOnlyAny(source, output))
                    || finishesState(context, source, output);
        }
        return output.aggregates().stream().anyMatch(call -> {
            String base = AggregateName.base(call.name());
            Set<String> read = Expressions.freeNames(call);
            if (AggregateName.mergesStates(call.name())) {
                return false;
            }
            if (Collections.disjoint(read, partial)) {
                return base.equals("count") && fedWithGroups(context, source);
            }
            return !base.startsWith(Combination.SUM)
                    && read.stream()
                            .anyMatch(name ->
                                    source.column(name).filter(addsUp(source)).isPresent());
        });
    }

    private static boolean holdsOnlyAny(TableInfo source, Output output) {
        return output.value().sourceColumns().stream()
                .flatMap(name -> source.column(name).stream())
                .filter(source::combines)
                .allMatch(column -> column.typeName().matches("(?s)\\w+\\(any(Last)?,.*"));
    }

    /** Finished sums and counts still add up; no other finished state does. */
    private static boolean finishesState(ViewContext context, TableInfo source, Output output) {
        return context.columnOf(output).filter(context.target()::sums).isPresent()
                && output.value().sourceColumns().stream()
                        .flatMap(name -> source.column(name).stream())
                        .anyMatch(column -> column.type() instanceof AggregateFunctionType state
                                && !Combination.ofFunction(state.function()).equals(Combination.SUM));
    }

    private static Predicate<ColumnInfo> addsUp(TableInfo source) {
        return column -> source.sums(column) || column.typeName().startsWith("SimpleAggregateFunction(sum,");
    }

    private static boolean fedWithGroups(ViewContext context, TableInfo source) {
        return context.lineage().writers(source.name()).stream()
                .anyMatch(writer -> writer.query() != null
                        && context.analyses().apply(writer).has(ViewAnalysis.Feature.GROUPED));
    }

    private static boolean comparesWithZero(Expression condition) {
        return condition instanceof Expression.Call call && call.arguments().contains(Literal.of(0));
    }

    /** Only a note: the totals are right for as long as no row is ever replaced. */
    private static List<DefinitionIssue> countsVersions(ViewContext context, TableInfo source) {
        return !adds(context)
                ? List.of()
                : List.of(DefinitionIssue.of(
                        Finding.of(
                                FindingCode.BLOCK_DEPENDENT,
                                Severity.INFO,
                                "replacing-source",
                                "The view counts every version of a row, also those that " + source.name()
                                        + " later replaces; FINAL in a view does not change that.",
                                "If rows are ever sent again, use a refreshable view that reads the source with FINAL."),
                        DefinitionIssue.Damage.NONE));
    }

    /** Only a note: the totals are right for as long as no row is ever cancelled. */
    private static List<DefinitionIssue> ignoresSign(ViewContext context, TableInfo source) {
        return source.engineColumns().stream()
                .limit(1)
                .filter(sign ->
                        adds(context) && !context.analysis().sourceColumns().contains(sign))
                .map(sign -> DefinitionIssue.of(
                        Finding.of(
                                FindingCode.BLOCK_DEPENDENT,
                                Severity.INFO,
                                "collapsing-source",
                                "The view does not read " + sign + ", so it adds up the rows that cancel others in "
                                        + source.name() + " too.",
                                "Multiply each sum by " + sign + ", and write sum(" + sign + ") for a count."),
                        DefinitionIssue.Damage.NONE))
                .toList();
    }

    private static boolean adds(ViewContext context) {
        return context.analysis().outputs().stream()
                .flatMap(output -> output.aggregates().stream())
                .anyMatch(call -> Combination.ofFunction(call.name()).equals(Combination.SUM));
    }

    private static Finding finding(String subject, String summary) {
        return Finding.of(
                FindingCode.BLOCK_DEPENDENT,
                Severity.WARNING,
                subject,
                summary,
                "Between the levels of a cascade pass on only sums and states, or make the view refreshable.");
    }
}
