package io.mvwatch.engine.storage;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TypeSyntax;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column of a table, with its type resolved. */
public record TableColumn(
        String name,
        DataType type,
        ColumnDeclaration.Kind kind,
        @Nullable Expression expression,
        @Nullable Expression ttl,
        String comment) {
    public static TableColumn of(Field field) {
        return new TableColumn(field.name(), field.type(), ColumnDeclaration.Kind.ORDINARY, null, null, "");
    }

    /** The declared columns, which may refer to {@code existing} ones. A Nested becomes one array for each member. */
    public static List<TableColumn> resolve(
            List<ColumnDeclaration> declarations, List<Field> existing, QueryRunner runner) {
        Map<ColumnDeclaration, List<TableColumn>> resolved = new HashMap<>();
        List<Field> known = new ArrayList<>(existing);
        List<ColumnDeclaration> waiting = new ArrayList<>(declarations);
        while (!waiting.isEmpty()) {
            ColumnDeclaration next = waiting.stream()
                    .filter(column -> column.type() != null)
                    .findFirst()
                    .or(() -> waiting.stream()
                            .filter(column -> waiting.stream().noneMatch(other -> reads(column, other)))
                            .findFirst())
                    .orElse(waiting.get(0));
            waiting.remove(next);
            List<TableColumn> columns = resolve(next, known, runner);
            resolved.put(next, columns);
            columns.forEach(column -> known.add(column.field()));
        }
        return declarations.stream()
                .flatMap(column -> resolved.getOrDefault(column, List.of()).stream())
                .toList();
    }

    private static boolean reads(ColumnDeclaration column, ColumnDeclaration other) {
        return column.expression() != null
                && Expressions.freeNames(column.expression()).contains(other.name());
    }

    private static List<TableColumn> resolve(ColumnDeclaration column, List<Field> known, QueryRunner runner) {
        TypeSyntax syntax = column.type();
        DataType type;
        if (syntax != null) {
            type = TypeResolver.resolve(syntax);
        } else if (column.expression() != null) {
            type = runner.compile(column.expression(), known).type();
        } else {
            throw new ExecutionException("A type or an expression is missing for the column " + column.name());
        }
        if (syntax != null && syntax.name().equals("Nested") && Types.elementOf(type) instanceof TupleType members) {
            return IntStream.range(0, members.names().size())
                    .mapToObj(i -> of(new Field(
                            column.name() + "." + members.names().get(i),
                            new ArrayType(members.elements().get(i)))))
                    .toList();
        }
        return List.of(new TableColumn(
                column.name(),
                type,
                column.kind(),
                column.expression(),
                column.ttl(),
                Objects.requireNonNullElse(column.comment(), "")));
    }

    public Field field() {
        return new Field(name, type);
    }

    public boolean isStored() {
        return kind != ColumnDeclaration.Kind.ALIAS && kind != ColumnDeclaration.Kind.EPHEMERAL;
    }

    /** Whether {@code SELECT *} and an INSERT without a list of columns include it. */
    public boolean inAsterisk() {
        return isStored() && kind != ColumnDeclaration.Kind.MATERIALIZED;
    }

    /** Whether an INSERT may name it. */
    public boolean isInsertable() {
        return inAsterisk() || kind == ColumnDeclaration.Kind.EPHEMERAL;
    }

    /** The part of the name before the dot, if this is a member of a Nested. */
    public Optional<String> nest() {
        int dot = name.indexOf('.');
        return dot > 0 && type instanceof ArrayType ? Optional.of(name.substring(0, dot)) : Optional.empty();
    }

    public ColumnDeclaration declaration() {
        return new ColumnDeclaration(
                name, Sql.type(type.toString()), kind, expression, ttl, comment.isEmpty() ? null : comment);
    }
}
