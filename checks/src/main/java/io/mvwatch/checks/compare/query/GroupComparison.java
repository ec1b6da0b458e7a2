package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.any;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static java.util.Objects.requireNonNull;

import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.engine.sql.Expression;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Judges a key whose rows are combined by aggregates. */
final class GroupComparison {
    private final Comparison.Groups groups;
    private final List<SideValue> values = new ArrayList<>();
    private final Map<Measure, MeasureComparison> measures = new LinkedHashMap<>();

    GroupComparison(Comparison.Groups groups, CompareOptions options) {
        this.groups = groups;
        groups.measures().forEach(measure -> measures.put(measure, new MeasureComparison(measure, values, options)));
    }

    KeyComparison build() {
        boolean countsRows = groups.monotonicValue()
                .filter(measure -> measure.tallies() == Measure.Tallies.ROWS)
                .isPresent();
        KeyComparison.Side expected = side(true, countsRows);
        KeyComparison.Side actual = side(false, countsRows);
        List<KeyComparison.Shown> columns = measures.values().stream()
                .map(measure ->
                        measure.shown(groups.keepsReplacedRows() ? measure.lacks() : measure.differs(expected.rows())))
                .toList();
        return new KeyComparison(
                values,
                measures.values().stream()
                        .flatMap(measure -> measure.folds().stream())
                        .toList(),
                expected,
                actual,
                countsRows,
                groups.dropsZeroRows() ? allZero(measure -> measure.expected) : FALSE,
                groups.keepsReplacedRows()
                        ? TRUE
                        : groups.dropsZeroRows() || groups.sourceDropsZeroRows()
                                ? allZero(measure -> measure.actual)
                                : FALSE,
                any(columns.stream().map(KeyComparison.Shown::differs).toList()),
                FALSE,
                columns,
                groups.measures().stream()
                        .filter(measure -> measure.limit().isPresent())
                        .map(measure -> of(measure).expected)
                        .toList());
    }

    private KeyComparison.Side side(boolean expected, boolean countsRows) {
        Expression exists = expression("_1 > 0", expected ? KeyComparison.EXPECTED_ROWS : KeyComparison.ACTUAL_ROWS);
        Function<Measure, Expression> value =
                measure -> expression("ifNull(_1, 0)", expected ? of(measure).expected : of(measure).actual);
        // Without a count of rows, any one sum can miss a lost row, as each view of a shared target may fill its own.
        Optional<Expression> growing = groups.monotonicValue()
                .map(best -> countsRows || !best.isAdditive()
                        ? value.apply(best)
                        : sum(measure -> measure.tallies() != Measure.Tallies.NOTHING, value)
                                .orElseThrow())
                .or(() -> measures.values().stream()
                        .flatMap(measure -> measure.counted(expected).stream())
                        .findFirst());
        Expression monotonic = growing.orElse(exists);
        return new KeyComparison.Side(
                monotonic,
                countsRows ? monotonic : exists,
                growing.or(() -> sum(measure -> measure.judged() == Measure.Judged.ALWAYS, value))
                        .orElse(exists));
    }

    /** A loss brings a sum closer to zero, also where its terms are negative. */
    private Optional<Expression> sum(Predicate<Measure> wanted, Function<Measure, Expression> value) {
        return groups.measures().stream()
                .filter(measure -> measure.isAdditive()
                        && (measure.isState()
                                || measure.resultType().unwrapped().isNumber()))
                .filter(wanted)
                .map(measure ->
                        expression("if(isFinite(_1), _1, 0)", expression("abs(toFloat64(_1))", value.apply(measure))))
                .reduce((left, right) -> expression("_1 + _2", left, right));
    }

    /** Where no sum is compared, nothing shows that a key's sums are zero. */
    private Expression allZero(Function<MeasureComparison, Expression> side) {
        List<Expression> zeros = groups.measures().stream()
                .filter(Measure::isAdditive)
                .map(measure -> of(measure).isZero(side.apply(of(measure))))
                .toList();
        return all(zeros);
    }

    private MeasureComparison of(Measure measure) {
        return requireNonNull(measures.get(measure));
    }
}
