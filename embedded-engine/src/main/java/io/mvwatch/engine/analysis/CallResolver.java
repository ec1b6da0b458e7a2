package io.mvwatch.engine.analysis;

import io.mvwatch.engine.aggregate.AggregateFunction;
import io.mvwatch.engine.aggregate.Aggregates;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Argument;
import io.mvwatch.engine.function.standard.StandardFunctions;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Resolves a call to a scalar, aggregate or user-defined function. */
final class CallResolver {
    private static final Pattern COUNTS_ROWS = Pattern.compile("(?i:count)(State|SimpleState|If|OrNull|OrDefault)*");

    private final Resolver resolver;
    private final Locals locals;
    private final TermFactory terms;

    CallResolver(Resolver resolver, Locals locals) {
        this.resolver = resolver;
        this.locals = locals;
        this.terms = resolver.terms();
    }

    Term resolve(Expression.Call call) {
        String name = call.name();
        Optional<Expression.Lambda> defined = resolver.lambdaNamed(name)
                .or(() -> resolver.analyzer().catalog().function(name));
        if (defined.isPresent()) {
            return resolver.resolve(defined.get().body(), locals.enter(defined.get(), arguments(call)));
        }
        if (Queries.isMembership(call)) {
            return new Membership(resolver, locals).resolve(call);
        }
        if (name.equalsIgnoreCase("exists")
                && call.arguments().size() == 1
                && call.arguments().get(0) instanceof Expression.Subquery subquery) {
            return new SubqueryResolver(resolver).exists(subquery.query());
        }
        if (LookupResolver.isLookup(name)) {
            return new LookupResolver(resolver, locals).resolve(call);
        }
        if (name.equals("getSubcolumn")) {
            return subcolumn(arguments(call));
        }
        if (name.equals("arrayJoin")) {
            return unnest(arguments(call));
        }
        if (Aggregates.exists(name)) {
            requireNullsIgnored(call);
            return new AggregateTerms(terms).of(name, parameters(call), arguments(call));
        }
        if (WindowResolver.isWindowFunction(name)) {
            throw new ExecutionException("The function " + name + " needs OVER");
        }
        return scalar(call);
    }

    /** The arguments, with asterisks and untuple written out. */
    List<Term> arguments(Expression.Call call) {
        boolean countsRows = COUNTS_ROWS.matcher(call.name()).matches();
        List<Term> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            if (!(countsRows && argument.equals(Expression.Asterisk.ALL))) {
                arguments.addAll(new Projection(resolver).terms(argument, locals));
            }
        }
        return arguments;
    }

    private static void requireNullsIgnored(Expression.Call call) {
        if (call.nulls() == Expression.Nulls.RESPECT) {
            throw new UnsupportedException("RESPECT NULLS");
        }
    }

    AggregateFunction aggregate(Expression.Call call, List<Term> arguments) {
        requireNullsIgnored(call);
        return Aggregates.bind(
                call.name(),
                parameters(call),
                arguments.stream().map(Term::type).toList());
    }

    /** What tells an aggregate from others that have the same arguments. */
    List<Object> signature(Expression.Call call) {
        return List.of(call.name().toLowerCase(Locale.ROOT), parameters(call));
    }

    private List<String> parameters(Expression.Call call) {
        return call.parameters().stream()
                .map(parameter -> {
                    Term term = resolver.resolve(parameter, locals);
                    return Constants.literal(term.type(), resolver.constant(term, "A parameter of " + call.name()), 0);
                })
                .toList();
    }

    private Term unnest(List<Term> arguments) {
        if (arguments.size() != 1) {
            throw new ExecutionException("The function arrayJoin takes one argument");
        }
        if (arguments.get(0).needsParameters()) {
            throw new ExecutionException("The function arrayJoin cannot take a lambda's parameter");
        }
        return terms.intern(
                "arrayJoin",
                new Operation.Unnest(),
                arguments,
                Types.elementOf(arguments.get(0).type()));
    }

    private Term scalar(Expression.Call call) {
        if (StandardFunctions.REGISTRY.find(call.name()).isEmpty()) {
            throw new UnsupportedException("function " + call.name());
        }
        if (!call.parameters().isEmpty()) {
            throw new ExecutionException("The function " + call.name() + " takes no parameters");
        }
        if (call.arguments().stream().anyMatch(argument -> lambda(argument).isPresent())) {
            return higherOrder(call);
        }
        List<Term> arguments;
        try {
            arguments = arguments(call);
        } catch (ExecutionException failure) {
            return onlyLiveBranch(call).orElseThrow(() -> failure);
        }
        boolean readsPath = call.name().equals("tupleElement")
                && arguments.size() == 2
                && Subcolumns.innermost(arguments.get(0).type()).unwrapped() instanceof JsonType;
        return readsPath ? subcolumn(arguments) : terms.call(call.name(), arguments);
    }

    private Term subcolumn(List<Term> arguments) {
        if (arguments.size() != 2 || arguments.get(1).type() != Types.STRING) {
            throw new ExecutionException("A subcolumn needs a value and a name");
        }
        String name =
                resolver.constant(arguments.get(1), "The name of a subcolumn").getString(0);
        return Subcolumns.find(new Output("", arguments.get(0)), List.of(name.split("\\.", -1)), terms)
                .orElseThrow(() -> new ExecutionException("There is no subcolumn " + name))
                .term();
    }

    /** ClickHouse forgives a fault in the branch that a constant condition does not take. */
    private Optional<Term> onlyLiveBranch(Expression.Call call) {
        if (!call.name().equalsIgnoreCase("if") || call.arguments().size() != 3) {
            return Optional.empty();
        }
        Term condition = resolver.resolve(call.arguments().get(0), locals);
        return Optional.ofNullable(condition.constant())
                .filter(value -> condition.type().unwrapped().isNativeInteger())
                .map(value -> resolver.resolve(call.arguments().get(Columns.truth(value)[0] ? 1 : 2), locals));
    }

    private Optional<Expression.Lambda> lambda(Expression argument) {
        if (argument instanceof Expression.Identifier identifier
                && !locals.values().containsKey(identifier.name())) {
            return resolver.lambdaNamed(identifier.name());
        }
        return Expressions.unaliased(argument) instanceof Expression.Lambda lambda
                ? Optional.of(lambda)
                : Optional.empty();
    }

    /** A lambda's body is resolved when the function has told the types of its parameters. */
    private Term higherOrder(Expression.Call call) {
        List<Term> arguments = new ArrayList<>();
        List<Argument> known = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            Expression.Lambda lambda = lambda(argument).orElse(null);
            int index = arguments.size();
            arguments.add(lambda == null ? resolver.resolve(argument, locals) : terms.defaultOf(Types.NULL));
            known.add(
                    lambda == null
                            ? arguments.get(index).asArgument()
                            : new Argument.Lambda(lambda.parameters().size(), types -> {
                                List<Term> parameters = IntStream.range(0, types.size())
                                        .mapToObj(i -> terms.parameter(locals.parameterCount() + i, types.get(i)))
                                        .toList();
                                arguments.set(
                                        index,
                                        terms.lambda(
                                                parameters,
                                                resolver.resolve(lambda.body(), locals.enter(lambda, parameters))));
                                return arguments.get(index).type();
                            }));
        }
        return terms.call(call.name(), known, arguments);
    }
}
