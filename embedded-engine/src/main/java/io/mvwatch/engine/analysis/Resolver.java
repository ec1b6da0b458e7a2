package io.mvwatch.engine.analysis;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Gives names their meaning within one SELECT. A name is a lambda's parameter, else an alias, else a
 * column, else an alias of an enclosing query. Inside its own definition an alias is passed over.
 */
final class Resolver {
    private static final Set<String> CALLS_WITHOUT_PARENTHESES =
            Set.of("current_date", "current_timestamp", "now", "today", "curdate");

    private final Analyzer analyzer;
    private final Scope scope;
    private final TermFactory terms;
    private final Deque<Expression.Aliased> expanding = new ArrayDeque<>();

    /** Counts the names whose meaning depended on which aliases were being expanded around them. */
    private int contextDependentNames;

    Resolver(Analyzer analyzer, Scope scope) {
        this.analyzer = analyzer;
        this.scope = scope;
        this.terms = analyzer.terms();
    }

    Analyzer analyzer() {
        return analyzer;
    }

    Scope scope() {
        return scope;
    }

    TermFactory terms() {
        return terms;
    }

    Term resolve(Expression expression) {
        return resolve(expression, Locals.NONE);
    }

    Term resolve(Expression expression, Locals locals) {
        analyzer.countStep(1);
        if (expression instanceof Literal literal) {
            return terms.literal(literal);
        } else if (expression instanceof Expression.Identifier identifier) {
            return find(identifier, locals).orElseGet(() -> unknown(identifier)).term();
        } else if (expression instanceof Expression.Aliased aliased) {
            return expand(aliased, locals);
        } else if (expression instanceof Expression.Call call) {
            return new CallResolver(this, locals).resolve(call);
        } else if (expression instanceof Expression.WindowCall call) {
            return new WindowResolver(this, locals).resolve(call);
        } else if (expression instanceof Expression.Subquery subquery) {
            return new SubqueryResolver(this).scalar(subquery.query());
        } else if (expression instanceof Expression.Placeholder) {
            throw new UnsupportedException("query parameters");
        }
        throw new ExecutionException(Sql.print(expression) + " cannot stand where one value is expected");
    }

    /** The one-row value of an expression that must be constant; {@code place} is for the error. */
    Column constant(Term term, String place) {
        Column constant = term.constant();
        if (constant == null) {
            throw new ExecutionException(place + " needs a constant");
        }
        return constant;
    }

    /** A constant count of rows; one past 2^63 is as good as endless. */
    long count(Expression expression, String place) {
        Term term = resolve(expression);
        Column value = constant(term, place);
        if (!term.type().unwrapped().isNumber() || value.isNull(0)) {
            throw new ExecutionException(place + " needs a number, not " + term.type());
        }
        double number = Numbers.doubles(term.type(), value)[0];
        if (number < 0 || number != Math.rint(number)) {
            throw new UnsupportedException("a negative or fractional " + place);
        }
        return term.type().unwrapped().isNativeInteger() && value.getLong(0) >= 0 ? value.getLong(0) : (long) number;
    }

    /** What a name means, and how a result would call it. */
    Optional<Output> find(Expression.Identifier identifier, Locals locals) {
        List<String> parts = identifier.parts();
        String first = parts.get(0);
        return part(Optional.ofNullable(locals.values().get(first)), parts)
                .or(() -> aliased(name -> Optional.ofNullable(locals.aliases().get(name)), identifier, locals))
                .or(() -> aliased(
                        name -> scope.ownAlias(name).map(alias -> uncaptured(alias, locals)), identifier, Locals.NONE))
                .or(() -> scope.columns().find(parts, terms))
                .or(() -> aliased(
                        name -> scope.inheritedAlias(name).map(alias -> uncaptured(alias, locals)),
                        identifier,
                        Locals.NONE));
    }

    /** Inside a lambda, ClickHouse may let the parameters hide the names in an alias that was defined outside. */
    private Expression.Aliased uncaptured(Expression.Aliased alias, Locals locals) {
        if (locals.parameterCount() == 0 || expanding.contains(alias)) {
            return alias;
        }
        Set<String> seen = new HashSet<>();
        Deque<String> open = new ArrayDeque<>(Expressions.freeNames(alias));
        while (!open.isEmpty()) {
            String name = open.pop();
            if (locals.values().containsKey(name)) {
                throw new UnsupportedException("a lambda whose parameter hides a name in the alias " + alias.alias());
            }
            if (seen.add(name)) {
                scope.ownAlias(name).ifPresent(inner -> open.addAll(Expressions.freeNames(inner)));
            }
        }
        return alias;
    }

    /** The lambda that an alias stands for. */
    Optional<Expression.Lambda> lambdaNamed(String name) {
        return scope.ownAlias(name)
                .or(() -> scope.inheritedAlias(name))
                .map(Expression.Aliased::expression)
                .filter(Expression.Lambda.class::isInstance)
                .map(Expression.Lambda.class::cast);
    }

    /** Refuses an alias that was given to two different expressions. */
    void checkRedefinitions() {
        for (Expression.Aliased second : scope.redefinitions()) {
            Expression.Aliased first = scope.ownAlias(second.alias()).orElseThrow();
            if (!first.equals(second) && !resolve(first).equals(resolve(second))) {
                throw new ExecutionException("The alias " + second.alias() + " is given to two different expressions");
            }
        }
    }

    private Optional<Output> aliased(
            Function<String, Optional<Expression.Aliased>> aliases, Expression.Identifier identifier, Locals locals) {
        Function<String, Optional<Term>> meaning =
                name -> aliases.apply(name).filter(this::canExpand).map(alias -> expand(alias, locals));
        return meaning.apply(identifier.name())
                .map(term -> new Output(identifier.name(), term))
                .or(() -> identifier.parts().size() == 1
                        ? Optional.empty()
                        : part(meaning.apply(identifier.parts().get(0)), identifier.parts()));
    }

    private Optional<Output> part(Optional<Term> whole, List<String> parts) {
        return whole.flatMap(
                term -> Subcolumns.find(new Output(parts.get(0), term), parts.subList(1, parts.size()), terms));
    }

    private boolean canExpand(Expression.Aliased alias) {
        if (expanding.stream().noneMatch(outer -> outer.alias().equals(alias.alias()))) {
            return true;
        }
        if (!expanding.getFirst().alias().equals(alias.alias())) {
            contextDependentNames++;
        }
        return false;
    }

    private Term expand(Expression.Aliased alias, Locals locals) {
        Term term = scope.resolved().get(alias);
        if (term != null) {
            return term;
        }
        int before = contextDependentNames;
        expanding.push(alias);
        scope.open().add(alias);
        try {
            term = resolve(alias.expression(), locals);
        } finally {
            scope.open().remove(alias);
            expanding.pop();
        }
        if (before == contextDependentNames && locals.parameterCount() == 0) {
            scope.resolved().put(alias, term);
        }
        return term;
    }

    private Output unknown(Expression.Identifier identifier) {
        String name = identifier.name();
        if (CALLS_WITHOUT_PARENTHESES.contains(name.toLowerCase(Locale.ROOT))) {
            return new Output(name, terms.call(name.toLowerCase(Locale.ROOT).contains("da") ? "today" : "now"));
        }
        if (scope.enclosingQueryHas(identifier.parts(), terms)) {
            throw new UnsupportedException("correlated subqueries (" + name + ")");
        }
        if (name.matches("_(part|partition|block|table|database|sample|row|disk)(_\\w+)?")) {
            throw new UnsupportedException("the virtual column " + name);
        }
        if (scope.columns().all().stream().anyMatch(column -> column.name().startsWith(name + "."))) {
            throw new UnsupportedException("reading the whole of the Nested " + name);
        }
        throw new ExecutionException("There is no column or alias " + name);
    }
}
