package io.mvwatch.checks.analysis;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import java.util.regex.Pattern;

/** Recognises the calls that change a number's type but not its meaning. */
public final class Conversions {
    private static final Pattern NUMERIC =
            Pattern.compile("to(U?Int\\d+|Float\\d+|Decimal\\d+|Nullable|LowCardinality)|_?CAST|cast");

    private Conversions() {}

    public static Expression strip(Expression expression) {
        return expression instanceof Call call
                        && !call.arguments().isEmpty()
                        && NUMERIC.matcher(call.name()).matches()
                ? strip(call.arguments().get(0))
                : expression;
    }
}
