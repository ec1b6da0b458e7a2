package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Asterisk;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expression.Subquery;
import io.mvwatch.engine.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses what operators join: literals, names, groups, CASE, INTERVAL and asterisks. */
final class OperandParser {
    private static final Set<String> AFTER_NAME =
            Set.of(",", ")", "]", ";", ".", "=", "!=", "<", ">", "<=", ">=", "*", "/", "AS", "FROM");
    private static final Set<String> STARTS_CLAUSE = Set.of("FROM", "WHERE", "SELECT");

    private final Tokens tokens;
    private final ExpressionParser expressions;
    private final QueryParser queries;
    private final CallParser calls;

    OperandParser(Tokens tokens, ExpressionParser expressions, QueryParser queries) {
        this.tokens = tokens;
        this.expressions = expressions;
        this.queries = queries;
        this.calls = new CallParser(tokens, expressions, queries);
    }

    Expression operand() {
        return switch (tokens.peek().kind()) {
            case STRING -> Literal.of(tokens.string());
            case NUMBER -> NumberLiterals.read(tokens);
            case WORD -> word();
            case QUOTED_NAME -> named();
            case SYMBOL -> symbol();
            case END, INVALID -> throw tokens.expected("an expression");
        };
    }

    private Expression symbol() {
        if (tokens.at("-")) {
            return NumberLiterals.read(tokens);
        }
        if (tokens.accept("[")) {
            return new Call("array", tokens.until("]", expressions::aliased));
        }
        if (tokens.accept("(")) {
            return group();
        }
        if (tokens.atNameParameter()) {
            return named();
        }
        if (tokens.accept("{")) {
            return braces();
        }
        if (tokens.accept("*")) {
            return new Asterisk(List.of(), null, List.of(), transformers());
        }
        throw tokens.at("@") ? tokens.unsupported("@ variables") : tokens.expected("an expression");
    }

    private Expression group() {
        if (tokens.accept(")")) {
            return Call.of("tuple");
        }
        Expression first = calls.argument();
        if (first instanceof Subquery subquery && queries.atSetOperator()) {
            first = new Subquery(queries.continuing(subquery.query()));
        }
        if (!tokens.accept(",")) {
            tokens.expect(")");
            return first;
        }
        List<Expression> elements = new ArrayList<>(List.of(first));
        elements.addAll(tokens.until(")", expressions::aliased));
        return new Call("tuple", elements);
    }

    /** A query parameter, or a map as VALUES and settings write one. */
    private Expression braces() {
        if (tokens.peek().isName() && tokens.peek(1).is(":")) {
            String name = tokens.name();
            tokens.expect(":");
            TypeSyntax type = new TypeParser(tokens, expressions).type();
            tokens.expect("}");
            return tokens.parameter(name)
                    .<Expression>map(value -> parameterValue(value.value(), Sql.print(type)))
                    .orElseGet(() -> new Expression.Placeholder(name, type));
        }
        return new Call(
                "map",
                tokens.until("}", this::entry).stream().flatMap(List::stream).toList());
    }

    /** A parameter's value is written as a field of TabSeparated is. */
    private static Expression parameterValue(String text, String type) {
        if (text.equals("\\N") && type.contains("Nullable(")) {
            return Call.of("_CAST", Literal.NULL, Literal.of(type));
        } else if (type.matches("U?Int\\d+") && text.matches("-?\\d{1,18}")) {
            return Call.of("_CAST", Literal.of(Long.parseLong(text)), Literal.of(type));
        } else if (type.matches("(Array|Map|Tuple)\\(.*")) {
            return Call.of("_CAST", Literal.of(text), Literal.of(type));
        }
        Literal unescaped = Literal.of(new Lexer("'" + text.replaceAll("(?s)(\\\\.)|(')", "$1$2$2") + "'")
                .next()
                .text());
        return type.equals("String") ? unescaped : Call.of("_CAST", unescaped, Literal.of(type));
    }

    private List<Expression> entry() {
        Expression key = expressions.expression();
        tokens.expect(":");
        return List.of(key, expressions.expression());
    }

    private Expression word() {
        Token following = tokens.peek(1);
        if (NumberLiterals.isNumber(tokens.peek()) && !following.is("(") && !following.is(".")) {
            return NumberLiterals.read(tokens);
        }
        if (tokens.accept("NULL")) {
            return Literal.NULL;
        }
        if (tokens.at("TRUE") || tokens.at("FALSE")) {
            return new Literal.Bool(tokens.next().is("TRUE"));
        }
        if (following.kind() == Kind.STRING && (tokens.at("DATE") || tokens.at("TIMESTAMP"))) {
            String function = tokens.next().is("DATE") ? "toDate" : "toDateTime";
            return Call.of(function, Literal.of(tokens.string()));
        }
        boolean plainName = following.isAny(AFTER_NAME) || following.kind() == Kind.END;
        if (!plainName && tokens.accept("CASE")) {
            return caseExpression();
        }
        if (!plainName && tokens.at("INTERVAL")) {
            return tokens.attempt(this::interval).orElseGet(this::named);
        }
        if (tokens.peek().isAny(STARTS_CLAUSE)
                && following.isName()
                && !following.isAny(ExpressionParser.CLAUSE_WORDS)
                && !following.is("IN")
                && !following.is("IS")
                && !following.is("ASC")
                && !following.is("DESC")) {
            throw tokens.expected("an expression");
        }
        return named();
    }

    private Expression caseExpression() {
        List<Expression> arguments = new ArrayList<>();
        boolean simple = !tokens.at("WHEN");
        if (simple) {
            arguments.add(expressions.aliased());
        }
        do {
            tokens.expect("WHEN");
            arguments.add(expressions.aliased());
            tokens.expect("THEN");
            arguments.add(expressions.aliased());
        } while (tokens.at("WHEN"));
        arguments.add(tokens.accept("ELSE") ? expressions.aliased() : Literal.NULL);
        tokens.expect("END");
        return new Call(simple ? "caseWithExpression" : "multiIf", arguments);
    }

    private @Nullable Expression interval() {
        tokens.next();
        Expression amount = expressions.expression();
        Optional<IntervalUnit> unit = IntervalUnit.named(tokens.peek().keyword());
        if (unit.isEmpty()) {
            return amount instanceof Literal.Text text ? IntervalUnit.parse(text.value()) : null;
        }
        tokens.next();
        if (tokens.at("TO") && IntervalUnit.named(tokens.peek(1).keyword()).isPresent()) {
            throw tokens.unsupported("INTERVAL with a range of units");
        }
        return unit.get().of(amount);
    }

    private Expression named() {
        List<String> parts = new ArrayList<>();
        while (true) {
            if (tokens.at("COLUMNS", "(")) {
                return columns(parts);
            }
            if (parts.isEmpty() && tokens.peek(1).is("(")) {
                return calls.call();
            }
            if (!parts.isEmpty() && tokens.accept("*")) {
                return new Asterisk(parts, null, List.of(), transformers());
            }
            parts.add(part());
            while (tokens.accept("[", "]")) {
                parts.add(":`Array(JSON)`");
            }
            if (!tokens.at(".") || tokens.peek(1).kind() == Kind.NUMBER) {
                return new Identifier(parts);
            }
            tokens.next();
        }
    }

    /** A JSON path's {@code .:Type} and {@code .^object} keep their mark, as in ClickHouse. */
    private String part() {
        return tokens.at(":") || tokens.at("^") || tokens.at("@")
                ? tokens.next().text() + Quoting.backquoted(tokens.name())
                : tokens.name();
    }

    private Expression columns(List<String> qualifier) {
        tokens.expect("COLUMNS", "(");
        if (tokens.at(Kind.STRING)) {
            String pattern = tokens.string();
            tokens.expect(")");
            return new Asterisk(qualifier, pattern, List.of(), transformers());
        }
        List<Identifier> columns = tokens.commaSeparated(this::identifier);
        tokens.expect(")");
        return new Asterisk(qualifier, null, columns, transformers());
    }

    private Identifier identifier() {
        List<String> parts = new ArrayList<>();
        do {
            parts.add(tokens.name());
        } while (tokens.accept("."));
        return new Identifier(parts);
    }

    private List<ColumnTransformer> transformers() {
        List<ColumnTransformer> transformers = new ArrayList<>();
        while (true) {
            if (tokens.accept("APPLY")) {
                transformers.add(apply());
            } else if (tokens.accept("REPLACE")) {
                boolean strict = tokens.accept("STRICT");
                transformers.add(new ColumnTransformer.Replace(oneOrList(this::replacement), strict));
            } else if (tokens.at("EXCEPT")
                    && !tokens.atQuery(1)
                    && !tokens.peek(1).is("ALL")
                    && !tokens.peek(1).is("DISTINCT")) {
                tokens.next();
                transformers.add(except());
            } else {
                return transformers;
            }
        }
    }

    private ColumnTransformer apply() {
        Expression function = tokens.at("(") ? tokens.parenthesized(this::applied) : expressions.expression();
        return new ColumnTransformer.Apply(function);
    }

    private Expression applied() {
        Expression function = expressions.expression();
        if (tokens.at(",")) {
            throw tokens.unsupported("APPLY with a prefix for column names");
        }
        return function;
    }

    private ColumnTransformer except() {
        boolean strict = tokens.accept("STRICT");
        if (tokens.peek(tokens.at("(") ? 1 : 0).kind() == Kind.STRING) {
            return new ColumnTransformer.Except(
                    List.of(), oneOrList(tokens::string).get(0), strict);
        }
        return new ColumnTransformer.Except(oneOrList(tokens::dottedName), null, strict);
    }

    private Aliased replacement() {
        Expression expression = expressions.expression();
        tokens.expect("AS");
        return new Aliased(expression, tokens.name());
    }

    private <T> List<T> oneOrList(Supplier<T> element) {
        return tokens.at("(") ? tokens.parenthesized(() -> tokens.commaSeparated(element)) : List.of(element.get());
    }
}
