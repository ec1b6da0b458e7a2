package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Asterisk;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expression.Lambda;
import io.mvwatch.engine.sql.Expression.Subquery;
import io.mvwatch.engine.sql.Expression.WindowCall;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Prints expressions and types. An operator inside another is always in parentheses. */
final class ExpressionPrinter {
    private static final Pattern JSON_STEP = Pattern.compile("[:^@]`[^`\\\\]++`");
    private static final Set<String> UNARY = Set.of("not", "negate", "isNull", "isNotNull");

    private ExpressionPrinter() {}

    static String print(Expression expression) {
        if (expression instanceof Literal literal) {
            return literal(literal);
        }
        if (expression instanceof Identifier identifier) {
            return path(identifier.parts());
        }
        if (expression instanceof Call call) {
            return call(call);
        }
        if (expression instanceof Aliased aliased) {
            return print(Expressions.unaliased(aliased)) + " AS " + Quoting.identifier(aliased.alias());
        }
        if (expression instanceof Lambda lambda) {
            String names = join(lambda.parameters(), Quoting::identifier);
            String head = lambda.parameters().size() == 1 ? names : "(" + names + ")";
            return head + " -> " + operand(lambda.body());
        }
        if (expression instanceof WindowCall call) {
            return function(call.function()) + " OVER " + QueryPrinter.over(call.window());
        }
        if (expression instanceof Subquery subquery) {
            return "(" + QueryPrinter.print(subquery.query()) + ")";
        }
        if (expression instanceof Expression.Placeholder placeholder) {
            return "{" + Quoting.identifier(placeholder.name()) + ":" + type(placeholder.type()) + "}";
        }
        return asterisk((Asterisk) expression);
    }

    static String list(List<? extends Expression> expressions) {
        return join(expressions, ExpressionPrinter::print);
    }

    static <T> String join(List<? extends T> elements, Function<T, String> printer) {
        StringJoiner joined = new StringJoiner(", ");
        for (T element : elements) {
            joined.add(printer.apply(element));
        }
        return joined.toString();
    }

    /** The expression in a form that any operator or keyword can stand next to. */
    static String operand(Expression expression) {
        boolean loose = expression instanceof Aliased
                || expression instanceof Lambda
                || (expression instanceof Call call && isOperator(call));
        return loose ? "(" + print(expression) + ")" : print(expression);
    }

    static String type(TypeArgument argument) {
        if (argument instanceof TypeSyntax type) {
            return type.arguments().isEmpty() && !type.name().equals("Tuple")
                    ? type.name()
                    : type.name() + "(" + join(type.arguments(), ExpressionPrinter::type) + ")";
        }
        if (argument instanceof TypeArgument.Field field) {
            return Quoting.identifier(field.name()) + " " + type(field.type());
        }
        if (argument instanceof TypeArgument.EnumValue value) {
            return Quoting.string(value.label()) + " = " + value.number();
        }
        return argument instanceof TypeArgument.Value value
                ? print(value.value())
                : ((TypeArgument.Option) argument).sql();
    }

    static String literal(Literal literal) {
        if (literal instanceof Literal.Text text) {
            return Quoting.string(text.value());
        }
        if (literal instanceof Literal.Whole whole) {
            return whole.value().toString();
        }
        if (literal instanceof Literal.Real real) {
            return real(real.value());
        }
        return literal instanceof Literal.Bool bool ? String.valueOf(bool.value()) : "NULL";
    }

    private static String real(double value) {
        if (Double.isNaN(value)) {
            return "nan";
        }
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        double magnitude = Math.abs(value);
        if (Double.isInfinite(value)) {
            return sign + "inf";
        }
        if (magnitude >= 1e21 || (magnitude > 0 && magnitude < 1e-6)) {
            return sign + Double.toString(magnitude).replace(".0E", "E").replace('E', 'e');
        }
        String digits = BigDecimal.valueOf(magnitude).stripTrailingZeros().toPlainString();
        return sign + digits + (digits.contains(".") ? "" : ".");
    }

    private static String path(List<String> parts) {
        StringBuilder path = new StringBuilder(Quoting.identifier(parts.get(0)));
        for (String part : parts.subList(1, parts.size())) {
            path.append('.').append(JSON_STEP.matcher(part).matches() ? part : Quoting.identifier(part));
        }
        return path.toString();
    }

    private static boolean isPlain(Call call) {
        return call.parameters().isEmpty()
                && call.nulls() == Expression.Nulls.UNSPECIFIED
                && call.arguments().stream().noneMatch(Asterisk.class::isInstance);
    }

    private static boolean isOperator(Call call) {
        return isPlain(call)
                && (Operator.printing(call) != null || (call.arguments().size() == 1 && UNARY.contains(call.name())));
    }

    private static String call(Call call) {
        List<Expression> arguments = call.arguments();
        if (isOperator(call)) {
            Operator operator = Operator.printing(call);
            return operator == null ? unary(call.name(), arguments.get(0)) : infix(operator, call);
        }
        if (!isPlain(call)) {
            return function(call);
        }
        if (call.name().equals("array")) {
            return "[" + list(arguments) + "]";
        }
        if (call.name().equals("tuple") && arguments.size() > 1) {
            return "(" + list(arguments) + ")";
        }
        if (call.name().equals("arrayElement") && arguments.size() == 2 && !(arguments.get(0) instanceof Literal)) {
            return operand(arguments.get(0)) + "[" + print(arguments.get(1)) + "]";
        }
        return function(call);
    }

    private static String unary(String name, Expression argument) {
        return switch (name) {
            case "not" -> "NOT " + operand(argument);
            case "isNull" -> operand(argument) + " IS NULL";
            case "isNotNull" -> operand(argument) + " IS NOT NULL";
            // Without parentheses the sign would become part of a number.
            default -> argument instanceof Identifier ? "-" + print(argument) : "-(" + print(argument) + ")";
        };
    }

    private static String infix(Operator operator, Call call) {
        List<String> operands = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            operands.add(operand(argument));
        }
        if (Queries.isMembership(call) && !operands.get(1).startsWith("(")) {
            operands.set(1, "(" + operands.get(1) + ")");
        }
        return String.join(" " + operator.symbol + " ", operands);
    }

    static String function(Call call) {
        String name = Quoting.functionName(call.name());
        String parameters = call.parameters().isEmpty() ? "" : "(" + list(call.parameters()) + ")";
        String nulls = call.nulls() == Expression.Nulls.UNSPECIFIED ? "" : " " + call.nulls() + " NULLS";
        boolean bareQuery = call.arguments().size() == 1
                && call.arguments().get(0) instanceof Subquery
                && name.equalsIgnoreCase("view");
        String arguments = list(call.arguments());
        return name + parameters + (bareQuery ? arguments : "(" + arguments + ")") + nulls;
    }

    private static String asterisk(Asterisk asterisk) {
        StringBuilder out = new StringBuilder();
        if (!asterisk.qualifier().isEmpty()) {
            out.append(path(asterisk.qualifier())).append('.');
        }
        if (asterisk.pattern() != null) {
            out.append("COLUMNS(").append(Quoting.string(asterisk.pattern())).append(')');
        } else {
            out.append(asterisk.columns().isEmpty() ? "*" : "COLUMNS(" + list(asterisk.columns()) + ")");
        }
        asterisk.transformers().forEach(each -> out.append(' ').append(transformer(each)));
        return out.toString();
    }

    private static String transformer(ColumnTransformer transformer) {
        if (transformer instanceof ColumnTransformer.Except except) {
            String excluded = except.pattern() == null
                    ? join(except.columns(), Quoting::identifier)
                    : Quoting.string(except.pattern());
            return (except.strict() ? "EXCEPT STRICT (" : "EXCEPT (") + excluded + ")";
        }
        if (transformer instanceof ColumnTransformer.Replace replace) {
            return (replace.strict() ? "REPLACE STRICT (" : "REPLACE (") + list(replace.replacements()) + ")";
        }
        return "APPLY (" + print(((ColumnTransformer.Apply) transformer).function()) + ")";
    }
}
