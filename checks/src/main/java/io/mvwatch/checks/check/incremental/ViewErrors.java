package io.mvwatch.checks.check.incremental;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.ViewQueries;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.plan.WrittenValues;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Runs a view's own query, with every output cast as its target would, to see whether it throws, and on which row. */
record ViewErrors(Connection connection, AuditPlan plan, int index) {
    private static final int LONGEST_ROW = 400;

    private record Ignored(long ignored) {}

    private record Part(String part, long rows) {}

    private record Shown(String row) {}

    Optional<Finding> find(Selection selection) {
        ViewInput input = input();
        Query query = everyOutput(input.query(), selection.onOutputs(plan, index));
        return failure(query).map(failure -> {
            List<Evidence.Fact> facts =
                    new ArrayList<>(List.of(new Evidence.Fact("exception", failure.getMessage(), true)));
            offendingRow(selection).ifPresent(row -> facts.add(new Evidence.Fact("row", row, true)));
            return Finding.of(
                            FindingCode.VIEW_ERRORS,
                            Severity.CRITICAL,
                            "source rows",
                            "The view's query throws on rows that "
                                    + input.source().name() + " holds.",
                            "Make the query accept every value, for example with an -OrNull or -OrZero conversion, then audit again for the repair.")
                    .withCause(
                            "An insert that holds such a row fails half-way, or goes on under materialized_views_ignore_errors. Either way the target lacks its whole block.")
                    .withEvidence(new Evidence(facts, null, null, Sql.print(query)));
        });
    }

    /** Halves the parts of the source, and then the rows of one part, until a single row is left. */
    private Optional<String> offendingRow(Selection selection) {
        TableInfo source = input().source();
        if (!source.kind().hasParts() || !source.name().equals(input().view().source())) {
            return Optional.empty();
        }
        Expression inRange = selection.onSource(plan, index).orElse(TRUE);
        List<Part> parts = connection.rows(
                Sql.print(select(
                        "SELECT mvw_part AS part, mvw_rows AS rows FROM _1",
                        select(
                                "SELECT _part AS mvw_part, max(_part_offset) + 1 AS mvw_rows FROM _1 WHERE _2 GROUP BY mvw_part",
                                source.name(),
                                inRange))),
                Part.class);
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        Part part = parts.get((int) bisect(
                parts.size(),
                (from, to) -> expression(
                        "_1 AND _part IN tuple('', _2)",
                        inRange,
                        parts.subList(from.intValue(), to.intValue()).stream()
                                .map(Part::part)
                                .toList())));
        BiFunction<Long, Long, Expression> rows = (from, to) -> expression(
                "_part = _1 AND _part_offset >= _2 AND _part_offset < _3 AND _4", part.part(), from, to, inRange);
        long offset = bisect(part.rows(), rows);
        Expression row = rows.apply(offset, offset + 1);
        List<Expression> texts = Stream.concat(
                        source.mergeKeyColumns().stream(),
                        input().analysis().sourceColumns().stream().sorted())
                .distinct()
                .filter(column -> source.column(column).isPresent())
                .map(column -> expression("concat(_1, ifNull(toString(_2), 'NULL'))", column + " = ", name(column)))
                .toList();
        return throwsOn(row)
                ? connection
                        .rows(
                                Sql.print(select(
                                        "SELECT mvw_row AS row FROM _1",
                                        select(
                                                "SELECT leftUTF8(arrayStringConcat([_1], ', '), _2) AS mvw_row FROM _3 WHERE _4",
                                                texts,
                                                LONGEST_ROW,
                                                source.name(),
                                                row))),
                                Shown.class)
                        .stream()
                        .map(Shown::row)
                        .findFirst()
                : Optional.empty();
    }

    private long bisect(long count, BiFunction<Long, Long, Expression> between) {
        long from = 0;
        long to = count;
        while (to - from > 1) {
            long middle = (from + to) / 2;
            if (throwsOn(between.apply(from, middle))) {
                to = middle;
            } else {
                from = middle;
            }
        }
        return from;
    }

    private boolean throwsOn(Expression sourceRows) {
        return failure(everyOutput(
                        ViewQueries.overSomeRows(input().query(), input().source(), sourceRows, Long.MAX_VALUE), TRUE))
                .isPresent();
    }

    private Query everyOutput(Query view, Expression condition) {
        TableInfo target = plan.target();
        List<Expression> values = target.columns().stream()
                .filter(column -> input().analysis().output(column.name()).isPresent())
                .map(column -> WrittenValues.stored(target, column, input()))
                .toList();
        return select("SELECT sum(ignore(0, _1)) AS ignored FROM _2 WHERE _3", values, view, condition);
    }

    private Optional<QueryFailure> failure(Query query) {
        try {
            connection.rows(Sql.print(query), Ignored.class);
            return Optional.empty();
        } catch (QueryFailure failure) {
            if (failure.kind() != QueryFailure.Kind.BAD_VALUE) {
                throw failure;
            }
            return Optional.of(failure);
        }
    }

    private ViewInput input() {
        return plan.inputs().get(index);
    }
}
