package io.mvwatch.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement. ON CLUSTER, DEFINER, SQL SECURITY and table comments are read and not kept. */
public sealed interface Statement {

    /** CREATE of a table or view. */
    sealed interface Definition extends Statement {
        TableName name();

        IfExists ifExists();
    }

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
            implements Definition {}

    /** CREATE VIEW. */
    record CreateView(TableName name, IfExists ifExists, List<ColumnDeclaration> columns, Query query)
            implements Definition {}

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
            implements Definition {}

    /** {@code CREATE FUNCTION name AS lambda}. */
    record CreateFunction(String name, IfExists ifExists, Expression.Lambda lambda) implements Statement {}

    /** CREATE DATABASE. */
    record CreateDatabase(String name, IfExists ifExists) implements Statement {}

    /** CREATE DATABASE with an engine whose tables lie in another system. */
    record CreateExternalDatabase(String name, IfExists ifExists, String engine) implements Statement {}

    /** RENAME DATABASE. */
    record RenameDatabase(String from, String to, boolean ifExists) implements Statement {}

    /** CREATE DICTIONARY. */
    record CreateDictionary(TableName name, IfExists ifExists, DictionaryDefinition definition) implements Statement {}

    /** A statement that changes no table's columns or rows: about users, grants, quotas, named collections, indexes and the like. */
    record Administration() implements Statement {}

    /** DROP DATABASE. */
    record DropDatabase(String name, boolean ifExists) implements Statement {}

    /** DROP FUNCTION. */
    record DropFunction(String name, boolean ifExists) implements Statement {}

    /** A query, with any FORMAT and the settings after that. */
    record Read(Query query, @Nullable String format, List<Setting> settings) implements Statement {}

    /** INSERT; the columns are identifiers or asterisks, and none means all. */
    record Insert(TableName table, List<Expression> columns, List<Setting> settings, Rows rows) implements Statement {}

    /** Where the rows of an INSERT come from. */
    sealed interface Rows {}

    /** VALUES. */
    record Values(List<List<Cell>> rows) implements Rows {}

    /** One of VALUES. ClickHouse first reads the text as the column's type, and only then as an expression. */
    record Cell(Expression expression, String text) {}

    /** SELECT. */
    record Selected(Query query) implements Rows {}

    /** FORMAT, and the data that follows it. */
    record Data(String format, String text) implements Rows {}

    /** ALTER TABLE; also the lightweight UPDATE and DELETE. */
    record Alter(TableName table, List<Alteration> commands) implements Statement {}

    /** DROP, DETACH or TRUNCATE of tables or views. */
    record Remove(Removal removal, List<TableName> tables, boolean ifExists) implements Statement {}

    /** How much is removed. */
    enum Removal {
        DROP,
        /** DROP VIEW, which refuses a table. */
        DROP_VIEW,
        /** DROP DICTIONARY, which refuses a table. */
        DROP_DICTIONARY,
        DETACH,
        TRUNCATE
    }

    /** ATTACH of what was detached. */
    record Attach(TableName table, boolean ifNotExists) implements Statement {}

    /** RENAME TABLE or EXCHANGE TABLES. */
    record Rename(List<Move> moves, boolean exchange) implements Statement {}

    /** One pair of names. */
    record Move(TableName from, TableName to, boolean ifExists) {
        public Move(TableName from, TableName to) {
            this(from, to, false);
        }
    }

    /** OPTIMIZE TABLE; {@code deduplicateBy} is empty without DEDUPLICATE. */
    record Optimize(
            TableName table,
            Alteration.Partition partition,
            boolean isFinal,
            List<Expression> deduplicateBy,
            boolean cleanup)
            implements Statement {}

    /** SET. */
    record ChangeSettings(List<Setting> settings) implements Statement {}

    /** USE. */
    record Use(String database) implements Statement {}

    /** DESCRIBE. */
    record Describe(Relation relation) implements Statement {}

    /** SHOW TABLES; the database is empty for the current one. */
    record ShowTables(String database) implements Statement {}

    /** SYSTEM, for one table or view, or for all. */
    record SystemCommand(SystemAction action, @Nullable TableName table) implements Statement {}

    /** What SYSTEM asks for; NOTHING stands for commands that mean nothing on one node in memory. */
    enum SystemAction {
        REFRESH_VIEW,
        WAIT_VIEW,
        STOP_VIEW,
        START_VIEW,
        STOP_MERGES,
        START_MERGES,
        STOP_TTL_MERGES,
        START_TTL_MERGES,
        RELOAD_DICTIONARY,
        NOTHING
    }
}
