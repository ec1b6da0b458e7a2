package io.mvwatch.repair.script;

import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;

/** A condition under which a statement throws, before it has changed anything. */
public enum Guard {
    DEFINITION("a view or table was altered since the audit. Audit again"),
    AUDITED_ROWS(
            "the rows to replace, or their source, have changed since the audit. Audit again, or use mvwatch repair"),
    LONG_INSERT("an insert that began earlier is still running. Run the repair again when it has ended"),
    NEW_ROWS("rows arrived in the range while it was being read. Nothing of it was replaced"),
    STAGING("the rows in staging do not agree with the source. Nothing of their range was replaced"),
    NOT_EMPTY("the target has rows in this range"),
    LOCK("another repair has taken over this target");

    private final String message;

    Guard(String message) {
        this.message = "mvwatch: " + message;
    }

    /** Throws where the condition holds, and is 0 elsewhere. */
    public Expression throwIf(Expression condition) {
        return expression("throwIf(_1, _2)", condition, message);
    }

    /** A statement that throws if the condition holds for the rows of a query. */
    public String statement(Expression condition, Query rows) {
        return Sql.print(select("SELECT _1 FROM _2", throwIf(condition), rows));
    }

    /** The same within another statement. ClickHouse evaluates it after it has chosen the parts to read, and before it writes. */
    public Expression within(Expression condition, Query rows) {
        return expression("materialize(0) IN _1", select("SELECT _1 FROM _2", throwIf(condition), rows));
    }

    public boolean threw(QueryFailure failure) {
        return failure.getMessage().startsWith(message);
    }
}
