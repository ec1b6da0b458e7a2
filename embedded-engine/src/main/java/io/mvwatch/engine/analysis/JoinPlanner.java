package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.plan.JoinMode;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.SortKey;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Plans one join: equalities between its sides become hash keys, the rest stays a condition. */
final class JoinPlanner {
    private final Resolver resolver;
    private final TermFactory terms;
    private final Relation.Join join;
    private final Source left;
    private final Source right;
    private final List<Term> leftKeys = new ArrayList<>();
    private final List<Term> rightKeys = new ArrayList<>();
    private final List<Term> conditions = new ArrayList<>();

    JoinPlanner(Resolver resolver, Relation.Join join, Source left, Source right) {
        this.resolver = resolver;
        this.terms = resolver.terms();
        this.join = join;
        this.left = left;
        this.right = right;
    }

    Source plan() {
        JoinMode mode = mode();
        if (resolver.analyzer().joinUsesNulls()
                && mode != JoinMode.INNER
                && (!join.using().isEmpty()
                        || join.strictness() == Relation.Strictness.SEMI
                        || mode == JoinMode.ANTI_LEFT)) {
            throw new UnsupportedException("join_use_nulls with USING, SEMI or ANTI");
        }
        if (!join.using().isEmpty()) {
            return using(mode);
        }
        VisibleColumns columns = left.columns().then(right.columns());
        resolver.scope().setColumns(columns);
        Expression on = join.on();
        if (on != null) {
            Expressions.conjuncts(on).forEach(this::addCondition);
        }
        if (mode == JoinMode.ANY_INNER && !conditions.isEmpty()) {
            throw new UnsupportedException("ANY INNER JOIN on anything but equal keys");
        }
        Source ordered = new Source(closestFirst(right.plan()), right.columns());
        Source filledLeft = filled(left, mode.keepsUnmatchedRight());
        Source filledRight = filled(ordered, mode.keepsUnmatchedLeft());
        Plan plan = new Plan.Join(filledLeft.plan(), filledRight.plan(), mode, leftKeys, rightKeys, conditions);
        Stages.requireComputable(
                Stream.of(leftKeys, rightKeys, conditions).flatMap(List::stream).toList(), plan.provides(), "JOIN ON");
        return new Source(plan, filledLeft.columns().then(filledRight.columns()));
    }

    /** Under {@code join_use_nulls} a side that may be missing has nullable columns, whose default is NULL. */
    private Source filled(Source side, boolean mayBeMissing) {
        if (!mayBeMissing || !resolver.analyzer().joinUsesNulls()) {
            return side;
        }
        Map<Term, Term> values = new HashMap<>();
        VisibleColumns columns = side.columns()
                .map(visible -> visible.withTerm(column(
                        visible.name(),
                        terms.cast(visible.term(), visible.term().type().nullable()),
                        values)));
        return new Source(Plan.Project.extending(side.plan(), values), columns);
    }

    /** An ASOF join takes the first match in a right side that is sorted with the closest values first. */
    private Plan closestFirst(Plan rightSide) {
        if (join.strictness() != Relation.Strictness.ASOF) {
            return rightSide;
        }
        String relation =
                conditions.size() == 1 ? terms.functionOf(conditions.get(0)).orElse("") : "";
        if (leftKeys.isEmpty() || !relation.matches("(less|greater)(OrEquals)?")) {
            throw new UnsupportedException("an ASOF JOIN on anything but equal keys and one inequality");
        }
        List<Term> sides = conditions.get(0).arguments();
        int ofRight = readsOnly(sides.get(1), right) ? 1 : 0;
        Term closest = sides.get(ofRight);
        DataType type = closest.type().unwrapped();
        if (!readsOnly(closest, right)
                || !readsOnly(sides.get(1 - ofRight), left)
                || !(type.isNumber() || type.isDate() || type.isDateTime())) {
            throw new UnsupportedException(
                    "an ASOF JOIN whose inequality is not between a number or time of each side");
        }
        return new Plan.Sort(
                rightSide,
                List.of(new SortKey(closest, relation.startsWith("greater") == (ofRight == 1), false)),
                Long.MAX_VALUE);
    }

    private JoinMode mode() {
        if (join.strictness() == Relation.Strictness.ASOF
                && (join.kind() == Relation.JoinKind.LEFT || join.kind() == Relation.JoinKind.INNER)) {
            return join.kind() == Relation.JoinKind.LEFT ? JoinMode.ANY_LEFT : JoinMode.SEMI_LEFT;
        }
        boolean all =
                join.strictness() == Relation.Strictness.UNSPECIFIED || join.strictness() == Relation.Strictness.ALL;
        boolean cross = join.kind() == Relation.JoinKind.CROSS || join.kind() == Relation.JoinKind.COMMA;
        String name = (all ? "" : join.strictness() + "_") + (cross ? Relation.JoinKind.INNER : join.kind());
        return Stream.of(JoinMode.values())
                .filter(mode -> mode.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new UnsupportedException(name.replace('_', ' ') + " JOIN"));
    }

    private void addCondition(Expression written) {
        Term condition = resolver.resolve(written);
        Stages.requireCondition(condition, "JOIN ON");
        if (written instanceof Expression.Call call
                && call.name().equals("equals")
                && condition.arguments().size() == 2) {
            Term first = condition.arguments().get(0);
            Term second = condition.arguments().get(1);
            if (readsOnly(first, left) && readsOnly(second, right)) {
                addKey(first, second);
                return;
            } else if (readsOnly(second, left) && readsOnly(first, right)) {
                addKey(second, first);
                return;
            }
        }
        conditions.add(condition);
    }

    private static boolean readsOnly(Term term, Source side) {
        List<Term> inputs = Term.outermost(List.of(term), found -> found.is(Operation.Input.class));
        return !inputs.isEmpty() && side.plan().provides().containsAll(inputs);
    }

    private DataType addKey(Term leftKey, Term rightKey) {
        List<DataType> types = List.of(leftKey.type(), rightKey.type());
        DataType type = Supertypes.find(types)
                .filter(common -> !Types.hasObjects(common))
                .orElseThrow(() -> new UnsupportedException("a join on keys of the types " + types));
        leftKeys.add(terms.cast(leftKey, type));
        rightKeys.add(terms.cast(rightKey, type));
        return type;
    }

    /** Each key becomes one column, in the type that both sides share, before all others. */
    private Source using(JoinMode mode) {
        Term hasLeft = Term.input("left side", Types.UINT8);
        Map<Term, Term> widened = new HashMap<>();
        Map<Term, Term> leftValues = new HashMap<>(Map.of(hasLeft, terms.literal(Literal.of(1))));
        Map<Term, Term> rightValues = new HashMap<>();
        Map<Term, Term> values = new HashMap<>();
        List<VisibleColumn> shared = new ArrayList<>();
        for (Expression key : join.using()) {
            if (!(key instanceof Expression.Identifier name)) {
                throw new UnsupportedException("an expression in USING");
            }
            Term leftKey = key(left, name.name());
            Term rightKey = key(right, name.name());
            DataType type = addKey(leftKey, rightKey);
            widened.put(leftKey, column(name.name(), terms.cast(leftKey, type), leftValues));
            widened.put(rightKey, column(name.name(), terms.cast(rightKey, type), rightValues));
            Term merged = mode.keepsUnmatchedRight()
                    ? column(
                            name.name(),
                            terms.cast(
                                    terms.call("if", hasLeft, terms.cast(leftKey, type), terms.cast(rightKey, type)),
                                    type),
                            values)
                    : Objects.requireNonNull(widened.get(leftKey));
            shared.add(VisibleColumn.of(name.name(), merged));
        }

        if (join.strictness() == Relation.Strictness.ASOF) {
            conditions.add(terms.call(
                    "greaterOrEquals", leftKeys.remove(leftKeys.size() - 1), rightKeys.remove(rightKeys.size() - 1)));
        }
        Plan plan = Plan.Project.extending(
                new Plan.Join(
                        Plan.Project.extending(left.plan(), leftValues),
                        Plan.Project.extending(closestFirst(right.plan()), rightValues),
                        mode,
                        leftKeys,
                        rightKeys,
                        conditions),
                values);
        return new Source(
                plan,
                new VisibleColumns(shared)
                        .then(left.columns().then(right.columns()).map(column -> {
                            Term wide = widened.get(column.term());
                            return wide == null
                                    ? column
                                    : column.withTerm(wide).withReach(VisibleColumn.Reach.QUALIFIED_ASTERISK);
                        })));
    }

    private static Term column(String name, Term value, Map<Term, Term> values) {
        Term column = Term.input(name, value.type());
        values.put(column, value);
        return column;
    }

    private Term key(Source side, String name) {
        return side.columns()
                .named(List.of(), name)
                .map(VisibleColumn::term)
                .orElseThrow(() -> resolver.scope().ownAlias(name).isPresent()
                        ? new UnsupportedException("an alias in USING")
                        : new ExecutionException("One side of the join has no column " + name + " for USING"));
    }
}
