package io.mvwatch.engine.sql;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE DICTIONARY declares.
 *
 * @param lifetimeSeconds the longest time between reloads; 0 for never
 * @param range the columns of RANGE(MIN … MAX …), if there is one
 */
public record DictionaryDefinition(
        List<Attribute> attributes,
        List<String> key,
        Clause source,
        Clause layout,
        long lifetimeSeconds,
        List<String> range) {
    /** A column, its DEFAULT for keys that are absent, and the EXPRESSION with which the source computes it. */
    public record Attribute(
            String name,
            TypeSyntax type,
            @Nullable Expression absent,
            @Nullable Expression expression) {}

    /** {@code NAME(KEY value …)}, with the name and the keys in upper case. */
    public record Clause(String name, Map<String, Expression> arguments) {
        public Optional<String> text(String key) {
            return Optional.ofNullable(arguments.get(key))
                    .map(DictionaryDefinition::text)
                    .filter(text -> !text.isEmpty());
        }
    }

    static String text(Expression value) {
        return value instanceof Literal.Text text
                ? text.value()
                : value instanceof Expression.Identifier name ? name.name() : Sql.print(value);
    }
}
