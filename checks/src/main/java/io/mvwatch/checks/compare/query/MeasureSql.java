package io.mvwatch.checks.compare.query;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.Measure.Match;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The SQL that folds one measure on both sides and compares the results. */
final class MeasureSql {
    private static final double FLOAT32_TOLERANCE = 1e-4;
    private static final double SPREAD_TOLERANCE = 1e-6;
    private static final double RANK_ERROR = 0.05;
    private static final double SKETCH_ERROR = 0.05;

    private final Measure measure;
    private final String value;
    private final String helper;
    private final double tolerance;
    private final String unmerged;
    private final CompareOptions options;
    final String expected;
    final String actual;

    /** Adds what it needs from the sides to {@code values}. */
    MeasureSql(Measure measure, List<SideValue> values, CompareOptions options) {
        this.options = options;
        if (measure.match() == Match.MEMBERS && !values.contains(new SideValue.Unmerged())) {
            values.add(new SideValue.Unmerged());
        }
        unmerged = "mvw_v" + values.indexOf(new SideValue.Unmerged());
        this.measure = measure;
        value = "mvw_v" + values.size();
        values.add(new SideValue.OfColumn(measure.column()));
        helper = "mvw_v" + values.size();
        if (!measure.helpers().isEmpty()) {
            values.add(new SideValue.Aid(measure.helpers()));
        }
        boolean coarse =
                !measure.isState() && measure.column().storedType().toString().contains("Float32");
        this.tolerance = Math.max(
                options.tolerance(),
                coarse ? FLOAT32_TOLERANCE : measure.match() == Match.SPREAD ? SPREAD_TOLERANCE : 0);
        expected = value + "_e";
        actual = value + "_a";
    }

    List<String> folds() {
        List<String> folds = new ArrayList<>();
        bothSides(
                folds,
                "",
                side -> measure.match() == Match.MEMBERS
                        ? ofSet(side, state -> "finalizeAggregation(" + state + ")")
                        : sorted(fold("If", measure.parameters(), side)));
        checksum().ifPresent(checksum -> bothSides(folds, "_checksum", side -> ofSet(side, checksum)));
        count().ifPresent(count ->
                bothSides(folds, "_count", side -> count.apply(fold("StateIf", measure.parameters(), side))));
        if (measure.match() == Match.MEMBERS || measure.match() == Match.SKETCHED_MEMBERS) {
            folds.add(call(measure.fold(), measure.parameters(), value) + " AS " + value + "_union");
        } else if (measure.match() == Match.QUANTILE) {
            bothSides(folds, "_low", side -> band(-RANK_ERROR, side));
            bothSides(folds, "_high", side -> band(RANK_ERROR, side));
        }
        if (!measure.helpers().isEmpty()) {
            folds.add("sum(" + helper + ") AS " + value + "_size");
        } else if (measure.isSum() && measure.resultType().unwrapped().isFloat()) {
            folds.add("ifNull(sum(abs(toFloat64(" + value + "))), 0) AS " + value + "_size");
        }
        return folds;
    }

    /** {@code rows} is how many terms a float sum has, if that is known: its error may grow with each. */
    String differs(String rows) {
        String relative = "greatest(" + tolerance + ", " + rows + " * 2e-16)";
        String same = switch (measure.match()) {
            case VALUE, ELEMENTS, SPREAD, MEAN -> close(relative);
            case MEMBERS ->
                checksum().isPresent()
                        ? expected + "_checksum = " + actual + "_checksum"
                        : "ifNull(%1$s = %3$s_union AND %2$s = %3$s_union, 1)".formatted(expected, actual, value);
            case SKETCHED_MEMBERS ->
                "ifNull(%s_union <= 1 + %s * least(%s, %s), 1)".formatted(value, 1 + SKETCH_ERROR, expected, actual);
            case QUANTILE ->
                "NOT arrayExists((el, eh, al, ah) -> ifNull(el > ah OR al > eh, 0), %1$s_low, %1$s_high, %2$s_low, %2$s_high)"
                        .formatted(expected, actual);
            case TOP_VALUES ->
                "(length(%s) >= %s OR %s)"
                        .formatted(
                                expected,
                                measure.parameters().stream().findFirst().orElse("10"),
                                FloatEquality.sameText(expected, actual));
            case UNTIED -> "(mvw_ne > 1 OR " + value + "_size = 0 OR " + FloatEquality.sameText(expected, actual) + ")";
        };
        String judged = switch (measure.judged()) {
            case ALWAYS -> "";
            case ONE_GROUP -> "mvw_ne = 1 AND ";
            case ONE_ROW -> "mvw_ne = 1 AND mvw_na = 1 AND ";
        };
        String sameCount = count().isPresent() ? " AND " + expected + "_count = " + actual + "_count" : "";
        return "(" + judged + "NOT ((" + same + ")" + sameCount + "))";
    }

    String isZero(String side) {
        return measure.resultType().unwrapped().isFloat()
                ? "ifNull(abs(" + side + ") <= " + tolerance + " * " + floor() + ", 1)"
                : "ifNull(" + side + " = 0, 1)";
    }

    /** The parts of the result that stay the same while the rows do. */
    List<String> reading() {
        if (measure.match() == Match.QUANTILE
                || measure.match() == Match.TOP_VALUES
                || measure.match() == Match.UNTIED) {
            return List.of();
        }
        // Dropping the last 20 bits of a float hides the order of addition.
        return Stream.of(expected, actual)
                .map(side -> measure.resultType().unwrapped().isFloat()
                        ? "bitShiftRight(reinterpretAsUInt64(toFloat64(ifNull(" + side + ", 0))), 20)"
                        : side)
                .toList();
    }

    /** Whether the target lacks something of the expected value; it may hold more. */
    String lacks() {
        if (measure.match() == Match.MEMBERS) {
            return "ifNull(" + actual + " != " + value + "_union, 0)";
        }
        return switch (AggregateName.base(measure.fold())) {
            case "min" -> "ifNull(" + actual + " > " + expected + ", isNotNull(" + expected + "))";
            case "max" -> "ifNull(" + actual + " < " + expected + ", isNotNull(" + expected + "))";
            case "groupUniqArray", "groupUniqArrayArray" -> "(NOT hasAll(" + actual + ", " + expected + "))";
            default -> measure.match() == Match.UNTIED && !measure.helpers().isEmpty() ? differs("0") : "0";
        };
    }

    KeySql.Shown shown(String differs) {
        String actualText = actual;
        if (measure.match() == Match.MEMBERS) {
            actualText =
                    "concat(toString(%2$s), if(%3$s_union > greatest(%1$s, %2$s), concat(' (', toString(%3$s_union - %1$s), ' not in the source)'), ''))"
                            .formatted(expected, actual, value);
        } else if (count().isPresent()) {
            actualText =
                    "concat(toString(%2$s), if(mvw_ne > 0 AND %1$s_count != %2$s_count, ' (of more or fewer values)', ''))"
                            .formatted(expected, actual);
        }
        return new KeySql.Shown(measure.column().name(), expected, actualText, differs, reading());
    }

    /** A figure of one side's set. Merging a set costs as much as building it, so one that is alone is not merged. */
    private String ofSet(String side, UnaryOperator<String> figure) {
        String alone = "maxIf(" + figure.apply(value) + ", " + side + ")";
        if (side.equals(KeySql.EXPECTED)) {
            return options.oneExpectedRow() ? alone : figure.apply(fold("StateIf", measure.parameters(), side));
        }
        return "if(max(%s) = 1, %s, %s)"
                .formatted(unmerged, figure.apply(fold("StateIf", measure.parameters(), unmerged)), alone);
    }

    private Optional<UnaryOperator<String>> checksum() {
        return options.checksums() ? StateBytes.checksum(measure.column().type()) : Optional.empty();
    }

    private Optional<UnaryOperator<String>> count() {
        return StateBytes.count(measure.column().type());
    }

    private String close(String relative) {
        return FloatEquality.same(expected, actual, measure.resultType(), relative, floor());
    }

    private String floor() {
        return !measure.helpers().isEmpty()
                        || (measure.isSum() && measure.resultType().unwrapped().isFloat())
                ? value + "_size"
                : "1";
    }

    private String band(double shift, String side) {
        List<String> levels = (measure.parameters().isEmpty() ? List.of("0.5") : measure.parameters())
                .stream()
                        .map(level -> Double.toString(Math.min(1, Math.max(0, Double.parseDouble(level) + shift))))
                        .toList();
        // With nullable values ClickHouse merges a state only at its own levels, so the bytes are given others.
        String state = measure.column().type() instanceof AggregateFunctionType type
                        && type.arguments().stream().anyMatch(DataType::isNullable)
                ? "CAST(CAST(" + value + ", 'String'), "
                        + Quoting.string(
                                new AggregateFunctionType(type.function(), levels, type.arguments()).toString())
                        + ")"
                : value;
        String fold = call(measure.fold() + "If", levels, state + ", " + side);
        return measure.fold().startsWith("quantiles") ? fold : "[" + fold + "]";
    }

    private String sorted(String fold) {
        return measure.match() == Match.ELEMENTS || measure.match() == Match.TOP_VALUES
                ? "arraySort(" + fold + ")"
                : fold;
    }

    private void bothSides(List<String> folds, String suffix, UnaryOperator<String> foldOfSide) {
        folds.add(foldOfSide.apply(KeySql.EXPECTED) + " AS " + expected + suffix);
        folds.add(foldOfSide.apply(KeySql.ACTUAL) + " AS " + actual + suffix);
    }

    private String fold(String combinators, List<String> parameters, String side) {
        return call(measure.fold() + combinators, parameters, value + ", " + side);
    }

    private static String call(String function, List<String> parameters, String arguments) {
        return function + (parameters.isEmpty() ? "" : "(" + String.join(", ", parameters) + ")") + "(" + arguments
                + ")";
    }
}
