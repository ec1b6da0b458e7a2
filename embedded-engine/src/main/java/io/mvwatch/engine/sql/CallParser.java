package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Nulls;
import io.mvwatch.engine.sql.Operator.Precedence;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Parses function calls, including the SQL-standard forms with keywords between arguments. */
final class CallParser {
    private static final Map<String, String> TRIM_SIDES =
            Map.of("BOTH", "trimBoth", "LEADING", "trimLeft", "TRAILING", "trimRight");
    private static final Map<String, String> DATE_PARTS =
            Map.of("EPOCH", "toUnixTimestamp", "DOY", "toDayOfYear", "ISODOW", "toDayOfWeek", "ISOYEAR", "toISOYear");

    private final Tokens tokens;
    private final ExpressionParser expressions;
    private final QueryParser queries;

    CallParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
        this.tokens = tokens;
        this.expressions = expressions;
        this.queries = queries;
    }

    Expression call() {
        Token name = tokens.next();
        tokens.expect("(");
        return switch (name.keyword()) {
            case "CAST" -> cast();
            case "EXTRACT" -> tokens.peek(1).is("FROM") ? extract() : ordinary(name.text());
            case "SUBSTRING" -> separated("substring", "FROM", "FOR");
            case "OVERLAY" -> separated("overlay", "PLACING", "FROM", "FOR");
            case "POSITION" -> position();
            case "TRIM" -> trim();
            case "LTRIM" -> ordinary("trimLeft");
            case "RTRIM" -> ordinary("trimRight");
            case "DATEADD", "DATE_ADD", "TIMESTAMPADD", "TIMESTAMP_ADD" -> shift("plus");
            case "DATESUB", "DATE_SUB", "TIMESTAMPSUB", "TIMESTAMP_SUB" -> shift("minus");
            case "DATEDIFF", "DATE_DIFF", "TIMESTAMPDIFF", "TIMESTAMP_DIFF" -> dateDifference();
            default -> ordinary(name.text());
        };
    }

    /** An argument, which may be a query without parentheses of its own. */
    Expression argument() {
        if (tokens.at("SETTINGS") && tokens.peek(2).is("=")) {
            throw tokens.unsupported("SETTINGS inside a table function");
        }
        boolean query = tokens.at("SELECT")
                || tokens.at("WITH")
                || (tokens.at("FROM")
                        && tokens.peek(1).isName()
                        && !tokens.peek(1).is("AS"));
        return query ? new Expression.Subquery(queries.query()) : expressions.aliased();
    }

    private Expression ordinary(String name) {
        boolean distinct = quantifier();
        List<Expression> parameters = List.of();
        List<Expression> arguments = arguments();
        if (tokens.at("(") && !tokens.atQuery(0)) {
            tokens.next();
            parameters = arguments;
            distinct |= quantifier();
            arguments = arguments();
        }
        Call call = new Call(distinct ? name + "Distinct" : name, parameters, arguments, nulls());
        if (tokens.accept("FILTER", "(", "WHERE")) {
            call = filtered(call);
        }
        return tokens.accept("OVER")
                ? new Expression.WindowCall(call, queries.windows().over())
                : call;
    }

    /** In {@code f(x, y -> body)} the names before the arrow are all the lambda's parameters. */
    private List<Expression> arguments() {
        List<Expression> arguments = tokens.until(")", this::argument);
        List<String> names = new ArrayList<>();
        for (Expression argument : arguments) {
            if (argument instanceof Expression.Identifier name && name.parts().size() == 1) {
                names.add(name.name());
            } else if (!names.isEmpty()
                    && names.size() < arguments.size() - 1
                    && argument instanceof Expression.Lambda lambda
                    && lambda.parameters().size() == 1) {
                List<Expression> rest = new ArrayList<>(arguments.subList(names.size(), arguments.size()));
                names.addAll(lambda.parameters());
                rest.set(0, new Expression.Lambda(names, lambda.body()));
                return rest;
            } else {
                break;
            }
        }
        return arguments;
    }

    /** Consumes DISTINCT or ALL, and says whether it was DISTINCT. */
    private boolean quantifier() {
        boolean present = (tokens.at("DISTINCT") || tokens.at("ALL"))
                && !tokens.peek(1).is(")")
                && !tokens.peek(1).is(",");
        return present && tokens.next().is("DISTINCT");
    }

    private Nulls nulls() {
        if (tokens.accept("RESPECT", "NULLS")) {
            return Nulls.RESPECT;
        }
        return tokens.accept("IGNORE", "NULLS") ? Nulls.IGNORE : Nulls.UNSPECIFIED;
    }

    private Call filtered(Call call) {
        List<Expression> arguments = new ArrayList<>(call.arguments());
        arguments.remove(Expression.Asterisk.ALL);
        arguments.add(expressions.aliased());
        tokens.expect(")");
        return call.withName(call.name() + "If").withArguments(arguments);
    }

    private Expression cast() {
        Expression value = expressions.expression();
        if (tokens.at("AS") && (tokens.peek(2).is("AS") || tokens.peek(2).is(","))) {
            tokens.next();
            value = ExpressionParser.withAlias(value, tokens.name());
        }
        Expression type;
        if (tokens.accept(",")) {
            type = expressions.aliased();
        } else {
            tokens.expect("AS");
            type = Literal.of(Sql.print(new TypeParser(tokens, expressions).type()));
        }
        return closed(Call.of("CAST", value, type));
    }

    private Expression extract() {
        String part = tokens.name().toUpperCase(Locale.ROOT);
        tokens.expect("FROM");
        Expression date = expressions.aliased();
        if (part.equals("DOW")) {
            return closed(Call.of("toDayOfWeek", date, Literal.of(2)));
        }
        String function = IntervalUnit.named(part).map(unit -> unit.extractor).orElse(DATE_PARTS.get(part));
        if (function == null) {
            throw tokens.unsupported("EXTRACT of " + part);
        }
        return closed(Call.of(function, date));
    }

    private Expression separated(String function, String... keywords) {
        List<Expression> arguments = new ArrayList<>(List.of(expressions.aliased()));
        for (String keyword : keywords) {
            if (tokens.accept(keyword) || tokens.accept(",")) {
                arguments.add(expressions.aliased());
            }
        }
        return closed(new Call(function, arguments));
    }

    private Expression position() {
        List<Expression> arguments = tokens.until(")", expressions::aliased);
        if (arguments.size() == 1 && arguments.get(0) instanceof Call in && Queries.isMembership(in)) {
            return Call.of("position", in.arguments().get(1), in.arguments().get(0));
        }
        return new Call("position", arguments);
    }

    private Expression trim() {
        String function = TRIM_SIDES.get(tokens.peek().keyword());
        if (function == null || tokens.peek(1).is(")")) {
            return ordinary("trimBoth");
        }
        tokens.next();
        Expression characters = expressions.expression(Precedence.TERNARY);
        tokens.expect("FROM");
        return closed(Call.of(function, expressions.aliased(), characters));
    }

    private Expression shift(String function) {
        Optional<IntervalUnit> unit = leadingUnit();
        List<Expression> arguments = tokens.until(")", expressions::aliased);
        if (unit.isEmpty() && arguments.size() == 3 && arguments.get(0) instanceof Literal.Text text) {
            unit = IntervalUnit.named(text.value());
            arguments = unit.isPresent() ? arguments.subList(1, 3) : arguments;
        }
        if (unit.isPresent() && arguments.size() == 1) {
            return Call.of(function, Expression.Identifier.of(unit.get().word()), arguments.get(0));
        }
        return unit.isPresent() && arguments.size() == 2
                ? Call.of(function, arguments.get(1), unit.get().of(arguments.get(0)))
                : new Call(function, arguments);
    }

    private Expression dateDifference() {
        List<Expression> arguments = new ArrayList<>();
        leadingUnit().ifPresent(unit -> arguments.add(Literal.of(unit.word())));
        arguments.addAll(tokens.until(")", expressions::aliased));
        return new Call("dateDiff", arguments);
    }

    private Optional<IntervalUnit> leadingUnit() {
        Optional<IntervalUnit> unit = IntervalUnit.named(tokens.peek().keyword())
                .filter(each -> tokens.peek(1).is(","));
        if (unit.isPresent()) {
            tokens.next();
            tokens.next();
        }
        return unit;
    }

    private Expression closed(Call call) {
        tokens.expect(")");
        return call;
    }
}
