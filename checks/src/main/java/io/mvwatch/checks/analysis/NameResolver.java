package io.mvwatch.checks.analysis;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Optional;

/** What the names in a query stand for. */
public interface NameResolver {
    /** The columns of a table that {@code *} selects; empty if the table is unknown. */
    List<String> asteriskColumns(TableName table);

    /** Every column of a table; empty if the table is unknown. */
    List<String> columns(TableName table);

    /** The expression of an ALIAS column, which is evaluated each time the column is read. */
    Optional<Expression> aliasExpression(TableName table, String column);

    /** Whether a function, with any combinators, is an aggregate. */
    boolean isAggregate(String function);
}
