package io.mvwatch.checks.analysis;

import io.mvwatch.engine.sql.TableName;
import java.util.List;

/** What the names in a query stand for. */
public interface NameResolver {
    /** The columns of a table that {@code *} selects; empty if the table is unknown. */
    List<String> asteriskColumns(TableName table);

    /** Every column of a table; empty if the table is unknown. */
    List<String> columns(TableName table);

    /** Whether a function, with any combinators, is an aggregate. */
    boolean isAggregate(String function);
}
