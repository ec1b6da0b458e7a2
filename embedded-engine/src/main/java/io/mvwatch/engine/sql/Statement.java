package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement. ON CLUSTER, DEFINER, SQL SECURITY and table comments are read and not kept. */
public interface Statement {

    /** What CREATE does when the name is taken. */
    enum IfExists {
        FAIL,
        SKIP,
        REPLACE
    }

    /** CREATE TABLE, with its own columns or those of a table, table function or query. */
    record CreateTable(
            TableName name,
            IfExists ifExists,
            @Nullable String uuid,
            TableElements elements,
            @Nullable EngineClause engine,
            @Nullable Relation like,
            @Nullable Query query)
            implements Statement {}

    /** CREATE VIEW. */
    record CreateView(TableName name, IfExists ifExists, List<ColumnDeclaration> columns, Query query)
            implements Statement {}

    /** CREATE MATERIALIZED VIEW: it writes the table {@code to}, or else an inner table. */
    record CreateMaterializedView(
            TableName name,
            IfExists ifExists,
            @Nullable String uuid,
            @Nullable RefreshClause refresh,
            @Nullable TableName to,
            TableElements elements,
            @Nullable EngineClause engine,
            boolean populate,
            boolean empty,
            Query query)
            implements Statement {}

    /** {@code CREATE FUNCTION name AS lambda}. */
    record CreateFunction(String name, IfExists ifExists, Expression.Lambda lambda) implements Statement {}

    /** A query, with its FORMAT if it has one. */
    record Read(Query query, @Nullable String format) implements Statement {}
}
