package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Call;
import java.util.List;

/** The name that ClickHouse gives a result column: the expression with operators as calls. */
final class ColumnNames {
    private ColumnNames() {}

    static String of(Expression expression) {
        if (expression instanceof Aliased aliased) {
            return aliased.alias();
        }
        if (expression instanceof Expression.Identifier identifier) {
            return identifier.name();
        }
        if (expression instanceof Expression.Lambda lambda) {
            return "lambda(tuple(" + String.join(", ", lambda.parameters()) + "), " + of(lambda.body()) + ")";
        }
        if (expression instanceof Expression.WindowCall call) {
            return of(call.function()) + " OVER " + QueryPrinter.over(call.window());
        }
        return expression instanceof Call call ? call(call) : ExpressionPrinter.print(expression);
    }

    private static String call(Call call) {
        boolean countsRows =
                call.name().equalsIgnoreCase("count") && call.arguments().equals(List.of(Expression.Asterisk.ALL));
        String arguments = countsRows ? "" : ExpressionPrinter.join(call.arguments(), ColumnNames::of);
        if (call.name().equals("array")) {
            return "[" + arguments + "]";
        }
        if (call.name().equals("tuple") && call.arguments().size() > 1) {
            return "(" + arguments + ")";
        }
        String parameters = ExpressionPrinter.join(call.parameters(), ColumnNames::of);
        return call.name() + (parameters.isEmpty() ? "" : "(" + parameters + ")") + "(" + arguments + ")";
    }
}
