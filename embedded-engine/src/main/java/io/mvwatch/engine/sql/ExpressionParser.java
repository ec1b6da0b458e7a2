package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expression.Subquery;
import io.mvwatch.engine.sql.Operator.Precedence;
import io.mvwatch.engine.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses operators by precedence, and aliases. */
final class ExpressionParser {
    /** Words that end an expression or a table, and so cannot be an alias without AS. */
    static final Set<String> CLAUSE_WORDS = Set.of(
            "ALL",
            "AND",
            "ANTI",
            "ANY",
            "ARRAY",
            "AS",
            "ASOF",
            "BETWEEN",
            "CROSS",
            "EXCEPT",
            "FINAL",
            "FORMAT",
            "FROM",
            "FULL",
            "GLOBAL",
            "GROUP",
            "HAVING",
            "ILIKE",
            "INNER",
            "INTERSECT",
            "INTO",
            "JOIN",
            "LEFT",
            "LIKE",
            "LIMIT",
            "LOCAL",
            "NATURAL",
            "NOT",
            "OFFSET",
            "ON",
            "ONLY",
            "OR",
            "ORDER",
            "PASTE",
            "PREWHERE",
            "QUALIFY",
            "RIGHT",
            "SAMPLE",
            "SELECT",
            "SEMI",
            "SETTINGS",
            "UNION",
            "USING",
            "WHERE",
            "WINDOW",
            "WITH");

    private final Tokens tokens;
    private final OperandParser operands;

    ExpressionParser(Tokens tokens, QueryParser queries) {
        this.tokens = tokens;
        this.operands = new OperandParser(tokens, this, queries);
    }

    /** An expression with no alias after it. */
    Expression expression() {
        return expression(Precedence.LAMBDA);
    }

    /** An expression with an optional {@code AS alias}. */
    Expression aliased() {
        Expression expression = expression();
        return tokens.accept("AS") ? withAlias(expression, tokens.name()) : expression;
    }

    /** An item of a SELECT list, whose alias needs no AS. */
    Expression item() {
        Expression expression = expression();
        String alias = alias();
        return alias == null ? expression : withAlias(expression, alias);
    }

    @Nullable
    String alias() {
        boolean implicit = tokens.peek().isName()
                && !tokens.peek().isAny(CLAUSE_WORDS)
                && !(tokens.at("COMMENT") && tokens.peek(1).kind() == Kind.STRING);
        return implicit || tokens.accept("AS") ? tokens.name() : null;
    }

    /** The expression after the keyword, if the keyword comes next. */
    @Nullable
    Expression after(String... keywords) {
        return tokens.accept(keywords) ? aliased() : null;
    }

    /** {@code name = value, …}; a comma followed by anything else is left for the caller. */
    List<Setting> assignments() {
        List<Setting> settings = new ArrayList<>();
        do {
            String name = tokens.dottedName();
            tokens.expect("=");
            settings.add(new Setting(name, expression()));
        } while (tokens.at(",") && (tokens.peek(2).is("=") || tokens.peek(2).is(".")) && tokens.accept(","));
        return List.copyOf(settings);
    }

    List<Setting> settings() {
        return tokens.accept("SETTINGS") ? assignments() : List.of();
    }

    /** An expression whose operators all bind at least as tightly as the minimum. */
    Expression expression(int minimum) {
        return tokens.nested(1, () -> chain(minimum));
    }

    static Expression withAlias(Expression expression, String alias) {
        return new Aliased(Expressions.unaliased(expression), alias);
    }

    private Expression chain(int minimum) {
        long sizeBefore = tokens.size();
        Expression left = prefixed();
        while (true) {
            Expression extended = extend(left, minimum, tokens.size() - sizeBefore);
            if (extended == null) {
                return left;
            }
            tokens.pushDown(1);
            left = extended;
        }
    }

    private @Nullable Expression extend(Expression left, int minimum, long leftSize) {
        // IN PARTITION ends the last assignment of an UPDATE.
        boolean atPartition = tokens.at("IN", "PARTITION")
                && !tokens.peek(2).is(")")
                && !tokens.peek(2).is(",")
                && tokens.peek(2).kind() != Kind.END;
        Operator operator = atPartition ? null : Operator.accept(tokens, minimum);
        if (operator != null) {
            return infix(left, operator);
        }
        if (minimum <= Precedence.BETWEEN && (tokens.at("BETWEEN") || tokens.at("NOT", "BETWEEN"))) {
            tokens.grow(leftSize);
            return between(left);
        }
        if (minimum <= Precedence.IS && tokens.accept("IS")) {
            return is(left);
        }
        if (minimum <= Precedence.TERNARY && tokens.accept("?")) {
            Expression then = expression(Precedence.TERNARY);
            tokens.expect(":");
            return Call.of("if", left, then, expression(Precedence.TERNARY));
        }
        if (tokens.accept("AT", "TIME", "ZONE")) {
            return Call.of("toTimeZone", left, expression(Precedence.NEGATION));
        }
        return minimum <= Precedence.LAMBDA && tokens.at("->") ? lambda(left) : null;
    }

    private Expression infix(Expression left, Operator operator) {
        if (operator.precedence == Precedence.COMPARISON
                && (tokens.at("ANY", "(") || tokens.at("SOME", "(") || tokens.at("ALL", "("))
                && tokens.atQuery(1)) {
            return quantified(left, operator);
        }
        List<Expression> arguments = new ArrayList<>(List.of(left));
        do {
            arguments.add(expression(operator.precedence + 1));
        } while (operator.isVariadic() && tokens.accept(operator.symbol));
        if (operator.symbol.endsWith("LIKE")
                && tokens.at("ESCAPE")
                && tokens.peek(1).kind() == Kind.STRING) {
            throw tokens.unsupported("LIKE with ESCAPE");
        }
        return new Call(operator.function, arguments);
    }

    /** ClickHouse rewrites a comparison with ANY or ALL to IN, or to the subquery's min or max. */
    private Expression quantified(Expression left, Operator operator) {
        boolean all = tokens.next().is("ALL");
        Expression right = expression(Precedence.NEGATION);
        if (operator == (all ? Operator.NOT_EQUALS : Operator.EQUALS)) {
            return Call.of(all ? "notIn" : "in", left, right);
        }
        boolean greater = operator.function.startsWith("greater");
        if (!(right instanceof Subquery subquery) || !(greater || operator.function.startsWith("less"))) {
            throw tokens.unsupported(operator.symbol + (all ? " ALL" : " ANY") + " with a subquery");
        }
        Expression extreme = Call.of(greater == all ? "max" : "min", Expression.Asterisk.ALL);
        Select bound = Select.of(List.of(extreme), new Relation.Derived(subquery.query(), null));
        return Call.of(operator.function, left, new Subquery(bound));
    }

    private Expression between(Expression value) {
        boolean negated = tokens.accept("NOT");
        tokens.expect("BETWEEN");
        Expression low = expression(Precedence.BETWEEN + 1);
        tokens.expect("AND");
        Expression high = expression(Precedence.BETWEEN + 1);
        tokens.pushDown(1);
        return negated
                ? Call.of("or", Call.of("less", value, low), Call.of("greater", value, high))
                : Call.of("and", Call.of("greaterOrEquals", value, low), Call.of("lessOrEquals", value, high));
    }

    private Expression is(Expression value) {
        boolean negated = tokens.accept("NOT");
        if (tokens.at("TRUE") || tokens.at("FALSE")) {
            Literal truth = new Literal.Bool(tokens.next().is("TRUE"));
            return Call.of((negated ? Operator.DISTINCT : Operator.NOT_DISTINCT).function, value, truth);
        }
        if (!tokens.accept("UNKNOWN")) {
            tokens.expect("NULL");
        }
        return Call.of(negated ? "isNotNull" : "isNull", value);
    }

    private Expression lambda(Expression head) {
        Token arrow = tokens.next();
        List<String> parameters = new ArrayList<>();
        for (Expression parameter : Expressions.tupleElements(head)) {
            if (!(parameter instanceof Identifier name) || name.parts().size() != 1) {
                throw tokens.error(arrow, "expected the names of a lambda's parameters before the arrow");
            }
            parameters.add(name.name());
        }
        return new Expression.Lambda(parameters, expression());
    }

    private Expression prefixed() {
        if (tokens.accept("NOT")) {
            return Call.of("not", expression(Precedence.NOT));
        }
        if (tokens.accept("+")) {
            return expression(Precedence.NEGATION);
        }
        if (tokens.at("-") && !NumberLiterals.isNumber(tokens.peek(1))) {
            tokens.next();
            return Call.of("negate", expression(Precedence.NEGATION));
        }
        Token first = tokens.peek();
        Expression operand = operands.operand();
        if (tokens.at("::") && isCastFromText(first, operand)) {
            String text = tokens.textFrom(first);
            operand = Literal.of(first.is("-") ? text.replace(" ", "") : text);
        }
        return postfixed(operand);
    }

    /** {@code 1.1::Decimal(9, 2)} casts the number's text, so that no precision is lost. */
    private static boolean isCastFromText(Token first, Expression operand) {
        if (first.kind() == Kind.NUMBER || first.is("-")) {
            return true;
        }
        return operand instanceof Call
                && (first.is("[") || first.is("("))
                && Expressions.walk(operand).allMatch(ExpressionParser::isPlainData);
    }

    private static boolean isPlainData(Expression node) {
        return node instanceof Call call
                ? call.name().equals("array") || call.name().equals("tuple")
                : node instanceof Literal.Whole || node instanceof Literal.Real || node instanceof Literal.Text;
    }

    private Expression postfixed(Expression operand) {
        Expression result = operand;
        while (true) {
            if (tokens.accept("[")) {
                result = Call.of("arrayElement", result, aliased());
                tokens.expect("]");
            } else if (tokens.accept("::")) {
                result = Call.of("CAST", result, Literal.of(Sql.print(new TypeParser(tokens, this).type())));
            } else if (tokens.accept(".")) {
                if (tokens.at("*")) {
                    throw tokens.unsupported("an asterisk after an expression");
                }
                Literal element = tokens.peek().isName() ? Literal.of(tokens.name()) : Literal.of(tokens.integer());
                result = Call.of("tupleElement", result, element);
            } else {
                return result;
            }
            tokens.pushDown(1);
        }
    }
}
