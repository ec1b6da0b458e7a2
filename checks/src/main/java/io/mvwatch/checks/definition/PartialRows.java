package io.mvwatch.checks.definition;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Suspicion;
import io.mvwatch.checks.shape.AggregateName;
import io.mvwatch.checks.shape.Output;
import io.mvwatch.checks.shape.QueryShape;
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
final class PartialRows implements DefinitionCheck {
    @Override
    public List<Suspicion> check(Subject subject) {
        TableInfo source = subject.source().orElse(null);
        if (source == null || subject.view().refreshable()) {
            return List.of();
        }
        if (source.kind() == TableKind.REPLACING) {
            return countsVersions(subject, source);
        }
        if (!source.kind().combines()
                || subject.lineage().writers(source.name()).isEmpty()) {
            return List.of();
        }
        Set<String> partial = source.columns().stream()
                .filter(source::combines)
                .map(ColumnInfo::name)
                .collect(Collectors.toSet());
        List<String> columns = subject.shape().outputs().stream()
                .filter(output -> subject.columnOf(output).isPresent() && misreads(subject, source, output, partial))
                .map(Output::name)
                .toList();
        List<Suspicion> found = new ArrayList<>();
        if (!columns.isEmpty()) {
            found.add(Suspicion.ofColumns(
                    finding(
                            "partial-rows",
                            Wording.list(columns) + " would need the merged rows of " + source.name()
                                    + ", but the view sees one partial row for each key and insert."),
                    Set.copyOf(columns)));
        }
        subject.shape().filters().stream()
                .filter(filter -> filter.sourceColumns().stream()
                                .anyMatch(name -> source.column(name)
                                        .filter(PartialRows.addsUp(source))
                                        .isPresent())
                        && !comparesWithZero(filter.expression()))
                .findFirst()
                .ifPresent(filter -> found.add(Suspicion.of(
                        finding(
                                "partial-filter",
                                "WHERE " + Wording.sql(filter.expression()) + " is tested on the partial rows of "
                                        + source.name() + ", not on its totals."),
                        Suspicion.Damage.ANY)));
        return found;
    }

    private static boolean misreads(Subject subject, TableInfo source, Output output, Set<String> partial) {
        boolean readsSum = output.value().sourceColumns().stream()
                .anyMatch(name -> source.column(name).filter(addsUp(source)).isPresent());
        if (!output.isAggregated()) {
            boolean readsPartial = !Collections.disjoint(output.value().sourceColumns(), partial);
            return (readsSum && subject.isGrouped())
                    || (readsPartial && subject.target().kind() == TableKind.REPLACING && !holdsOnlyAny(source, output))
                    || finishesState(subject, source, output);
        }
        return output.aggregates().stream().anyMatch(call -> {
            String base = AggregateName.base(call.name());
            Set<String> read = Expressions.freeNames(call);
            if (AggregateName.mergesStates(call.name())) {
                return false;
            }
            if (Collections.disjoint(read, partial)) {
                return base.equals("count") && fedWithGroups(subject, source);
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
    private static boolean finishesState(Subject subject, TableInfo source, Output output) {
        return subject.columnOf(output).filter(subject.target()::sums).isPresent()
                && output.value().sourceColumns().stream()
                        .flatMap(name -> source.column(name).stream())
                        .anyMatch(column -> column.type() instanceof AggregateFunctionType state
                                && !Combination.ofFunction(state.function()).equals(Combination.SUM));
    }

    private static Predicate<ColumnInfo> addsUp(TableInfo source) {
        return column -> source.sums(column) || column.typeName().startsWith("SimpleAggregateFunction(sum,");
    }

    private static boolean fedWithGroups(Subject subject, TableInfo source) {
        return subject.lineage().writers(source.name()).stream()
                .anyMatch(writer ->
                        writer.query() != null && subject.shapes().apply(writer).has(QueryShape.Feature.GROUPED));
    }

    private static boolean comparesWithZero(Expression condition) {
        return condition instanceof Expression.Call call && call.arguments().contains(Literal.of(0));
    }

    /** Only a note: the totals are right for as long as no row is ever replaced. */
    private static List<Suspicion> countsVersions(Subject subject, TableInfo source) {
        boolean adds = subject.shape().outputs().stream()
                .flatMap(output -> output.aggregates().stream())
                .anyMatch(call -> Combination.ofFunction(call.name()).equals(Combination.SUM));
        return !adds
                ? List.of()
                : List.of(Suspicion.of(
                        Finding.of(
                                FindingCode.BLOCK_DEPENDENT,
                                Severity.INFO,
                                "replacing-source",
                                "The view counts every version of a row, also those that " + source.name()
                                        + " later replaces; FINAL in a view does not change that.",
                                "If rows are ever sent again, use a refreshable view that reads the source with FINAL."),
                        Suspicion.Damage.NONE));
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
