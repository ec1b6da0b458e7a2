package io.mvwatch.repair.rows;

import static io.mvwatch.checks.sql.SqlTemplate.TRUE;
import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import java.util.List;
import java.util.Optional;

/**
 * The queries that set a target's rows against those it should hold. They read both when they run, and those that give
 * rows give {@link #columns} in order.
 */
public final class Difference {
    /** Within {@link #missingRows}: a hash of a key and of figures that any insert of its rows changes. */
    public static final Expression FINGERPRINT = name("mvw_fingerprint");

    private final AuditPlan plan;
    private final Sides sides;

    public Difference(AuditPlan plan) {
        this.plan = plan;
        sides = new Sides(plan);
    }

    public List<ColumnInfo> columns() {
        return sides.columns();
    }

    /** The names of the columns whose stored values cannot be computed again. */
    public List<String> keptColumns() {
        return sides.uncompared().stream().map(ColumnInfo::name).toList();
    }

    /** A column's type without the wrappers that only say how it is stored or merged. */
    public static String plainType(ColumnInfo column) {
        return Sides.plainType(column);
    }

    /** Why adding rows cannot complete a key that the target has. */
    public Optional<String> whyNoTopUp() {
        if (plan.comparison() instanceof Comparison.Signed) {
            return Optional.of("the order of the rows decides which of them collapse");
        }
        return plan.comparison() instanceof Comparison.Groups groups
                ? new GroupRule(sides, groups).whyNoTopUp()
                : Optional.empty();
    }

    public Optional<String> whyNoReplacement() {
        if (plan.comparison().keepsReplacedRows()) {
            return Optional.of("the target rightly keeps rows that its source has replaced since");
        }
        return plan.comparison() instanceof Comparison.Groups groups
                ? new GroupRule(sides, groups).whyNoReplacement()
                : Optional.empty();
    }

    /** Whether rows that are deleted from the target, and that the source has, can all be added again as they were. */
    public boolean restoresEveryRow() {
        boolean showsLoss = plan.comparison() instanceof Comparison.Groups groups
                ? groups.monotonicValue().filter(Measure::isAdditive).isPresent()
                        || groups.measures().stream().allMatch(Measure::ignoresRepeats)
                : plan.comparison() instanceof Comparison.Rows;
        return showsLoss && whyNoTopUp().isEmpty() && keptColumns().isEmpty();
    }

    /** Whether only the order of a table's rows tells which one of a key counts. */
    public static boolean keepsLastInserted(TableInfo table) {
        return table.kind() == TableKind.REPLACING
                ? table.engineColumns().isEmpty()
                : table.kind().combines()
                        && table.finalFoldsLikeMerges()
                        && table.columns().stream()
                                .anyMatch(column -> column.typeName().contains("AggregateFunction(anyLast"));
    }

    /** The rows that complete the keys for which a further condition holds. */
    public Select missingRows(Selection selection, Source source, Expression onlyIf) {
        KeyRule rule = rule(source);
        return rows(rule.missing(), keys(selection, rule), all(List.of(isAddable(rule), onlyIf)));
    }

    /** The {@link #FINGERPRINT} of each key that {@link #missingRows} completes. */
    public Select addableKeys(Selection selection, Source source) {
        KeyRule rule = rule(source);
        return select("SELECT mvw_fingerprint FROM _1 WHERE _2", keys(selection, rule), isAddable(rule));
    }

    /**
     * The plan with the looked-up columns among its keys, if there are any. It completes the keys that have several such
     * values, as long as today's look-ups leave every stored row where it is.
     */
    public Optional<AuditPlan> byLookedUpKeys() {
        return plan.comparison() instanceof Comparison.Groups groups
                ? new GroupRule(sides, groups).byLookedUpKeys().map(plan::withComparison)
                : Optional.empty();
    }

    /** One number for both sides of a selection, as {@code mvw_total}. */
    public Select fingerprint(Selection selection) {
        return select("SELECT sum(mvw_fingerprint) AS mvw_total FROM _1", keys(selection, rule(Source.COMPLETE)));
    }

    /** What the views give, where that is also what an empty target lacks. */
    public Optional<Query> allRows(Selection selection) {
        boolean takesEveryRow =
                plan.comparison() instanceof Comparison.Groups || plan.comparison() instanceof Comparison.Rows;
        return takesEveryRow && plan.expiries().isEmpty()
                ? Optional.of(sides.expectedRows(selection))
                : Optional.empty();
    }

    /** The rows that the target should hold, with its own values where they cannot be computed again. */
    public Select replacement(Selection selection) {
        KeyRule rule = rule(Source.COMPLETE);
        return rows(rule.replacement(), keys(selection, rule), TRUE);
    }

    /** The target's rows. Where only their order tells which one counts, they are that one. */
    public Select storedRows(Expression condition) {
        TableInfo target = plan.target();
        return select(
                "SELECT _1 FROM _2 WHERE _3",
                sides.aliased(column -> expression("CAST(_1, _2)", name(column.name()), plainType(column))),
                Relation.Table.of(target.name()).withFinal(keepsLastInserted(target)),
                condition);
    }

    private Expression isAddable(KeyRule rule) {
        Expression unexpired = plan.expiries().isEmpty()
                ? TRUE
                : expression("mvw_first_expiry > toFloat64(now()) + _1", ComparisonQuery.TTL_MARGIN_SECONDS);
        return all(List.of(rule.lacks(), rule.addable(), unexpired));
    }

    private Select rows(Expression array, Query keys, Expression condition) {
        return select(
                "SELECT _1 FROM _2",
                sides.aliased(column -> sides.element(name("mvw_row"), column)),
                select("SELECT arrayJoin(_1) AS mvw_row FROM _2 WHERE _3", array, keys, condition));
    }

    private Query keys(Selection selection, KeyRule rule) {
        Select grouped = select(
                """
                SELECT _1, countIf(mvw_expected = 1) AS mvw_ne, countIf(mvw_expected = 0) AS mvw_na,
                    minIf(mvw_expiry, mvw_expected = 1) AS mvw_first_expiry, _2,
                    cityHash64(_3, sum(mvw_source_rows), mvw_ne > 0, mvw_na > 0, toString(tuple(0, _4))) AS mvw_fingerprint
                FROM _5 GROUP BY _1""",
                sides.keys(),
                rule.folds(),
                sides.keyHash(key -> true),
                rule.fingerprint(),
                sides.union(selection));
        return rule.windows().isEmpty() ? grouped : select("SELECT *, _1 FROM _2", rule.windows(), grouped);
    }

    private KeyRule rule(Source source) {
        Comparison comparison = plan.comparison();
        if (comparison instanceof Comparison.Groups groups) {
            return new GroupRule(sides, groups).rule(source);
        }
        if (comparison instanceof Comparison.Latest latest) {
            return LatestRule.ofReplacing(sides, latest, source);
        }
        return comparison instanceof Comparison.Signed signed
                ? LatestRule.ofCollapsing(sides, signed)
                : MultisetRule.of(sides, (Comparison.Rows) comparison, source);
    }
}
