package io.mvwatch.checks.analysis;

import io.mvwatch.engine.sql.ColumnTransformer;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Asterisk;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces {@code *} and {@code COLUMNS} in a select list with the columns that they stand for. */
final class Asterisks {
    /** A select item with its name. A column that an asterisk chose is never captured by an alias. */
    record Item(String name, Expression expression, Scope.@Nullable Entry column) {}

    private Asterisks() {}

    static List<Item> expand(List<Expression> items, Scope scope) {
        List<Item> expanded = new ArrayList<>();
        for (Expression item : items) {
            if (item instanceof Asterisk asterisk) {
                scope.entries().stream()
                        .filter(entry -> selects(asterisk, entry))
                        .forEach(entry -> expanded.add(item(asterisk, entry)));
            } else {
                expanded.add(new Item(nameOf(item, scope), item, null));
            }
        }
        return expanded;
    }

    private static String nameOf(Expression item, Scope scope) {
        if (item instanceof Aliased aliased) {
            return aliased.alias();
        }
        return item instanceof Identifier identifier
                ? scope.find(identifier).map(Scope.Entry::name).orElse(identifier.name())
                : Sql.columnName(item);
    }

    private static boolean selects(Asterisk asterisk, Scope.Entry entry) {
        List<String> qualifier = asterisk.qualifier();
        if (!qualifier.isEmpty() && !qualifier.get(qualifier.size() - 1).equals(entry.qualifier())) {
            return false;
        }
        for (ColumnTransformer transformer : asterisk.transformers()) {
            if (transformer instanceof ColumnTransformer.Except except
                    && (except.columns().contains(entry.name()) || matches(except.pattern(), entry))) {
                return false;
            }
        }
        if (!asterisk.columns().isEmpty()) {
            return asterisk.columns().contains(Identifier.of(entry.name()));
        }
        return asterisk.pattern() == null ? entry.inAsterisk() : matches(asterisk.pattern(), entry);
    }

    private static boolean matches(@Nullable String pattern, Scope.Entry entry) {
        return pattern != null
                && com.google.re2j.Pattern.compile(pattern)
                        .matcher(entry.name())
                        .find();
    }

    private static Item item(Asterisk asterisk, Scope.Entry entry) {
        for (ColumnTransformer transformer : asterisk.transformers()) {
            if (transformer instanceof ColumnTransformer.Replace replace) {
                for (Aliased replacement : replace.replacements()) {
                    if (replacement.alias().equals(entry.name())) {
                        return new Item(entry.name(), replacement, null);
                    }
                }
            }
        }
        return new Item(entry.name(), Identifier.of(entry.name()), entry);
    }
}
