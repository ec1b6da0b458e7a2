package io.mvwatch.checks.catalog;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.ColumnDeclaration.Kind;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.TypeResolver;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table, or an output of a query.
 *
 * @param type absent for a type that the reference engine lacks
 * @param expression what gives the column its value when an insert does not
 */
public record ColumnInfo(
        String name,
        String typeName,
        @Nullable DataType type,
        Kind kind,
        @Nullable Expression expression,
        boolean expires) {
    public static ColumnInfo of(String name, String typeName) {
        return new ColumnInfo(name, typeName, resolve(typeName), Kind.ORDINARY, null, false);
    }

    static ColumnInfo of(ColumnDeclaration column) {
        String typeName = column.type() == null ? "Nothing" : Sql.print(column.type());
        return new ColumnInfo(
                column.name(), typeName, resolve(typeName), column.kind(), column.expression(), column.ttl() != null);
    }

    public boolean isStored() {
        return kind != Kind.ALIAS && kind != Kind.EPHEMERAL;
    }

    /** Whether it is a date or a time. */
    public boolean holdsTime() {
        return type != null && (type.unwrapped().isDate() || type.unwrapped().isDateTime());
    }

    public boolean inAsterisk() {
        return kind == Kind.ORDINARY || kind == Kind.DEFAULT;
    }

    private static @Nullable DataType resolve(String typeName) {
        try {
            return TypeResolver.parse(typeName);
        } catch (EngineException unknown) {
            return null;
        }
    }
}
