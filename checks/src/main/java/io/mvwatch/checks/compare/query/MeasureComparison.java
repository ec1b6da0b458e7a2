package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.aggregate;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.catalog.ContainedTypes;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.Measure.Match;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Combines the rows of one measure on both sides and compares the results. */
final class MeasureComparison {
    private static final double FLOAT32_TOLERANCE = 1e-4;
    private static final double SPREAD_TOLERANCE = 1e-6;
    private static final double RANK_ERROR = 0.05;
    /** Between two equal values a quantile is interpolated, and comes out a rounding error away. */
    private static final double INTERPOLATION_ERROR = 1e-6;

    private static final double SKETCH_ERROR = 0.05;

    /** Below this size every sketch gives the same estimate for the same members, however it was merged. */
    private static final int EXACT_SKETCH = 1_000;

    private final Measure measure;
    private final CompareOptions options;
    private final String name;
    private final Expression value;
    private final Expression helper;
    private final Expression unmerged;
    private final double tolerance;
    final Expression expected;
    final Expression actual;

    /** Adds what it needs from the sides to {@code values}. */
    MeasureComparison(Measure measure, List<SideValue> values, CompareOptions options) {
        this.measure = measure;
        this.options = options;
        if (measure.match() == Match.MEMBERS && !values.contains(new SideValue.Unmerged())) {
            values.add(new SideValue.Unmerged());
        }
        unmerged = SqlTemplate.name(SideQueries.valueName(values.indexOf(new SideValue.Unmerged())));
        name = SideQueries.valueName(values.size());
        value = part("");
        values.add(new SideValue.OfColumn(measure.column()));
        helper = SqlTemplate.name(SideQueries.valueName(values.size()));
        if (!measure.helpers().isEmpty()) {
            values.add(new SideValue.Helper(measure.helpers()));
        }
        boolean coarse =
                !measure.isState() && ContainedTypes.anyMatch(measure.column().storedType(), Types.FLOAT32::equals);
        tolerance = Math.max(
                options.tolerance(),
                coarse ? FLOAT32_TOLERANCE : measure.match() == Match.SPREAD ? SPREAD_TOLERANCE : 0);
        expected = part("_e");
        actual = part("_a");
    }

    List<Expression> folds() {
        List<Expression> folds = new ArrayList<>();
        bothSides(
                folds,
                "",
                side -> measure.match() == Match.MEMBERS
                        ? ofSet(side, state -> expression("finalizeAggregation(_1)", state))
                        : sorted(fold("If", side)));
        checksum().ifPresent(checksum -> bothSides(folds, "_checksum", side -> ofSet(side, checksum)));
        count().ifPresent(count -> bothSides(folds, "_count", side -> count.apply(fold("StateIf", side))));
        if (measure.match() == Match.MEMBERS || measure.match() == Match.SKETCHED_MEMBERS) {
            folds.add(alias(aggregate(measure.fold(), measure.parameters(), value), name + "_union"));
        } else if (measure.match() == Match.QUANTILE) {
            bothSides(folds, "_low", side -> band(-RANK_ERROR, side));
            bothSides(folds, "_high", side -> band(RANK_ERROR, side));
        }
        if (!measure.helpers().isEmpty()) {
            folds.add(alias(expression("sum(_1)", helper), name + "_size"));
        } else if (hasSize()) {
            Expression finished = measure.isState() ? expression("finalizeAggregation(_1)", value) : value;
            folds.add(alias(
                    expression("ifNull(sumIf(abs(toFloat64(_1)), isFinite(toFloat64(_1))), 0)", finished),
                    name + "_size"));
        }
        return folds;
    }

    /** {@code rows} is how many terms a float sum has, if that is known: its error may grow with each. */
    Expression differs(Expression rows) {
        Expression same = switch (measure.match()) {
            case EXACT -> FloatEquality.identical(expected, actual, measure.resultType());
            case VALUE, ELEMENTS, SPREAD, MEAN ->
                FloatEquality.same(
                        expected,
                        actual,
                        measure.resultType(),
                        expression("greatest(_1, _2 * 2e-16)", tolerance, rows),
                        floor());
            case MEMBERS ->
                checksum().isPresent()
                        ? expression("_1 = _2", part("_e_checksum"), part("_a_checksum"))
                        : expression(
                                "ifNull(_1 = _3 AND _2 = _3, isNull(_1) AND isNull(_2))",
                                expected,
                                actual,
                                part("_union"));
            case SKETCHED_MEMBERS ->
                expression(
                        "ifNull((_1 = 0) = (_2 = 0) AND _3 <= if(_3 < _5, 1, _4) * least(_1, _2), isNull(_1) AND isNull(_2))",
                        expected,
                        actual,
                        part("_union"),
                        1 + SKETCH_ERROR,
                        EXACT_SKETCH);
            // An empty state gives NaN or NULL, which is neither below nor above anything.
            case QUANTILE ->
                expression(
                        "NOT arrayExists((el, eh, al, ah) -> ifNull(toFloat64(el) - toFloat64(ah) > _5 * abs(toFloat64(ah)) OR toFloat64(al) - toFloat64(eh) > _5 * abs(toFloat64(eh)) OR (el = el) != (al = al), isNull(el) != isNull(al)), _1, _2, _3, _4)",
                        part("_e_low"),
                        part("_e_high"),
                        part("_a_low"),
                        part("_a_high"),
                        INTERPOLATION_ERROR);
            case TOP_VALUES ->
                expression(
                        "if(length(_1) >= _3, length(_2) >= _3, _4)",
                        expected,
                        actual,
                        Sql.expression(measure.parameters().stream().findFirst().orElse("10")),
                        FloatEquality.sameText(expected, actual));
            case UNTIED ->
                expression("mvw_ne > 1 OR _1 = 0 OR _2", part("_size"), FloatEquality.sameText(expected, actual));
        };
        Expression judged = switch (measure.judged()) {
            case ALWAYS -> TRUE;
            case ONE_GROUP -> expression("mvw_ne = 1");
            case ONE_ROW -> expression("mvw_ne = 1 AND mvw_na = 1");
        };
        Expression sameCount = count().isPresent() ? expression("_1 = _2", part("_e_count"), part("_a_count")) : TRUE;
        return all(List.of(judged, expression("NOT _1", all(List.of(same, sameCount)))));
    }

    /** The number of values in the expected and the actual state, where the state keeps it. */
    Optional<Expression> counted(boolean expectedSide) {
        return count().map(unused -> part(expectedSide ? "_e_count" : "_a_count"));
    }

    Expression isZero(Expression side) {
        return measure.resultType().unwrapped().isFloat()
                ? expression("ifNull(abs(_1) <= _2 * _3, 1)", side, tolerance, floor())
                : expression("ifNull(_1 = 0, 1)", side);
    }

    /** Whether the target lacks something of the expected value; it may hold more. */
    Expression lacks() {
        if (measure.match() == Match.MEMBERS) {
            return expression("ifNull(_1 != _2, 0)", actual, part("_union"));
        }
        return switch (AggregateName.base(measure.fold())) {
            case "min" -> expression("ifNull(_1 > _2, isNotNull(_2))", actual, expected);
            case "max" -> expression("ifNull(_1 < _2, isNotNull(_2))", actual, expected);
            case "groupUniqArray", "groupUniqArrayArray" -> expression("NOT hasAll(_1, _2)", actual, expected);
            default -> measure.match() == Match.UNTIED && !measure.helpers().isEmpty() ? differs(FALSE) : FALSE;
        };
    }

    KeyComparison.Shown shown(Expression differs) {
        Expression actualText = actual;
        if (measure.match() == Match.MEMBERS) {
            actualText = expression(
                    "concat(toString(_2), if(_3 > greatest(_1, _2), concat(' (', toString(_3 - _1), ' not in the source)'), ''))",
                    expected,
                    actual,
                    part("_union"));
        } else if (count().isPresent()) {
            actualText = expression(
                    "concat(toString(_1), if(mvw_ne > 0 AND _2 != _3, ' (of more or fewer values)', ''))",
                    actual,
                    part("_e_count"),
                    part("_a_count"));
        }
        return new KeyComparison.Shown(measure.column().name(), expected, actualText, differs, steadyValues());
    }

    /** The parts of the result that stay the same while the rows do. */
    private List<Expression> steadyValues() {
        if (measure.match() == Match.QUANTILE
                || measure.match() == Match.TOP_VALUES
                || measure.match() == Match.UNTIED) {
            return count().isPresent() ? List.of(part("_e_count"), part("_a_count")) : List.of();
        }
        // Dropping the last 20 bits of a float hides the order of addition.
        return Stream.of(expected, actual)
                .map(side -> measure.resultType().unwrapped().isFloat()
                        ? expression("bitShiftRight(reinterpretAsUInt64(toFloat64(ifNull(_1, 0))), 20)", side)
                        : side)
                .toList();
    }

    /** A figure of one side's set. Merging a set costs as much as building it, so one that is alone is not merged. */
    private Expression ofSet(Expression side, UnaryOperator<Expression> figure) {
        Expression alone = expression("maxIf(_1, _2)", figure.apply(value), side);
        if (side.equals(KeyComparison.IS_EXPECTED)) {
            return options.oneExpectedRow() ? alone : figure.apply(fold("StateIf", side));
        }
        return expression("if(max(_1) = 1, _2, _3)", unmerged, figure.apply(fold("StateIf", unmerged)), alone);
    }

    private Optional<UnaryOperator<Expression>> checksum() {
        return options.checksums() ? StateBytes.checksum(measure.column().type()) : Optional.empty();
    }

    private Optional<UnaryOperator<Expression>> count() {
        return StateBytes.count(measure.column().type());
    }

    private boolean hasSize() {
        return !measure.helpers().isEmpty()
                || (measure.isAdditive() && measure.resultType().unwrapped().isFloat());
    }

    /** Terms may cancel out, so the error of a sum is relative to their size. Where that is unknown, it is taken as 1. */
    private Expression floor() {
        return hasSize() ? part("_size") : measure.match() == Match.ELEMENTS ? FALSE : TRUE;
    }

    private Expression band(double shift, Expression side) {
        List<String> levels = (measure.parameters().isEmpty() ? List.of("0.5") : measure.parameters())
                .stream()
                        .map(level -> Double.toString(Math.min(1, Math.max(0, Double.parseDouble(level) + shift))))
                        .toList();
        // With nullable values ClickHouse merges a state only at its own levels, so the bytes are given others.
        Expression state = measure.column().type() instanceof AggregateFunctionType type
                        && type.arguments().stream().anyMatch(DataType::isNullable)
                ? expression(
                        "CAST(CAST(_1, 'String'), _2)",
                        value,
                        new AggregateFunctionType(type.function(), levels, type.arguments()))
                : value;
        Expression fold = aggregate(measure.fold() + "If", levels, state, side);
        return measure.fold().startsWith("quantiles") ? fold : expression("[_1]", fold);
    }

    private Expression sorted(Expression fold) {
        return measure.match() == Match.ELEMENTS || measure.match() == Match.TOP_VALUES
                ? expression("arraySort(_1)", fold)
                : fold;
    }

    private void bothSides(List<Expression> folds, String suffix, UnaryOperator<Expression> foldOfSide) {
        folds.add(alias(foldOfSide.apply(KeyComparison.IS_EXPECTED), name + "_e" + suffix));
        folds.add(alias(foldOfSide.apply(KeyComparison.IS_ACTUAL), name + "_a" + suffix));
    }

    private Expression fold(String combinators, Expression side) {
        return aggregate(measure.fold() + combinators, measure.parameters(), value, side);
    }

    private Expression part(String suffix) {
        return SqlTemplate.name(name + suffix);
    }
}
