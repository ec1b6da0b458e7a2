package io.mvwatch.migrations.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.Field;
import io.mvwatch.migrations.files.Location;
import io.mvwatch.migrations.rows.Subcolumns;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a view as it was and as it will be on the same rows, and reports how its output differs. */
record OutputChange(
        Runs runs,
        Results results,
        MaterializedView old,
        MaterializedView view,
        @Nullable Location location) {
    private static final int MOST_ROWS_TRIED = 500;
    private static final int EXAMPLES = 3;

    void run() {
        List<String> before = runs.old.engine().describe(requireNonNull(old.query())).stream()
                .map(Field::name)
                .toList();
        List<String> after = runs.fresh.engine().describe(requireNonNull(view.query())).stream()
                .map(Field::name)
                .toList();
        warnOfUnwritten(
                before.stream().filter(column -> !after.contains(column)).toList());
        if (old.refreshable() || view.refreshable()) {
            if (old.refreshable() && view.refreshable()) {
                note(
                        runs.old.engine().query(old.query()),
                        runs.migrated().engine().query(view.query()),
                        "the test rows");
            }
        } else if (old.source() != null
                && view.source() != null
                && runs.renames.from(old.source()).contains(view.source())) {
            List<Block> inputs = runs.old.views().inputs(old.name());
            warnOfFilter(Stream.concat(inputs.stream(), runs.fresh.views().inputs(view.name()).stream())
                    .toList());
            if (!inputs.isEmpty()) {
                Block rows = Block.concat(inputs.get(0).fields(), inputs);
                note(was(rows), is(rows), Figures.count(rows.rows(), "test row"));
            }
        } else {
            add(Finding.of(
                    FindingCode.SCHEMA_DRIFT,
                    Severity.INFO,
                    "output",
                    "It now reads " + view.source() + " instead of " + old.source()
                            + ", so its output cannot be compared with what it was.",
                    ""));
        }
    }

    private Block was(Block rows) {
        return runs.old.engine().output(old.name(), runs.renames.underBothNames(requireNonNull(old.source()), rows));
    }

    private Block is(Block rows) {
        return runs.fresh.engine().output(view.name(), runs.renames.underBothNames(requireNonNull(old.source()), rows));
    }

    private void warnOfUnwritten(List<String> gone) {
        Optional<TableInfo> target = runs.after.lineage().schema().table(view.target());
        Optional<TableInfo> formerTarget = runs.before.lineage().schema().table(old.target());
        // A column that the migrations give a default, or make computed, is meant to be left out.
        List<String> unwritten = gone.stream()
                .flatMap(name -> target.flatMap(table -> table.column(name)).stream())
                .filter(column -> column.expression() == null
                        || formerTarget
                                .flatMap(table -> table.column(column.name()))
                                .filter(former -> Objects.equals(column.expression(), former.expression()))
                                .isPresent())
                .map(ColumnInfo::name)
                .toList();
        if (!unwritten.isEmpty()
                && !results.has(
                        view.name(),
                        finding -> finding.code() == FindingCode.SCHEMA_DRIFT && finding.severity() != Severity.INFO)) {
            results.removeNote(view.name(), FindingCode.SCHEMA_DRIFT, "unfed");
            add(Finding.of(
                    FindingCode.SCHEMA_DRIFT,
                    Severity.WARNING,
                    "unwritten",
                    "The view no longer writes " + String.join(", ", unwritten) + " of " + runs.after.target(view)
                            + ", so new rows get the default there.",
                    "Put it back into the query, or drop the column if it is retired."));
        }
    }

    private void warnOfFilter(List<Block> inputs) {
        if (Subcolumns.analysis(requireNonNull(old.query()), runs.before.lineage())
                .filters()
                .equals(Subcolumns.analysis(requireNonNull(view.query()), runs.after.lineage())
                        .filters())) {
            return;
        }
        List<Block> passed = new ArrayList<>();
        for (Block block : inputs) {
            for (int row = 0; row < Math.min(block.rows(), MOST_ROWS_TRIED); row++) {
                Block one = block.slice(row, row + 1);
                if (was(one).rows() > 0) {
                    if (is(one).rows() > 0) {
                        return;
                    }
                    passed.add(one);
                }
            }
        }
        // HAVING may need several rows.
        if (!passed.isEmpty()
                && Queries.selects(requireNonNull(view.query())).stream().allMatch(select -> select.having() == null)) {
            Set<String> read = Stream.of(runs.before.analysis(old), runs.after.analysis(view))
                    .flatMap(analysis -> analysis.filters().stream())
                    .flatMap(filter -> filter.sourceColumns().stream())
                    .filter(name -> passed.stream().allMatch(row -> row.indexOf(name) >= 0))
                    .collect(toCollection(TreeSet::new));
            TextTable examples = new TextTable(
                    List.copyOf(read),
                    passed.stream()
                            .map(row -> read.stream()
                                    .map(name -> runs.scratch
                                            .texts(row, row.indexOf(name))
                                            .get(0))
                                    .toList())
                            .distinct()
                            .limit(EXAMPLES)
                            .toList());
            add(Finding.of(
                            FindingCode.MISSING_ROWS,
                            Severity.WARNING,
                            "filter",
                            "The new filter lets through none of the " + Figures.count(passed.size(), "test row")
                                    + " that the old one did.",
                            "Check the values in the filter, and their case.")
                    .withEvidence(new Evidence(
                            List.of(
                                    Evidence.Fact.of("Filter before", filters(old)),
                                    Evidence.Fact.of("Filter after", filters(view))),
                            new Difference(null, examples.rows().size(), (long) passed.size(), List.of(), examples),
                            null,
                            null)));
        }
    }

    private static String filters(MaterializedView of) {
        List<Expression> conditions = Queries.selects(requireNonNull(of.query())).stream()
                .flatMap(select -> Stream.ofNullable(select.where()))
                .toList();
        return conditions.isEmpty() ? "none" : Sql.print(Expressions.and(conditions));
    }

    private void note(Block was, Block is, String input) {
        List<List<String>> rows = new ArrayList<>();
        List<String> changed = new ArrayList<>();
        for (String column : Stream.concat(was.fields().stream(), is.fields().stream())
                .map(Field::name)
                .distinct()
                .toList()) {
            List<String> before = summary(was, column, runs.before.analysis(old));
            List<String> after = summary(is, column, runs.after.analysis(view));
            boolean retyped =
                    !before.isEmpty() && !after.isEmpty() && !type(was, column).equals(type(is, column));
            boolean isVolatile = runs.after
                    .analysis(view)
                    .output(column)
                    .filter(output -> output.value().isVolatile() && was.indexOf(column) >= 0)
                    .isPresent();
            if (retyped
                    || (!isVolatile && (!before.equals(after) || was.indexOf(column) < 0 || is.indexOf(column) < 0))) {
                changed.add(column);
                rows.add(List.of(
                        column, shown(was, column, before, after, retyped), shown(is, column, after, before, retyped)));
            }
        }
        String counts = was.rows() == is.rows()
                ? Figures.count(is.rows(), "row") + " as before"
                : Figures.count(is.rows(), "row") + " instead of " + was.rows();
        add(Finding.of(
                        FindingCode.SCHEMA_DRIFT,
                        Severity.INFO,
                        "output",
                        "For " + input + " the changed query gives " + counts
                                + (changed.isEmpty()
                                        ? ", with the same values."
                                        : ", and differs in " + String.join(", ", changed) + "."),
                        "")
                .withEvidence(new Evidence(
                        List.of(),
                        rows.isEmpty()
                                ? null
                                : new Difference(
                                        null,
                                        rows.size(),
                                        null,
                                        changed,
                                        new TextTable(List.of("column", "before", "after"), rows)),
                        null,
                        null)));
    }

    /** The total of a count or a sum, which does not depend on the groups, and the distinct values of any other column. */
    private List<String> summary(Block output, String column, ViewAnalysis analysis) {
        if (output.indexOf(column) < 0) {
            return List.of();
        }
        List<String> texts = runs.scratch.texts(output, output.indexOf(column));
        boolean adds = analysis.output(column)
                .flatMap(Output::soleAggregate)
                .filter(call -> AggregateName.base(call.name()).matches("count|sum"))
                .isPresent();
        return adds
                ? List.of(texts.stream()
                                .filter(text -> text.matches("-?[\\d.]+"))
                                .map(BigDecimal::new)
                                .reduce(BigDecimal.ZERO, BigDecimal::add)
                                .stripTrailingZeros()
                                .toPlainString()
                        + " in all")
                : texts.stream().distinct().sorted().toList();
    }

    private static String shown(Block output, String column, List<String> own, List<String> others, boolean withType) {
        if (output.indexOf(column) < 0) {
            return "not written";
        }
        List<String> telling =
                own.stream().sorted(Comparator.comparing(others::contains)).toList();
        return (withType ? type(output, column) + ": " : "")
                + (own.isEmpty()
                        ? "no rows"
                        : telling.stream()
                                .limit(EXAMPLES)
                                .map(text -> text.isEmpty() ? "''" : text)
                                .collect(joining(", ")))
                + (own.size() > EXAMPLES ? ", …" : "");
    }

    private static String type(Block output, String column) {
        return output.type(output.indexOf(column)).plain().toString();
    }

    private void add(Finding finding) {
        results.add(view.name(), finding, location);
    }
}
