package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.sql.ColumnTransformer;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.term.Term;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Expands asterisks and untuple, and names result columns as ClickHouse does. */
final class Projection {
    private final Resolver resolver;

    Projection(Resolver resolver) {
        this.resolver = resolver;
    }

    /** The result columns of one item of a SELECT. */
    List<Output> outputs(Expression item) {
        return several(item, Locals.NONE).orElseGet(() -> {
            Term term = resolver.resolve(item);
            return List.of(new Output(name(item), term));
        });
    }

    /** The values of one argument of a call. */
    List<Term> terms(Expression argument, Locals locals) {
        Optional<List<Output>> several = several(argument, locals);
        return several.isPresent()
                ? several.get().stream().map(Output::term).toList()
                : List.of(resolver.resolve(argument, locals));
    }

    private Optional<List<Output>> several(Expression item, Locals locals) {
        if (item instanceof Expression.Asterisk asterisk) {
            List<Output> outputs = matched(asterisk, locals);
            for (ColumnTransformer transformer : asterisk.transformers()) {
                outputs = transform(outputs, transformer, locals);
            }
            return Optional.of(outputs);
        }
        if (item instanceof Expression.Identifier name && !locals.values().containsKey(name.name())) {
            return resolver.scope()
                    .ownAlias(name.name())
                    .filter(alias -> alias.expression() instanceof Expression.Call call
                            && call.name().equals("untuple")
                            && !Expressions.freeNames(call).contains(name.name()))
                    .flatMap(alias -> several(alias, locals));
        }
        if (Expressions.unaliased(item) instanceof Expression.Call call
                && call.name().equals("untuple")
                && call.arguments().size() == 1) {
            Expression tuple = call.arguments().get(0);
            return Optional.of(Subcolumns.elements(resolver.resolve(tuple, locals), resolver.terms()).stream()
                    .map(element -> new Output(
                            item instanceof Expression.Aliased aliased
                                    ? aliased.alias() + "." + element.name()
                                    : name(Expression.Call.of("tupleElement", tuple, Literal.of(element.name()))),
                            element.term()))
                    .toList());
        }
        return Optional.empty();
    }

    private List<Output> matched(Expression.Asterisk asterisk, Locals locals) {
        if (!asterisk.columns().isEmpty()) {
            return asterisk.columns().stream()
                    .flatMap(column -> outputs(column).stream())
                    .toList();
        }
        List<VisibleColumn> columns = resolver.scope().columns().asterisk(asterisk.qualifier());
        if (columns.isEmpty() && !asterisk.qualifier().isEmpty()) {
            Expression.Identifier tuple = new Expression.Identifier(asterisk.qualifier());
            return Subcolumns.elements(resolver.resolve(tuple, locals), resolver.terms()).stream()
                    .map(element -> new Output(tuple.name() + "." + element.name(), element.term()))
                    .toList();
        }
        String pattern = asterisk.pattern();
        return columns.stream()
                .filter(column -> pattern == null || matches(pattern, column.name()))
                .map(VisibleColumn::output)
                .toList();
    }

    private List<Output> transform(List<Output> outputs, ColumnTransformer transformer, Locals locals) {
        if (transformer instanceof ColumnTransformer.Except except) {
            requireAll(except.strict() ? except.columns() : List.of(), outputs);
            String pattern = except.pattern();
            return outputs.stream()
                    .filter(output -> pattern == null
                            ? !except.columns().contains(columnName(output))
                            : !matches(pattern, columnName(output)))
                    .toList();
        }
        if (transformer instanceof ColumnTransformer.Replace replace) {
            requireAll(
                    replace.strict()
                            ? replace.replacements().stream()
                                    .map(Expression.Aliased::alias)
                                    .toList()
                            : List.of(),
                    outputs);
            return outputs.stream()
                    .map(output -> replace.replacements().stream()
                            .filter(item -> item.alias().equals(columnName(output)))
                            .findFirst()
                            .map(item -> new Output(item.alias(), resolver.resolve(item, locals)))
                            .orElse(output))
                    .toList();
        }
        return outputs.stream()
                .map(output -> apply(((ColumnTransformer.Apply) transformer).function(), output, locals))
                .toList();
    }

    private Output apply(Expression function, Output column, Locals locals) {
        List<Expression> argument = List.of(Expression.Identifier.of(column.name()));
        Expression.Lambda lambda = function instanceof Expression.Lambda given
                ? given
                : new Expression.Lambda(
                        List.of(column.name()),
                        function instanceof Expression.Call call
                                ? new Expression.Call(call.name(), call.arguments(), argument, call.nulls())
                                : new Expression.Call(Sql.columnName(function), argument));
        Term term = resolver.resolve(lambda.body(), locals.enter(lambda, List.of(column.term())));
        return new Output(
                Sql.columnName(Expressions.substitute(
                        lambda.body(), Map.of(lambda.parameters().get(0), argument.get(0)))),
                term);
    }

    /** A column's own name, which in a join is not always its name in the result. */
    private String columnName(Output output) {
        return resolver.scope().columns().all().stream()
                .filter(column -> column.label().equals(output.name()))
                .map(VisibleColumn::name)
                .findFirst()
                .orElse(output.name());
    }

    private void requireAll(List<String> names, List<Output> outputs) {
        for (String name : names) {
            if (outputs.stream().noneMatch(output -> columnName(output).equals(name))) {
                throw new ExecutionException("There is no column " + name);
            }
        }
    }

    private static boolean matches(String pattern, String name) {
        try {
            return com.google.re2j.Pattern.compile(pattern).matcher(name).find();
        } catch (com.google.re2j.PatternSyntaxException wrong) {
            throw new ExecutionException(
                    "The pattern " + Quoting.string(pattern) + " is not a regular expression", wrong);
        }
    }

    private String name(Expression item) {
        Expression labelled = labelled(item);
        return labelled instanceof Expression.Identifier identifier ? identifier.name() : Sql.columnName(labelled);
    }

    /** The expression with each alias, column and subquery replaced by its name in a result. */
    private Expression labelled(Expression expression) {
        if (expression instanceof Expression.Aliased aliased) {
            return Expression.Identifier.of(aliased.alias());
        }
        if (expression instanceof Expression.Subquery) {
            return Expression.Identifier.of("_subquery_" + resolver.analyzer().nextSubqueryNumber());
        }
        if (expression instanceof Expression.Identifier identifier
                && resolver.scope().ownAlias(identifier.name()).isEmpty()) {
            return resolver.scope()
                    .columns()
                    .find(identifier.parts(), resolver.terms())
                    .map(column -> Expression.Identifier.of(column.name()))
                    .orElse(identifier);
        }
        return Expressions.mapChildren(expression, this::labelled);
    }
}
