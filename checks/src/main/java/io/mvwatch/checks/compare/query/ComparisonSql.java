package io.mvwatch.checks.compare.query;

import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.engine.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the queries that compare a selection. Both sides are grouped together, so each table is read once. */
public final class ComparisonSql {
    private static final int LONGEST_VALUE = 200;

    private final AuditPlan plan;
    private final CompareOptions options;
    private final KeySql key;
    private final SideSql sides;
    private final List<String> keys;

    /** {@code tolerance} is the relative error allowed to floats. */
    public ComparisonSql(AuditPlan plan, double tolerance) {
        this(plan, new CompareOptions(tolerance, plan.expectsOneRowPerKey(), true));
    }

    private ComparisonSql(AuditPlan plan, CompareOptions options) {
        this.plan = plan;
        this.options = options;
        key = KeySql.of(plan.comparison(), options);
        sides = new SideSql(plan, key.values());
        keys = IntStream.range(0, plan.comparison().keys().size())
                .mapToObj(index -> "mvw_k" + index)
                .toList();
    }

    /** The engine merges sets faster than it takes them apart, and so gives a second opinion on the checksums too. */
    public ComparisonSql forReplay() {
        return new ComparisonSql(plan, new CompareOptions(options.tolerance(), options.oneExpectedRow(), false));
    }

    public AuditPlan plan() {
        return plan;
    }

    /** Whether the figures count rows, rather than keys. */
    public boolean countsRows() {
        return key.countsRows();
    }

    /** The columns that are shown beside a key. */
    public List<String> shownColumns() {
        return key.columns().stream().map(KeySql.Shown::name).toList();
    }

    /** One row of figures for each range that has keys. */
    public String tallies(Selection selection) {
        return """
                SELECT %s AS slice, countIf(mvw_ne > 0) AS keys, sum(mvw_rows_e) AS expected_rows, sum(mvw_rows_a) AS actual_rows,
                countIf(mvw_unequal AND NOT mvw_differs) AS excused, %s AS peaks, sum(mvw_differs) AS differing,
                sum(mvw_differs AND mvw_na = 0) AS absent, sum(mvw_differs AND mvw_ne = 0) AS orphans,
                sum(mvw_differs AND mvw_lacks) AS lacking, sum(mvw_differs AND mvw_exceeds) AS exceeding,
                sum(mvw_missing) AS missing_rows, sum(mvw_surplus) AS surplus_rows, minIf(mvw_position, mvw_differs) AS first_position,
                maxIf(mvw_position, mvw_differs) AS last_position, groupBitOr(mvw_feeds * mvw_differs) AS inputs, %s AS differing_columns
                FROM (%s)
                GROUP BY slice""".formatted(
                        slice(selection),
                        array(key.peaks().stream().map(peak -> "max(abs(toFloat64(ifNull(" + peak + ", 0))))")),
                        array(columnsDiffer().stream().map(differs -> "sum(" + differs + ")")),
                        judged(selection));
    }

    /** The first keys of each range; those that differ come first, and with {@code agreeingToo} the others follow. */
    String keys(Selection selection, int limit, boolean agreeingToo) {
        List<String> reading = key.columns().stream()
                .flatMap(column -> column.reading().stream())
                .distinct()
                .toList();
        return """
                SELECT slice, toInt64(cityHash64(toString(%s))) AS identity, toInt64(cityHash64(toString(%s))) AS reading,
                toFloat64(%s) AS expected_value, toFloat64(%s) AS actual_value, %s AS key_text, %s AS expected_text, %s AS actual_text,
                toInt64(mvw_differs) AS differing, toInt64(mvw_na = 0) AS absent, toInt64(mvw_ne = 0) AS orphans, toInt64(mvw_lacks) AS lacking, toInt64(mvw_exceeds) AS exceeding,
                mvw_missing AS missing_rows, mvw_surplus AS surplus_rows, mvw_position AS first_position, mvw_position AS last_position, mvw_feeds AS inputs, %s AS differing_columns
                FROM (SELECT *, %s AS slice FROM (%s) WHERE %s ORDER BY mvw_differs DESC, %s LIMIT %d BY slice)
                ORDER BY mvw_differs DESC, %s""".formatted(
                        tuple(keys),
                        tuple(Stream.concat(Stream.of("mvw_ne > 0", "mvw_na > 0"), reading.stream())
                                .toList()),
                        key.expected().monotonicValue(),
                        key.actual().monotonicValue(),
                        array(keys.stream().map(ComparisonSql::text)),
                        array(key.columns().stream().map(column -> text(column.expected()))),
                        array(key.columns().stream().map(column -> text(column.actual()))),
                        array(columnsDiffer().stream()),
                        slice(selection),
                        judged(selection),
                        agreeingToo ? "1" : "mvw_differs",
                        order(),
                        limit,
                        order());
    }

    /** A query for the user to paste, which lists the keys that differ. */
    public String forUser(Selection selection) {
        List<String> items = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            items.add(keys.get(index) + " AS "
                    + Quoting.identifier(plan.comparison().keys().get(index).name()));
        }
        for (KeySql.Shown column : key.columns()) {
            items.add("if(mvw_ne = 0, NULL, toString(" + column.expected() + ")) AS "
                    + Quoting.identifier(column.name() + " expected"));
            items.add("if(mvw_na = 0, NULL, toString(" + column.actual() + ")) AS "
                    + Quoting.identifier(column.name() + " actual"));
        }
        items.add("multiIf(mvw_lacks, 'too little', mvw_exceeds, 'too much', 'other values') AS `target has`");
        return "SELECT " + String.join(", ", items) + "\nFROM (" + judged(selection) + ")\nWHERE mvw_differs ORDER BY "
                + order() + " LIMIT 100";
    }

    /** Computes every compared value of one feed and nothing else, so an error in it is the view's own. */
    public String feedAlone(int input, Selection selection) {
        return "SELECT sum(ignore(*)) AS ignored FROM ("
                + new SideSql(
                                plan,
                                key.values().stream()
                                        .filter(SideValue.OfColumn.class::isInstance)
                                        .toList())
                        .expected(input, selection)
                + ")";
    }

    /** The names that belong to the figures of {@code differing_columns}. */
    List<String> columnNames() {
        return plan.comparison() instanceof Comparison.Rows rows
                ? rows.keys().stream().map(PlannedColumn::name).toList()
                : shownColumns();
    }

    /** Whole rows have no partner, so there a column differs if its values do not cancel out between the sides. */
    private List<String> columnsDiffer() {
        return plan.comparison() instanceof Comparison.Rows
                ? keys.stream()
                        .map(name -> "if(mvw_differs, (mvw_rows_e - mvw_rows_a) * toInt64(cityHash64(toString(tuple("
                                + name + "))) % 1000003 + 1), 0)")
                        .toList()
                : key.columns().stream()
                        .map(column ->
                                "toInt64(mvw_differs AND mvw_ne > 0 AND mvw_na > 0 AND " + column.differs() + ")")
                        .toList();
    }

    private String judged(Selection selection) {
        TimeKey timeKey = plan.timeKey();
        ComparisonMode mode =
                selection.mode() == ComparisonMode.EXACT || plan.comparison().isMonotone()
                        ? selection.mode()
                        : ComparisonMode.AGREEMENT_ONLY;
        String counts = switch (mode) {
            case EXACT -> "1";
            case MISSING_ONLY -> "mvw_lacks";
            case SURPLUS_ONLY -> "mvw_exceeds";
            case AGREEMENT_ONLY, NONE -> "0";
        };
        List<String> folded = new ArrayList<>(keys);
        folded.addAll(List.of(
                "countIf(" + KeySql.EXPECTED + ") AS mvw_ne",
                "countIf(" + KeySql.ACTUAL + ") AS mvw_na",
                "groupBitOr(mvw_feed) AS mvw_feeds"));
        folded.addAll(key.folds());
        return """
                SELECT *, %s AS mvw_position, toInt64(%s) AS mvw_rows_e, toInt64(%s) AS mvw_rows_a,
                multiIf(mvw_na = 0, NOT (%s), mvw_ne = 0, NOT (%s), %s) AS mvw_unequal,
                (mvw_na = 0 OR (mvw_ne > 0 AND %7$s > %8$s)) AS mvw_lacks, (mvw_ne = 0 OR (mvw_na > 0 AND %7$s < %8$s)) AS mvw_exceeds,
                (mvw_unequal AND %9$s) AS mvw_differs,
                greatest(mvw_rows_e - mvw_rows_a, 0) * mvw_differs AS mvw_missing, greatest(mvw_rows_a - mvw_rows_e, 0) * mvw_differs AS mvw_surplus
                FROM (SELECT %10$s
                FROM (%11$s)%12$s)
                WHERE mvw_ne + mvw_na > 0""".formatted(
                timeKey == null
                        ? "toInt64(0)"
                        : timeKey.position("mvw_k" + plan.comparison().keys().indexOf(timeKey.key())),
                key.expected().rows(),
                key.actual().rows(),
                key.mayBeAbsent(),
                key.mayBeOrphan(),
                key.differs(),
                key.expected().monotonicValue(),
                key.actual().monotonicValue(),
                counts,
                String.join(", ", folded),
                sides.union(selection),
                keys.isEmpty() ? "" : "\nGROUP BY " + String.join(", ", keys));
    }

    /** The number of the range that a key lies in, from 0. */
    private static String slice(Selection selection) {
        if (selection.ranges().size() == 1) {
            return "toInt64(materialize(0))";
        }
        // A range that starts at the lowest number is still the first if it starts just before the second.
        long second = selection.ranges().get(1).from();
        String starts = array(Stream.concat(
                        Stream.of(second - 1),
                        selection.ranges().stream().skip(1).map(Range::from))
                .map(start -> Long.toString(start)));
        return "toInt64(indexOf(CAST(%1$s, 'Array(Int64)'), roundDown(mvw_position, CAST(%1$s, 'Array(Int64)')))) - 1"
                .formatted(starts);
    }

    private String order() {
        return Stream.concat(Stream.of("mvw_position"), keys.stream()).collect(joining(", "));
    }

    private static String text(String value) {
        return "leftUTF8(ifNull(CAST(toString(" + value + "), 'Nullable(String)'), 'NULL'), " + LONGEST_VALUE + ")";
    }

    private static String tuple(List<String> values) {
        return "tuple(" + (values.isEmpty() ? "0" : String.join(", ", values)) + ")";
    }

    private static String array(Stream<String> elements) {
        return elements.collect(joining(", ", "[", "]"));
    }
}
