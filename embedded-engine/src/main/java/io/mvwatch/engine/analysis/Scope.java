package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Window;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The names that one SELECT defines: aliases, named subqueries, windows and columns. */
final class Scope {
    /** A query from WITH, and the scope in which it is planned. */
    record NamedQuery(Select.WithQuery definition, Scope scope) {}

    private final @Nullable Scope parent;
    private final Map<String, Expression.Aliased> aliases = new HashMap<>();
    private final List<Expression.Aliased> redefinitions = new ArrayList<>();
    private final Map<String, Select.WithQuery> queries = new HashMap<>();
    private final Map<String, Window> windows = new HashMap<>();
    private final IdentityHashMap<Expression.Aliased, Term> resolved = new IdentityHashMap<>();

    /** The aliases and named queries being resolved, which cannot refer to themselves. */
    private final Set<Object> open;

    private VisibleColumns columns = VisibleColumns.NONE;

    Scope(@Nullable Scope parent, List<Expression> expressions) {
        this.parent = parent;
        this.open = parent == null ? Collections.newSetFromMap(new IdentityHashMap<>()) : parent.open;
        for (Expression expression : expressions) {
            collectAliases(expression, alias -> {
                if (aliases.putIfAbsent(alias.alias(), alias) != null) {
                    redefinitions.add(alias);
                }
            });
        }
    }

    /** The scope of a SELECT, as yet without columns. */
    static Scope of(Select select, @Nullable Scope parent) {
        List<Expression> expressions = new ArrayList<>(Queries.expressions(select));
        removeArrayJoinNames(select.from(), expressions);
        Scope scope = new Scope(parent, expressions);
        for (Select.With with : select.with()) {
            if (with instanceof Select.WithQuery query && scope.queries.put(query.name(), query) != null) {
                throw new ExecutionException("WITH defines " + query.name() + " twice");
            }
        }
        select.windows().forEach(named -> scope.windows.put(named.name(), named.window()));
        return scope;
    }

    /** The name that ARRAY JOIN gives is a column for the element, not an alias for the array. */
    private static void removeArrayJoinNames(@Nullable Relation relation, List<Expression> expressions) {
        if (relation instanceof Relation.ArrayJoin join) {
            for (Expression array : join.arrays()) {
                expressions.set(expressions.lastIndexOf(array), Expressions.unaliased(array));
            }
            removeArrayJoinNames(join.input(), expressions);
        } else if (relation instanceof Relation.Join join) {
            removeArrayJoinNames(join.left(), expressions);
        }
    }

    /** The aliases of an expression; those inside a lambda or a REPLACE are not the query's. */
    static void collectAliases(Expression expression, Consumer<Expression.Aliased> found) {
        if (expression instanceof Expression.Aliased aliased) {
            found.accept(aliased);
        }
        if (!(expression instanceof Expression.Lambda || expression instanceof Expression.Asterisk)) {
            for (Expression child : Expressions.children(expression)) {
                collectAliases(child, found);
            }
        }
    }

    VisibleColumns columns() {
        return columns;
    }

    void setColumns(VisibleColumns newColumns) {
        columns = newColumns;
        resolved.clear();
    }

    /** The terms of the aliases whose meaning is the same wherever they are used. */
    IdentityHashMap<Expression.Aliased, Term> resolved() {
        return resolved;
    }

    Set<Object> open() {
        return open;
    }

    List<Expression.Aliased> redefinitions() {
        return redefinitions;
    }

    Optional<Expression.Aliased> ownAlias(String name) {
        return Optional.ofNullable(aliases.get(name));
    }

    /** An alias of an enclosing query. */
    Optional<Expression.Aliased> inheritedAlias(String name) {
        Scope outer = parent;
        return outer == null
                ? Optional.empty()
                : outer.ownAlias(name).filter(alias -> !open.contains(alias)).or(() -> outer.inheritedAlias(name));
    }

    boolean enclosingQueryHas(List<String> column, TermFactory terms) {
        return parent != null
                && (parent.columns.find(column, terms).isPresent() || parent.enclosingQueryHas(column, terms));
    }

    Optional<NamedQuery> query(String name) {
        Select.WithQuery query = queries.get(name);
        if (query != null && !open.contains(query)) {
            return Optional.of(new NamedQuery(query, this));
        }
        return parent == null ? Optional.empty() : parent.query(name);
    }

    Window window(String name) {
        Window window = windows.get(name);
        if (window == null) {
            throw new ExecutionException("There is no window " + name);
        }
        return window;
    }
}
