package io.mvwatch.engine.analysis;

import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Plans ARRAY JOIN. An element takes its alias as its name, or else the place of its array. */
final class ArrayJoinPlanner {
    private final Resolver resolver;
    private final Source input;
    private final Map<Term, Term> arrays = new LinkedHashMap<>();
    private VisibleColumns columns;

    ArrayJoinPlanner(Resolver resolver, Source input) {
        this.resolver = resolver;
        this.input = input;
        this.columns = input.columns();
    }

    Source plan(Relation.ArrayJoin join) {
        resolver.scope().setColumns(input.columns());
        for (Expression item : join.arrays()) {
            Expression array = Expressions.unaliased(item);
            String alias = item instanceof Expression.Aliased aliased ? aliased.alias() : null;
            List<VisibleColumn> nested = nested(array);
            if (nested.isEmpty()) {
                add(alias == null ? Sql.columnName(array) : alias, resolver.resolve(array), alias == null);
            }
            for (VisibleColumn member : nested) {
                add(
                        alias == null
                                ? member.name()
                                : alias
                                        + member.name()
                                                .substring(Sql.columnName(array).length()),
                        member.term(),
                        alias == null);
            }
        }
        return new Source(
                new Plan.Unnest(
                        Stages.prepare(input.plan(), List.copyOf(arrays.values()), "ARRAY JOIN"), arrays, join.left()),
                columns);
    }

    /** The columns {@code n.a}, {@code n.b} and so on, if the expression names such a Nested n. */
    private List<VisibleColumn> nested(Expression array) {
        if (!(array instanceof Expression.Identifier name)
                || resolver.find(name, Locals.NONE).isPresent()) {
            return List.of();
        }
        return input.columns().all().stream()
                .filter(column -> column.name().startsWith(name.name() + ".")
                        && column.term().type() instanceof ArrayType)
                .toList();
    }

    private void add(String name, Term array, boolean inPlace) {
        Term element = Term.input(name, Types.elementOf(array.type()));
        arrays.put(element, array);
        Predicate<VisibleColumn> replaced =
                column -> inPlace ? column.term().equals(array) : column.name().equals(name);
        columns = columns.all().stream().anyMatch(replaced)
                ? columns.map(column -> replaced.test(column) ? column.withTerm(element) : column)
                : new VisibleColumns(List.of(VisibleColumn.of(name, element).withReach(VisibleColumn.Reach.NAME)))
                        .then(columns);
    }
}
