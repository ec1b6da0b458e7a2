package io.mvwatch.engine.sql;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * ENGINE and the clauses that follow it. {@code orderBy} is the sorting key taken apart: empty for
 * {@code tuple()}, and null if there is no ORDER BY.
 */
public record EngineClause(
        String name,
        List<Expression> arguments,
        @Nullable Expression partitionBy,
        @Nullable Expression primaryKey,
        @Nullable List<OrderItem> orderBy,
        @Nullable Expression sampleBy,
        List<TtlRule> ttl,
        List<Setting> settings) {
    private static final Pattern REPLICATED = Pattern.compile("(?:Replicated|Shared)(.*MergeTree)");

    /** The engine without Replicated or Shared before it. */
    public String baseName() {
        Matcher matcher = REPLICATED.matcher(name);
        return matcher.matches() ? matcher.group(1) : name;
    }

    /** The arguments of the base engine: without a Keeper path and replica name. */
    public List<Expression> baseArguments() {
        boolean hasPath = !baseName().equals(name) && arguments.size() >= 2 && arguments.get(0) instanceof Literal.Text;
        return hasPath ? arguments.subList(2, arguments.size()) : arguments;
    }

    /** The expressions of ORDER BY, or else of PRIMARY KEY. */
    public List<Expression> sortingKey() {
        if (orderBy != null) {
            return orderBy.stream().map(OrderItem::expression).toList();
        }
        return primaryKey == null ? List.of() : Expressions.tupleElements(primaryKey);
    }

    /** The expressions of PARTITION BY. */
    public List<Expression> partitionKey() {
        return partitionBy == null ? List.of() : Expressions.tupleElements(partitionBy);
    }

    public EngineClause withTtl(List<TtlRule> rules) {
        return new EngineClause(name, arguments, partitionBy, primaryKey, orderBy, sampleBy, rules, settings);
    }

    public EngineClause withSettings(List<Setting> changed) {
        return new EngineClause(name, arguments, partitionBy, primaryKey, orderBy, sampleBy, ttl, changed);
    }

    /** Another sorting key; the old one stays as the primary key. */
    public EngineClause withOrderBy(List<OrderItem> key) {
        return new EngineClause(
                name,
                arguments,
                partitionBy,
                primaryKey == null ? Expressions.tuple(sortingKey()) : primaryKey,
                key,
                sampleBy,
                ttl,
                settings);
    }

    public Optional<Expression> setting(String settingName) {
        return settings.stream()
                .filter(setting -> setting.name().equals(settingName))
                .map(Setting::value)
                .reduce((earlier, later) -> later);
    }
}
