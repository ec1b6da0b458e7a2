package io.mvwatch.engine.source;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Flag;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.TableName;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** The tables and user-defined functions that a query may name. */
@FunctionalInterface
public interface Catalog {
    /** A catalog without tables. */
    Catalog EMPTY = name -> {
        throw new ExecutionException("There is no table " + name);
    };

    /** The table of a name that has its database; throws {@link ExecutionException} if there is none. */
    Table table(TableName name);

    /** This catalog as a SELECT sees it whose settings turn these flags on. */
    default Catalog under(Set<Flag> flags) {
        if (flags.contains(Flag.DO_NOT_MERGE_ACROSS_PARTITIONS_SELECT_FINAL)) {
            throw new UnsupportedException(
                    "the setting " + Flag.DO_NOT_MERGE_ACROSS_PARTITIONS_SELECT_FINAL.setting() + " for these tables");
        }
        return this;
    }

    /** This catalog with another table under one name. */
    default Catalog replacing(TableName replaced, Table replacement) {
        return withTables((rest, name) -> name.equals(replaced) ? replacement : rest.table(name));
    }

    /** This catalog with each table found by a function of it and the name. */
    default Catalog withTables(BiFunction<Catalog, TableName, Table> tables) {
        Catalog rest = this;
        return new Catalog() {
            @Override
            public Table table(TableName name) {
                return tables.apply(rest, name);
            }

            @Override
            public Optional<Expression.Lambda> function(String name) {
                return rest.function(name);
            }

            @Override
            public Catalog under(Set<Flag> flags) {
                return rest.under(flags).withTables(tables);
            }

            @Override
            public KeyedTable dictionary(TableName name) {
                return rest.dictionary(name);
            }

            @Override
            public KeyedTable joinTable(TableName name) {
                return rest.joinTable(name);
            }

            @Override
            public Optional<Query> parameterizedView(TableName name) {
                return rest.parameterizedView(name);
            }
        };
    }

    /** The body of a function made by CREATE FUNCTION. */
    default Optional<Expression.Lambda> function(String name) {
        return Optional.empty();
    }

    /** The dictionary that {@code dictGet} names. */
    default KeyedTable dictionary(TableName name) {
        throw new UnsupportedException("function dictGet on the dictionary " + name);
    }

    /** The table that {@code joinGet} names. */
    default KeyedTable joinTable(TableName name) {
        throw new UnsupportedException("function joinGet on the table " + name);
    }

    /** The query of a view that has query parameters. */
    default Optional<Query> parameterizedView(TableName name) {
        return Optional.empty();
    }
}
