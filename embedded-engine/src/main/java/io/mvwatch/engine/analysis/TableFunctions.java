package io.mvwatch.engine.analysis;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.SyntaxException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.source.NumbersTable;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.sql.TypeArgument;
import io.mvwatch.engine.sql.TypeSyntax;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.TypeResolver;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** The table functions {@code numbers} and {@code values}, and views that take parameters. */
record TableFunctions(Resolver resolver) {
    /** The query that a call of a parameterized view stands for. */
    Optional<Query> query(Expression.Call call) {
        Analyzer analyzer = resolver.analyzer();
        return analyzer.catalog()
                .parameterizedView(new TableName(analyzer.environment().database(), call.name()))
                .map(query -> Queries.rewrite(
                        query,
                        node -> node instanceof Expression.Placeholder parameter ? argument(call, parameter) : node));
    }

    private static Expression argument(Expression.Call call, Expression.Placeholder parameter) {
        for (Expression argument : call.arguments()) {
            if (argument instanceof Expression.Call pair
                    && pair.name().equals("equals")
                    && pair.arguments().get(0).equals(Expression.Identifier.of(parameter.name()))) {
                return Expression.Call.of("_CAST", pair.arguments().get(1), Literal.of(Sql.print(parameter.type())));
            }
        }
        throw new ExecutionException("No value is given for the query parameter " + parameter.name());
    }

    Table table(Expression.Call call) {
        return switch (call.name().toLowerCase(Locale.ROOT)) {
            case "numbers", "numbers_mt" ->
                numbers(call.arguments().stream()
                        .map(argument -> resolver.count(argument, "argument of numbers"))
                        .toList());
            case "values" -> values(call.arguments());
            default -> throw new UnsupportedException("table function " + call.name());
        };
    }

    private static Table numbers(List<Long> arguments) {
        if (arguments.size() > 3 || (arguments.size() == 3 && arguments.get(2) == 0)) {
            throw new ExecutionException("The table function numbers takes a start, a count and a positive step");
        }
        if (arguments.size() > 1 && arguments.get(0) == Long.MAX_VALUE) {
            throw new UnsupportedException("numbers from 2^63 up");
        }
        return arguments.size() < 2
                ? new NumbersTable(0, arguments.isEmpty() ? -1 : arguments.get(0), 1)
                : new NumbersTable(arguments.get(0), arguments.get(1), arguments.size() == 3 ? arguments.get(2) : 1);
    }

    private Table values(List<Expression> arguments) {
        if (arguments.isEmpty()) {
            throw new ExecutionException("The table function values needs a row");
        }
        List<Field> declared = arguments.size() > 1 && arguments.get(0) instanceof Literal.Text text
                ? structure(text.value())
                : List.of();
        List<List<Term>> rows = arguments.stream()
                .skip(declared.isEmpty() ? 0 : 1)
                .map(row -> cells(resolver.resolve(row), declared.size() == 1))
                .toList();
        int width = declared.isEmpty() ? rows.get(0).size() : declared.size();
        if (rows.stream().anyMatch(row -> row.size() != width)) {
            throw new ExecutionException("Each row of values needs " + width + " values");
        }
        List<Field> fields = !declared.isEmpty()
                ? declared
                : IntStream.range(0, width)
                        .mapToObj(i -> new Field(
                                "c" + (i + 1),
                                Supertypes.of(rows.stream()
                                        .map(row -> row.get(i).type())
                                        .toList())))
                        .toList();
        List<Column> columns = IntStream.range(0, width)
                .mapToObj(i -> Columns.concat(
                        fields.get(i).type(),
                        rows.stream()
                                .map(row -> resolver.constant(
                                        resolver.terms()
                                                .cast(row.get(i), fields.get(i).type()),
                                        "values"))
                                .toList()))
                .toList();
        return Table.of(fields, List.of(new Block(fields, columns, rows.size())));
    }

    private List<Term> cells(Term row, boolean single) {
        return single || !(row.type() instanceof TupleType)
                ? List.of(row)
                : Subcolumns.elements(row, resolver.terms()).stream()
                        .map(Output::term)
                        .toList();
    }

    /** The columns that a text declares; none if it is just the first value. */
    private static List<Field> structure(String text) {
        TypeSyntax tuple;
        try {
            tuple = Sql.type("Tuple(" + text + ")");
        } catch (SyntaxException justAValue) {
            return List.of();
        }
        return tuple.arguments().stream()
                .filter(TypeArgument.Field.class::isInstance)
                .map(TypeArgument.Field.class::cast)
                .map(field -> new Field(field.name(), TypeResolver.resolve(field.type())))
                .toList();
    }
}
