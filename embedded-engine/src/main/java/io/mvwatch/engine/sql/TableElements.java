package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The list in parentheses after a table's name. Skipping indexes change no data: not kept. */
public record TableElements(List<ColumnDeclaration> columns, List<Projection> projections, List<Check> checks) {
    public static final TableElements NONE = new TableElements(List.of(), List.of(), List.of());

    /** {@code PROJECTION name (query)}; an index projection has no query. */
    public record Projection(String name, @Nullable Query query) {}

    /** {@code CONSTRAINT name CHECK condition}. */
    public record Check(String name, Expression condition) {}
}
