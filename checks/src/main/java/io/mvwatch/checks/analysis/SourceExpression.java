package io.mvwatch.checks.analysis;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expression.Subquery;
import io.mvwatch.engine.sql.Expressions;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * An expression with every alias and subquery inlined, so that its identifiers are columns of the view's source.
 * What comes from elsewhere stands in it as a marker.
 */
public record SourceExpression(Expression expression) {
    private static final String LOOKUP = "(looked up)";
    private static final String DERIVED = "(derived)";
    private static final Pattern LOOKUP_FUNCTION = Pattern.compile("(dictGet|dictHas|dictIsIn|joinGet).*");
    private static final Pattern VOLATILE_FUNCTION = Pattern.compile(
            "now(64|InBlock.*)?|today|yesterday|current_?(timestamp|date|time)|utc_?timestamp|localtime(stamp)?"
                    + "|rand.*|generate(UUID|ULID|Snowflake|Serial|Random).*|fuzzBits|arrayShuffle|arrayRandomSample"
                    + "|(rowNumberIn|block(Number|Size|SerializedSize)|running(Difference|Accumulate)).*|neighbor"
                    + "|hostName|fqdn|displayName|serverUUID|uptime|version|getMacro|getSetting.*|shard(Num|Count)"
                    + "|current_?user|user|(initial_?)?query_?id|initialQueryStartTime",
            Pattern.CASE_INSENSITIVE);

    /** A value of a joined table. */
    static Expression lookup() {
        return Call.of(LOOKUP);
    }

    /** A value that depends on the given one, but not row by row. */
    static Expression derivedFrom(Expression value) {
        return Call.of(DERIVED, value);
    }

    /** Whether evaluating it again may give another value: the clock, chance, the node or the block. */
    public boolean isVolatile() {
        return calls(name -> VOLATILE_FUNCTION.matcher(name).matches());
    }

    /** Whether it reads another table or a dictionary, which may have changed since the insert. */
    public boolean isLookedUp() {
        return calls(name ->
                        name.equals(LOOKUP) || LOOKUP_FUNCTION.matcher(name).matches())
                || !Expressions.find(expression, Subquery.class).isEmpty();
    }

    /** Whether it has one repeatable value for each source row, and so can be evaluated on the source table. */
    public boolean isPerSourceRow() {
        return !isVolatile() && !isLookedUp() && !calls(name -> name.equals(DERIVED) || name.equals("arrayJoin"));
    }

    public Set<String> sourceColumns() {
        return Expressions.freeNames(expression);
    }

    /** The source column, if the expression is nothing more. */
    public Optional<String> bareColumn() {
        return expression instanceof Identifier identifier ? Optional.of(identifier.name()) : Optional.empty();
    }

    private boolean calls(Predicate<String> name) {
        return Expressions.find(expression, Call.class).stream().anyMatch(call -> name.test(call.name()));
    }
}
