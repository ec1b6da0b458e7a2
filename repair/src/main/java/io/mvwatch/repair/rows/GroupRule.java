package io.mvwatch.repair.rows;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.aggregate;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.any;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.MeasurePlanner;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.AggregateFunctionType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** For a target whose rows of one key are combined by aggregates. */
final class GroupRule {
    private final Sides sides;
    private final TableInfo target;
    private final Comparison.Groups groups;

    GroupRule(Sides sides, Comparison.Groups groups) {
        this.sides = sides;
        this.target = sides.plan().target();
        this.groups = groups;
    }

    /** Why a key that the target has cannot be completed by one more row. */
    Optional<String> whyNoTopUp() {
        return sides.columns().stream()
                .filter(column -> measure(column)
                        .map(measure -> !mergesAsMeant(measure, column)
                                || !(TopUp.subtracts(measure) || measure.ignoresRepeats()))
                        .orElse(isUnknownAggregate(column)))
                .findFirst()
                .map(column -> "no row can be computed that would complete the stored values of " + column.name());
    }

    /** Why the rows of a key cannot be replaced by one. */
    Optional<String> whyNoReplacement() {
        return sides.columns().stream()
                .filter(this::keepsRowsApart)
                .findFirst()
                .map(column ->
                        "the stored values of " + column.name() + " cannot be computed again, and would be lost");
    }

    KeyRule rule(Source source) {
        List<Expression> folds = new ArrayList<>();
        for (ColumnInfo column : sides.columns()) {
            if (fold(column).isPresent()) {
                folds.add(alias(combined(column, Sides.EXPECTED), Sql.columnName(expected(column))));
                folds.add(alias(combined(column, Sides.STORED), Sql.columnName(stored(column))));
            }
        }
        // A stored row if there is one, so that no merge can pick another value than it would have.
        folds.add(expression(
                "argMin(_1, mvw_expected) AS mvw_plain",
                sides.row(column -> fold(column).isPresent() ? FALSE : sides.value(column))));
        Expression missing = expression("[_1]", sides.row(this::missing));
        if (whyNoReplacement().isPresent()) {
            folds.add(expression("groupArrayIf(_1, _2) AS mvw_rows", sides.row(), Sides.EXPECTED));
            missing = expression("if(_1, mvw_rows, _2)", Sides.ABSENT, missing);
        }
        Expression grows = grows(source, folds);
        Expression topsUp = topsUp(source, folds);
        Expression dropped = groups.dropsZeroRows() ? sumsAreZero() : FALSE;
        return new KeyRule(
                folds,
                List.of(),
                expression("mvw_ne > 0 AND if(_1, NOT _2, _3)", Sides.ABSENT, dropped, grows),
                any(List.of(Sides.ABSENT, topsUp)),
                groups.measures().stream()
                        .filter(TopUp::isExactSum)
                        .flatMap(measure -> Stream.of(result(measure, this::expected), result(measure, this::stored)))
                        .toList(),
                missing,
                expression("arraySlice([_1], 1, mvw_ne > 0)", sides.row(this::replacement)));
    }

    /** Whether a key that both sides have is short of rows. A count of rows settles it alone. */
    private Expression grows(Source source, List<Expression> folds) {
        Optional<Measure> count = groups.monotonicValue()
                .filter(measure -> measure.tallies() == Measure.Tallies.ROWS && source != Source.SUPERSET);
        List<Expression> signs = new ArrayList<>();
        for (Measure measure : count.map(List::of).orElse(groups.measures())) {
            if (isGrowingSum(measure)) {
                signs.add(compare("ifNull(_1, 0) > ifNull(_2, 0)", measure));
            } else if (measure.ignoresRepeats()
                    && (measure.match() != Measure.Match.UNTIED || source == Source.SUPERSET)) {
                String name = "mvw_gains" + signs.size();
                folds.add(alias(
                        expression(
                                "toString(tuple(_1)) != toString(tuple(_2))",
                                finished(measure, TRUE),
                                finished(measure, Sides.STORED)),
                        name));
                signs.add(name(name));
            } else if (source == Source.SUPERSET && TopUp.subtracts(measure)) {
                signs.add(compare("toString(tuple(_1)) != toString(tuple(_2))", measure));
            }
        }
        return any(signs);
    }

    private Expression topsUp(Source source, List<Expression> folds) {
        boolean needsWholeSource =
                groups.measures().stream().anyMatch(measure -> TopUp.subtracts(measure) && !isGrowingSum(measure));
        if (whyNoTopUp().isPresent()
                || (needsWholeSource && source == Source.INCOMPLETE)
                || (source == Source.SUPERSET && sides.uncompared().stream().anyMatch(target::combines))) {
            return FALSE;
        }
        List<Expression> conditions = new ArrayList<>(groups.measures().stream()
                .filter(GroupRule::isGrowingSum)
                .map(measure -> compare("ifNull(_1, 0) >= ifNull(_2, 0)", measure))
                .toList());
        List<ColumnInfo> lookedUp = sides.uncompared().stream()
                .filter(column -> keepsRowsApart(column) && sides.followsSourceRow(column))
                .toList();
        if (!lookedUp.isEmpty()) {
            // With several values under one key, nothing tells which of them the missing rows had.
            folds.add(expression(
                    "uniqExactIf(_1, _2) = 1 AND uniqExactIf(_1, _3) = 1 AS mvw_one_value",
                    sides.hash(lookedUp),
                    Sides.EXPECTED,
                    Sides.STORED));
            conditions.add(name("mvw_one_value"));
        }
        return all(conditions);
    }

    private Expression missing(ColumnInfo column) {
        if (fold(column).isEmpty()) {
            return sides.element(name("mvw_plain"), column);
        }
        Measure measure = measure(column).orElse(null);
        if (measure != null && !TopUp.subtracts(measure)) {
            return expected(column);
        }
        Expression further =
                measure == null ? neutral(column) : TopUp.difference(measure, expected(column), stored(column));
        return expression("if(_1, _2, CAST(_3, _4))", Sides.ABSENT, expected(column), further, Sides.plainType(column));
    }

    /** A value that leaves the stored one as it is. */
    private Expression neutral(ColumnInfo column) {
        boolean repeatable = !(column.type() instanceof AggregateFunctionType)
                && fold(column).orElseThrow().matches("(any|min|max|groupUniqArray|groupBit(And|Or)).*");
        return repeatable ? stored(column) : expression("defaultValueOfTypeName(_1)", Sides.plainType(column));
    }

    private Expression replacement(ColumnInfo column) {
        if (fold(column).isEmpty()) {
            return sides.element(name("mvw_plain"), column);
        }
        return measure(column).isPresent()
                ? expected(column)
                : expression("if(_1, _2, _3)", Sides.ABSENT, expected(column), stored(column));
    }

    /** Whether rows that differ in the column must not be made one, as neither a merge nor a reader would. */
    private boolean keepsRowsApart(ColumnInfo column) {
        return measure(column)
                .map(measure -> measure.judged() != Measure.Judged.ALWAYS)
                .orElse(!sides.isCompared(column)
                        && (!target.kind().merges() || target.mergeKeyColumns().contains(column.name())));
    }

    private boolean isUnknownAggregate(ColumnInfo column) {
        return !target.kind().combines() && sides.isAggregated(column);
    }

    /** In a table that merges nothing, its readers combine the rows of a key. */
    private boolean mergesAsMeant(Measure measure, ColumnInfo column) {
        return measure.judged() == Measure.Judged.ALWAYS
                && (target.combines(column) || !target.kind().merges());
    }

    private Expression sumsAreZero() {
        boolean unknownSum = sides.uncompared().stream().anyMatch(target::sums);
        List<Expression> zeros = groups.measures().stream()
                .filter(Measure::isAdditive)
                .map(measure -> compare("ifNull(_1 = 0, 1)", measure))
                .toList();
        return unknownSum && zeros.isEmpty() ? FALSE : all(zeros);
    }

    private Expression combined(ColumnInfo column, Expression side) {
        String combinators = column.type() instanceof AggregateFunctionType ? "StateIf" : "If";
        List<String> parameters = MeasurePlanner.parameters(requireNonNull(column.type()));
        return expression(
                "CAST(_1, _2)",
                aggregate(fold(column).orElseThrow() + combinators, parameters, sides.value(column), side),
                Sides.plainType(column));
    }

    private Expression finished(Measure measure, Expression side) {
        Expression value = aggregate(measure.fold() + "If", measure.parameters(), sides.value(measure.column()), side);
        return measure.match() == Measure.Match.ELEMENTS ? expression("arraySort(_1)", value) : value;
    }

    private Expression compare(String template, Measure measure) {
        return expression(template, result(measure, this::expected), result(measure, this::stored));
    }

    private Expression result(Measure measure, Function<ColumnInfo, Expression> side) {
        Expression value = side.apply(target.column(measure.column().name()).orElseThrow());
        return measure.isState() ? expression("finalizeAggregation(_1)", value) : value;
    }

    private Expression expected(ColumnInfo column) {
        return name("mvw_e" + sides.columns().indexOf(column));
    }

    private Expression stored(ColumnInfo column) {
        return name("mvw_a" + sides.columns().indexOf(column));
    }

    private Optional<String> fold(ColumnInfo column) {
        return measure(column)
                .map(Measure::fold)
                .or(() -> column.type() == null ? Optional.empty() : MeasurePlanner.engineFold(target, column));
    }

    private Optional<Measure> measure(ColumnInfo column) {
        return groups.measures().stream()
                .filter(measure -> measure.column().name().equals(column.name()))
                .findFirst();
    }

    private static boolean isGrowingSum(Measure measure) {
        return measure.isAdditive() && measure.tallies() != Measure.Tallies.NOTHING;
    }
}
