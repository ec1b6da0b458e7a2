package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.FALSE;
import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;
import static io.mvwatch.checks.sql.SqlTemplate.unionAll;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Shows that all keys of a range agree without grouping by them. Each side adds up every count and sum, multiplied by a
 * hash of its key. That total is the same however the rows of a key are split, and moves if any one key does.
 */
public final class ChecksumQuery {
    /** A few units in the last place of a Float64. */
    private static final double ROUNDING_ERROR = 1e-15;

    /** The counts of a range whose checksums agree, or only the word that they do not. */
    public record Checked(int slice, long agrees, long rows, long targetRows) {}

    private final AuditPlan plan;
    private final double tolerance;
    private final List<ChecksumTerm> terms;

    private ChecksumQuery(AuditPlan plan, double tolerance, List<ChecksumTerm> terms) {
        this.plan = plan;
        this.tolerance = tolerance;
        this.terms = terms;
    }

    /** Empty unless the target holds whole rows, or a count of rows and nothing but sums beside it. */
    public static Optional<ChecksumQuery> of(AuditPlan plan, double tolerance) {
        if (plan.comparison().keepsReplacedRows()) {
            return Optional.empty();
        }
        if (!(plan.comparison() instanceof Comparison.Groups groups)) {
            return Optional.of(new ChecksumQuery(plan, tolerance, List.of()))
                    .filter(unused -> plan.comparison() instanceof Comparison.Rows);
        }
        List<ChecksumTerm> terms = groups.measures().stream()
                .sorted(Comparator.comparing(Measure::tallies))
                .flatMap(measure -> ChecksumTerm.of(measure).stream())
                .toList();
        return Optional.of(new ChecksumQuery(plan, tolerance, terms))
                .filter(unused -> terms.size() == groups.measures().size()
                        && terms.stream()
                                .findFirst()
                                .filter(count -> count.measure().tallies() == Measure.Tallies.ROWS
                                        && count.type().isNativeInteger())
                                .isPresent());
    }

    /** One {@link Checked} for each range that has rows. */
    public Query ofEachRange(Selection selection) {
        // A lone range may be all history. It is split by hash, so that the rounding errors of floats stay small.
        List<Expression> cell = List.of(
                selection.ranges().size() == 1
                        ? expression("toUInt8(bitShiftRight(mvw_hash, 52))")
                        : selection.cell(name("mvw_position")));
        return checksums(selection, cell, cell);
    }

    /** The same with one checksum for all ranges, which halves the work on the source. They all agree, or none is known to. */
    public Query ofAllRanges(Selection selection) {
        return checksums(selection, List.of(), List.of(selection.cell(name("mvw_position"))));
    }

    private Query checksums(Selection selection, List<Expression> sourceCell, List<Expression> targetCell) {
        List<Select> sides = Stream.concat(
                        IntStream.range(0, plan.inputs().size())
                                .mapToObj(input -> side(true, expected(input, selection), sourceCell)),
                        Stream.of(side(false, actual(selection), targetCell)))
                .toList();
        Select judged =
                select("""
        SELECT ifNull(_1, 0) AS mvw_agrees, arrayJoin(groupArray((mvw_cell, mvw_rows, mvw_stored_rows))) AS mvw_counts
        FROM _2 GROUP BY _3""", agreement(), unionAll(sides), sourceCell.isEmpty() ? List.of() : List.of(name("mvw_cell")));
        return select("""
        SELECT _1 AS slice, toInt64(min(mvw_agrees)) AS agrees, toInt64(sum(tupleElement(mvw_counts, 2))) AS rows,
            toInt64(sum(tupleElement(mvw_counts, 3))) AS target_rows
        FROM _2 GROUP BY slice""", selection.rangeNumber(expression("tupleElement(mvw_counts, 1)")), judged);
    }

    private Expression agreement() {
        // A target row that counts nothing leaves no mark on a checksum.
        List<Expression> agreements = new ArrayList<>(List.of(expression("sum(mvw_empty_rows) = 0")));
        for (int index = 0; index < Math.max(1, terms.size()); index++) {
            Expression checksum = name("mvw_checksum" + index);
            // Large sums must leave enough digits for the error of a small one to show.
            agreements.add(
                    isFloat(index)
                            ? expression(
                                    "abs(sumIf(_1, mvw_expected) - sumIf(_1, NOT mvw_expected)) + _2 * sqrt(sum(_3)) <= _4 * _5",
                                    checksum,
                                    ROUNDING_ERROR,
                                    name("mvw_squares" + index),
                                    tolerance,
                                    smallestKey(index))
                            : expression("sumIf(_1, mvw_expected) = sumIf(_1, NOT mvw_expected)", checksum));
        }
        return all(agreements);
    }

    /**
     * No weight is below 1, so a checksum may be off by what the smallest key may. A stored zero says nothing of the size
     * of its key, which is at least that of the source's smallest term.
     */
    private static Expression smallestKey(int index) {
        return expression(
                "if(sum(_2) > 0, least(minIf(_1, _1 > 0 AND mvw_expected), minIf(_1, _1 > 0)), minIf(_1, _1 > 0 AND NOT mvw_expected))",
                name("mvw_smallest" + index),
                name("mvw_zeros" + index));
    }

    /** What only the target has to tell is zero for the source. */
    private Select side(boolean expected, Select rows, List<Expression> cell) {
        UnaryOperator<Expression> ofTarget = figure -> expected ? FALSE : figure;
        List<Expression> totals = new ArrayList<>();
        for (int index = 0; index < Math.max(1, terms.size()); index++) {
            Expression term = name("mvw_term" + index);
            // An odd factor takes no integer to zero. The bits of the hash also make a float from 1 to 2, of either
            // sign.
            totals.add(alias(
                    expression(
                            isFloat(index)
                                    ? "sumKahan(_1 * reinterpretAsFloat64(bitOr(bitAnd(mvw_hash, 0x800FFFFFFFFFFFFF), 0x3FF0000000000000)))"
                                    : "sum(_1 * bitOr(mvw_hash, 1))",
                            term),
                    "mvw_checksum" + index));
            if (isFloat(index)) {
                totals.add(alias(
                        cell.isEmpty() ? FALSE : expression("minIf(abs(_1), _1 != 0)", term), "mvw_smallest" + index));
                totals.add(alias(ofTarget.apply(expression("countIf(_1 = 0)", term)), "mvw_zeros" + index));
                totals.add(alias(ofTarget.apply(expression("sum(_1 * _1)", term)), "mvw_squares" + index));
            }
        }
        return select(
                """
    SELECT _1 AS mvw_cell, toUInt8(_2) AS mvw_expected, _3 AS mvw_rows, _4 AS mvw_stored_rows, _5 AS mvw_empty_rows, _6
    FROM _7 GROUP BY _8""",
                cell.isEmpty() ? expression("toInt64(0)") : cell.get(0),
                expected ? TRUE : FALSE,
                ofTarget.apply(expression("sum(mvw_term0)")),
                ofTarget.apply(expression("count()")),
                ofTarget.apply(expression("countIf(mvw_term0 = 0)")),
                totals,
                rows,
                cell.isEmpty() ? List.of() : List.of(name("mvw_cell")));
    }

    private Select expected(int index, Selection selection) {
        ViewInput input = plan.inputs().get(index);
        List<Expression> shares =
                terms.stream().flatMap(term -> term.ofSourceRow(input).stream()).toList();
        boolean ungrouped = !terms.isEmpty()
                && shares.size() == terms.size()
                && plan.comparison().keys().stream()
                        .allMatch(key -> key.onSource(plan.inputs(), index).isPresent());
        return SourceRows.of(plan, index, selection)
                .filter(unused -> ungrouped)
                .map(rows -> rows(
                        key -> key.onSource(plan.inputs(), index).orElseThrow(),
                        shares,
                        rows.table(),
                        rows.condition()))
                .orElseGet(() -> rows(
                        key -> key.expected().get(index),
                        terms.stream().map(term -> term.ofOutputRow(index)).toList(),
                        input.query(),
                        selection.onOutputs(plan, index)));
    }

    private Select actual(Selection selection) {
        return rows(
                PlannedColumn::actual,
                terms.stream().map(ChecksumTerm::ofTargetRow).toList(),
                plan.storedRows(),
                selection.onTarget(plan));
    }

    private Select rows(
            Function<PlannedColumn, Expression> keyValue, List<Expression> values, Object from, Expression condition) {
        TimeKey timeKey = plan.timeKey();
        List<Expression> counted = values.isEmpty() ? List.of(expression("toUInt64(1)")) : values;
        return select(
                "SELECT _1 AS mvw_position, cityHash64(_2) AS mvw_hash, _3 FROM _4 WHERE _5",
                timeKey == null ? FALSE : timeKey.position(keyValue.apply(timeKey.key())),
                plan.comparison().keys().isEmpty()
                        ? List.of(TRUE)
                        : plan.comparison().keys().stream()
                                .map(key -> hashable(key.type(), keyValue.apply(key)))
                                .toList(),
                IntStream.range(0, counted.size())
                        .mapToObj(index -> alias(counted.get(index), "mvw_term" + index))
                        .toList(),
                from,
                condition);
    }

    /** A string is hashed alone, which for LowCardinality is once for each value. What may hold NULLs goes as text. */
    private static Expression hashable(DataType type, Expression value) {
        DataType plain = type.unwrapped();
        if (!type.isNullable() && (plain.isNativeInteger() || plain.isDate() || plain instanceof DateTimeType)) {
            return value;
        }
        return plain.isNumber() || plain.isString() || plain.isDate() || plain.isDateTime()
                ? expression("ifNull(cityHash64(_1), 0)", value)
                : expression("toString(tuple(_1))", value);
    }

    private boolean isFloat(int index) {
        return !terms.isEmpty() && terms.get(index).isFloat();
    }
}
