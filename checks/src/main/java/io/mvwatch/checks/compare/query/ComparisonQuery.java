package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.alias;
import static io.mvwatch.checks.sql.SqlTemplate.any;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.PlannedColumn;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.OrderItem;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the queries that compare a selection. Both sides are grouped together, so each table is read once. */
public final class ComparisonQuery {
    /** A row that expires within this time may go while it is being compared. */
    public static final int TTL_MARGIN_SECONDS = 600;

    private static final int LONGEST_VALUE = 200;

    private final AuditPlan plan;
    private final CompareOptions options;
    private final KeyComparison key;
    private final SideQueries sides;
    private final List<Expression> keys;

    /** {@code tolerance} is the relative error allowed to floats. */
    public ComparisonQuery(AuditPlan plan, double tolerance) {
        this(plan, new CompareOptions(tolerance, plan.expectsOneRowPerKey(), true), List.of());
    }

    private ComparisonQuery(AuditPlan plan, CompareOptions options, List<Setting> targetSettings) {
        this.plan = plan;
        this.options = options;
        key = KeyComparison.of(plan.comparison(), options);
        sides = new SideQueries(
                plan,
                Stream.concat(
                                key.values().stream(),
                                plan.expiries().isEmpty()
                                        ? Stream.empty()
                                        : Stream.of(new SideValue.Helper(plan.expiries())))
                        .toList(),
                targetSettings);
        keys = IntStream.range(0, plan.comparison().keys().size())
                .mapToObj(index -> name(SideQueries.keyName(index)))
                .toList();
    }

    /** The engine merges sets faster than it takes them apart, and so gives a second opinion on the checksums too. */
    public ComparisonQuery forReplay() {
        return new ComparisonQuery(
                plan, new CompareOptions(options.tolerance(), options.oneExpectedRow(), false), List.of());
    }

    /** The same, with the target read in blocks of so many rows. */
    public ComparisonQuery withTargetBlocks(long rows) {
        return new ComparisonQuery(plan, options, List.of(new Setting("max_block_size", Literal.of(rows))));
    }

    public ComparisonQuery withPlan(AuditPlan other) {
        return new ComparisonQuery(other, options.tolerance());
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
        return key.columns().stream().map(KeyComparison.Shown::name).toList();
    }

    /** One row of figures for each range that has keys, and each way in which they differ or agree. */
    public Query counts(Selection selection) {
        return select(
                """
                SELECT _1 AS slice, mvw_kind AS kind, count() AS keys, countIf(mvw_na = 0) AS absent, countIf(mvw_ne = 0) AS orphans,
                    sum(mvw_rows_e) AS expected_rows, sum(mvw_rows_a) AS actual_rows, sum(mvw_value_e - mvw_value_a) AS balance,
                    min(mvw_position) AS first_position, max(mvw_position) AS last_position, groupBitOr(mvw_inputs) AS inputs,
                    [_2] AS peaks, [_3] AS differing_columns
                FROM _4 GROUP BY slice, kind""",
                selection.rangeNumber(name("mvw_position")),
                key.peaks().stream()
                        .map(peak -> expression("max(abs(toFloat64(ifNull(_1, 0))))", peak))
                        .toList(),
                columnsDiffer().stream()
                        .map(differs -> expression("sum(_1)", differs))
                        .toList(),
                judged(selection));
    }

    /** The first keys of each range and kind. With {@code agreeingToo}, those that agree follow. */
    Query keys(Selection selection, Set<DifferenceKind> kinds, boolean agreeingToo, int limit) {
        List<OrderItem> order = Stream.concat(
                        Stream.of(expression("mvw_kind = 0"), name("mvw_position")), keys.stream())
                .map(OrderItem::ascending)
                .toList();
        Select first = select(
                        "SELECT *, _1 AS slice FROM _2 WHERE _3",
                        selection.rangeNumber(name("mvw_position")),
                        judged(selection),
                        agreeingToo ? TRUE : isOf(kinds))
                .toBuilder()
                .orderBy(order)
                .limitBy(new Select.Limit(Literal.of(limit), null, List.of(name("slice"), name("mvw_kind")), false))
                .build();
        return select(
                        """
                SELECT slice, mvw_kind AS kind, toInt64(cityHash64(toString(tuple(0, _1)))) AS identity, toInt64(_2) AS value_hash,
                    mvw_value_e AS expected_value, mvw_value_a AS actual_value, mvw_rows_e AS expected_rows, mvw_rows_a AS actual_rows,
                    toInt64(mvw_na = 0) AS absent, toInt64(mvw_ne = 0) AS orphans, mvw_position AS position, mvw_inputs AS inputs,
                    [_3] AS key_text, [_4] AS expected_text, [_5] AS actual_text, [_6] AS differing_columns
                FROM _7""",
                        keys,
                        valueHash(),
                        keys.stream().map(ComparisonQuery::text).toList(),
                        key.columns().stream()
                                .map(column -> text(column.expected()))
                                .toList(),
                        key.columns().stream()
                                .map(column -> text(column.actual()))
                                .toList(),
                        columnsDiffer(),
                        first)
                .toBuilder()
                .orderBy(order)
                .build();
    }

    /** The {@link Selection#hash} of each key that differs, as {@code mvw_key}. */
    public Select differingKeyHashes(Selection selection) {
        List<PlannedColumn> columns = plan.comparison().keys();
        return select(
                "SELECT _1 AS mvw_key FROM _2 WHERE mvw_kind IN (1, 2, 3)",
                Selection.hash(columns, column -> keys.get(columns.indexOf(column))),
                judged(selection));
    }

    /** A query for the user to paste, which lists the keys that differ. */
    public Query forUser(Selection selection, Set<DifferenceKind> kinds) {
        List<Expression> items = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            items.add(alias(keys.get(index), plan.comparison().keys().get(index).name()));
        }
        for (KeyComparison.Shown column : key.columns()) {
            items.add(alias(
                    expression("if(mvw_ne = 0, NULL, toString(_1))", column.expected()), column.name() + " expected"));
            items.add(alias(
                    expression("if(mvw_na = 0, NULL, toString(_1))", column.actual()), column.name() + " actual"));
        }
        return select(
                        "SELECT _1, ['too little', 'too much', 'other values', 'an older row', 'expired'][mvw_kind] AS `target has` FROM _2 WHERE _3 LIMIT 100",
                        items,
                        judged(selection),
                        isOf(kinds))
                .toBuilder()
                .orderBy(Stream.concat(Stream.of(name("mvw_position")), keys.stream())
                        .map(OrderItem::ascending)
                        .toList())
                .build();
    }

    /** The names that belong to the figures of {@code differing_columns}. */
    List<String> columnNames() {
        return plan.comparison() instanceof Comparison.Rows rows
                ? rows.keys().stream().map(PlannedColumn::name).toList()
                : shownColumns();
    }

    /** Whole rows have no partner, so there a column differs if its values do not cancel out between the sides. */
    private List<Expression> columnsDiffer() {
        return plan.comparison() instanceof Comparison.Rows
                ? keys.stream()
                        .map(value -> expression(
                                "if(mvw_kind != 0, (mvw_rows_e - mvw_rows_a) * toInt64(cityHash64(toString(tuple(_1))) % 1000003 + 1), 0)",
                                value))
                        .toList()
                : key.columns().stream()
                        .map(column -> expression(
                                "toInt64(mvw_kind != 0 AND mvw_ne > 0 AND mvw_na > 0 AND _1)", column.differs()))
                        .toList();
    }

    /** One row for each key, with its {@link DifferenceKind} as {@code mvw_kind}. */
    private Query judged(Selection selection) {
        TimeKey timeKey = plan.timeKey();
        List<Expression> folds = new ArrayList<>(key.folds());
        Expression kind = expression(
                "multiIf(mvw_na = 0, if(_1, 0, 1), mvw_ne = 0, if(_2, 0, 2), _3, multiIf(_4 > _5, 1, _4 < _5, 2, 3), _6, 4, 0)",
                key.mayBeAbsent(),
                key.mayBeOrphan(),
                key.differs(),
                key.expected().monotonicValue(),
                key.actual().monotonicValue(),
                key.stale());
        if (!plan.expiries().isEmpty()) {
            folds.add(expression(
                    "minIf(_1, mvw_input != 0) AS mvw_expiry",
                    name(SideQueries.valueName(key.values().size()))));
            kind = expression(
                    "if(_1 NOT IN (0, 2) AND mvw_expiry <= toFloat64(now()) + _2, 5, _1)", kind, TTL_MARGIN_SECONDS);
        }
        Select grouped = select("""
                SELECT _1, countIf(mvw_input != 0) AS mvw_ne, countIf(mvw_input = 0) AS mvw_na, groupBitOr(mvw_input) AS mvw_inputs, _2
                FROM _3 GROUP BY _1""", keys, folds, sides.union(selection));
        return select(
                """
                SELECT *, _1 AS mvw_position, toInt64(_2) AS mvw_rows_e, toInt64(_3) AS mvw_rows_a,
                    toFloat64(_4) AS mvw_value_e, toFloat64(_5) AS mvw_value_a,
                    toInt64(_6) AS mvw_kind
                FROM _7 WHERE mvw_ne + mvw_na > 0""",
                timeKey == null
                        ? expression("toInt64(0)")
                        : timeKey.position(keys.get(plan.comparison().keys().indexOf(timeKey.key()))),
                key.expected().rows(),
                key.actual().rows(),
                key.expected().amount(),
                key.actual().amount(),
                kind,
                grouped);
    }

    private Expression valueHash() {
        return expression(
                "cityHash64(toString(tuple(mvw_ne > 0, mvw_na > 0, _1)))",
                key.columns().stream()
                        .flatMap(column -> column.steadyValues().stream())
                        .distinct()
                        .toList());
    }

    private static Expression isOf(Set<DifferenceKind> kinds) {
        return any(kinds.stream()
                .sorted()
                .map(kind -> expression("mvw_kind = _1", kind.number()))
                .toList());
    }

    private static Expression text(Expression value) {
        return expression("leftUTF8(ifNull(CAST(toString(_1), 'Nullable(String)'), 'NULL'), _2)", value, LONGEST_VALUE);
    }
}
