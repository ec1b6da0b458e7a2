package io.mvwatch.engine.analysis;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.plan.PlannedQuery;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Resolves IN and its relatives against a list, an array, a subquery or a table. */
final class Membership {
    private final Resolver resolver;
    private final Locals locals;
    private final TermFactory terms;

    Membership(Resolver resolver, Locals locals) {
        this.resolver = resolver;
        this.locals = locals;
        this.terms = resolver.terms();
    }

    Term resolve(Expression.Call call) {
        String name = call.name().toLowerCase(Locale.ROOT);
        if (name.contains("null") || call.arguments().size() != 2) {
            throw new UnsupportedException(
                    "function " + call.name() + " with " + call.arguments().size() + " arguments");
        }
        Term left = resolver.resolve(call.arguments().get(0), locals);
        if (left.type() instanceof DynamicType) {
            throw new ExecutionException("IN does not take a value of type " + left.type());
        } else if (Types.hasObjects(left.type())) {
            throw new UnsupportedException("IN with a value of type " + left.type());
        }
        Expression right = call.arguments().get(1);
        Optional<Query> query = query(Expressions.unaliased(right));
        Term found = left.type().equals(Types.NULL)
                ? left
                : query.isPresent() ? inQuery(left, query.get()) : inValues(left, resolver.resolve(right, locals));
        return name.contains("not") ? terms.call("not", found) : found;
    }

    private Optional<Query> query(Expression right) {
        if (right instanceof Expression.Subquery subquery) {
            return Optional.of(subquery.query());
        }
        if (!(right instanceof Expression.Identifier identifier)
                || identifier.parts().size() > 2) {
            return Optional.empty();
        }
        Optional<Expression> aliased = resolver.scope()
                .ownAlias(identifier.name())
                .or(() -> resolver.scope().inheritedAlias(identifier.name()))
                .map(Expression.Aliased::expression)
                .filter(Expression.Subquery.class::isInstance);
        if (aliased.isPresent() || resolver.find(identifier, locals).isPresent()) {
            return aliased.flatMap(this::query);
        }
        List<String> parts = identifier.parts();
        TableName table = new TableName(parts.size() == 1 ? "" : parts.get(0), parts.get(parts.size() - 1));
        return Optional.of(Select.of(List.of(Expression.Asterisk.ALL), Relation.Table.of(table)));
    }

    /** The left side is converted to the types of the subquery. */
    private Term inQuery(Term left, Query query) {
        PlannedQuery planned = resolver.analyzer().plan(query, resolver.scope());
        List<Term> members = planned.terms();
        if (members.size() == 1 && members.get(0).type().unwrapped() instanceof TupleType) {
            members = parts(members.get(0));
        }
        List<Term> probes =
                members.size() > 1 || left.type().unwrapped() instanceof TupleType ? parts(left) : List.of(left);
        if (probes.size() != members.size()) {
            throw new ExecutionException(
                    "The two sides of IN have " + probes.size() + " and " + members.size() + " columns");
        }
        List<DataType> types = members.stream()
                .map(member -> member.type().plain().unwrapped())
                .toList();
        PlannedQuery distinct = new PlannedQuery(
                Plan.LimitBy.distinct(planned.plan(), members),
                members.stream().map(member -> new Output("", member)).toList());
        ValueSet set = new ValueSet(
                types, () -> resolver.analyzer().subqueries().run(distinct).columns());
        List<Term> converted = IntStream.range(0, types.size())
                .mapToObj(i -> exactly(probes.get(i), types.get(i)))
                .toList();
        return lookUp(left, converted, query, set, Operation.Purity.DEFERRED);
    }

    /** The values are converted to the types of the left side. */
    private Term inValues(Term left, Term right) {
        boolean isList = right.type().unwrapped() instanceof TupleType tuple
                ? !(left.type().unwrapped() instanceof TupleType)
                        || tuple.elements().stream()
                                .allMatch(element -> depth(element) >= depth(left.type()) || element.equals(Types.NULL))
                : depth(right.type()) > depth(left.type());
        if (right.constant() == null) {
            Term found = inColumn(left, right, isList);
            return isList && !right.is(Operation.Input.class)
                    ? terms.cast(found, found.type().nullable())
                    : found;
        }
        List<Term> probes = parts(left);
        List<DataType> types =
                probes.stream().map(probe -> probe.type().plain().unwrapped()).toList();
        List<ColumnBuilder> members =
                types.stream().map(type -> ColumnBuilder.of(type.nullable())).toList();
        for (Term member : isList ? constantElements(right) : List.of(right)) {
            if (!resolver.constant(member, "IN").isNull(0)) {
                List<Term> values = left.type().unwrapped() instanceof TupleType ? parts(member) : List.of(member);
                if (values.size() != types.size()) {
                    throw new ExecutionException("IN cannot look for " + left.type() + " among " + member.type());
                }
                add(values, types, members);
            }
        }
        ValueSet set = new ValueSet(
                types, () -> members.stream().map(ColumnBuilder::build).toList());
        return lookUp(left, probes, right, set, Operation.Purity.FOLDABLE);
    }

    private void add(List<Term> values, List<DataType> types, List<ColumnBuilder> members) {
        List<Column> converted = IntStream.range(0, types.size())
                .mapToObj(i -> resolver.constant(exactly(values.get(i), types.get(i)), "IN"))
                .toList();
        if (converted.stream().noneMatch(value -> value.isNull(0))) {
            for (int i = 0; i < types.size(); i++) {
                members.get(i).append(converted.get(i), 0);
            }
        }
    }

    private Term inColumn(Term left, Term right, boolean isList) {
        Term array = isList && right.type().unwrapped() instanceof ArrayType
                ? right
                : terms.call("array", isList ? parts(right) : List.of(right));
        Term found = terms.call("has", array, left);
        return left.type().isNullable()
                ? terms.call("if", terms.call("isNull", left), terms.defaultOf(Types.NULL), found)
                : found;
    }

    private Term lookUp(Term left, List<Term> probes, Object members, ValueSet set, Operation.Purity purity) {
        DataType type = left.type().isNullable() ? Types.UINT8.nullable() : Types.UINT8;
        List<Term> arguments = Stream.concat(Stream.of(left), probes.stream()).toList();
        return terms.intern(
                List.of("in", members, resolver.scope()),
                new Operation.Scalar(set, purity),
                arguments,
                left.type() instanceof LowCardinalityType && !(members instanceof Query)
                        ? new LowCardinalityType(type)
                        : type);
    }

    /** The value in another type, or NULL if that type does not have it. */
    private Term exactly(Term value, DataType type) {
        DataType from = value.type().plain().unwrapped();
        if (from.equals(type)) {
            return value;
        }
        Column constant = value.constant();
        if (from == Types.NOTHING
                || type == Types.NOTHING
                || (type instanceof EnumType names
                        && from.isString()
                        && constant != null
                        && names.valueOf(constant.getString(0)).isEmpty())) {
            return terms.defaultOf(Types.NULL);
        }
        if (type instanceof EnumType names && from.isInteger()) {
            return exactly(value, IntegerType.of(names.bits(), true));
        }
        Term converted = terms.cast(value, value.type().isNullable() ? type.nullable() : type);
        boolean canLose = (from.isNumber() && type.isNumber()) || (from instanceof DateTime64Type && type.isDateTime());
        return canLose
                ? terms.call("if", terms.call("equals", converted, value), converted, terms.defaultOf(Types.NULL))
                : converted;
    }

    private List<Term> parts(Term term) {
        return term.type().unwrapped() instanceof TupleType
                ? Subcolumns.elements(term, terms).stream().map(Output::term).toList()
                : List.of(term);
    }

    private List<Term> constantElements(Term list) {
        Column value = resolver.constant(list, "IN").withoutNulls();
        if (value instanceof TupleColumn tuple && list.type().unwrapped() instanceof TupleType type) {
            return IntStream.range(0, type.elements().size())
                    .mapToObj(i -> terms.constant(type.elements().get(i), tuple.element(i)))
                    .toList();
        }
        Column elements = ((ArrayColumn) value).elements();
        return IntStream.range(0, elements.size())
                .mapToObj(i -> terms.constant(Types.elementOf(list.type()), elements.slice(i, i + 1)))
                .toList();
    }

    private static int depth(DataType type) {
        if (type.unwrapped() instanceof TupleType tuple) {
            return 1 + (tuple.elements().isEmpty() ? 0 : depth(tuple.elements().get(0)));
        }
        return type.unwrapped() instanceof ArrayType array ? 1 + depth(array.element()) : 0;
    }
}
