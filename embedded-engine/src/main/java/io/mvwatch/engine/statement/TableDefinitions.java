package io.mvwatch.engine.statement;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableElements;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.StatementContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE. */
record TableDefinitions(StatementContext context) {
    private static final EngineClause DEFAULT_ENGINE = Sql.engine("MergeTree ORDER BY tuple()");

    void create(Statement.CreateTable create) {
        if (!new Naming(context).admits(create)) {
            return;
        }
        TableName name = context.qualify(create.name());
        Query query = create.query();
        StoredTable table = create.like() == null
                ? newTable(
                        create.elements(),
                        create.engine(),
                        query == null ? List.of() : context.runner().describe(Inserts.withoutInsertSettings(query)))
                : copy(create.like(), create.engine());
        // ClickHouse fills the table before it gets its name, so no view sees these rows.
        if (query != null) {
            new Inserts(context).fill(table, query);
        }
        context.namespace().put(name, new Entry.Stored(table));
    }

    /** A table of the declared columns or, if there are none, of a query's. */
    StoredTable newTable(TableElements elements, @Nullable EngineClause engine, List<Field> queried) {
        List<TableColumn> columns = elements.columns().isEmpty()
                ? queried.stream().map(TableColumn::of).toList()
                : TableColumn.resolve(elements.columns(), List.of(), context.runner());
        return new StoredTable(
                new TableSchema(columns, engine == null ? DEFAULT_ENGINE : engine, elements.checks()),
                context.runner());
    }

    private StoredTable copy(Relation like, @Nullable EngineClause engine) {
        if (!(like instanceof Relation.Table other)) {
            throw new UnsupportedException("CREATE TABLE … AS a table function");
        }
        TableName copied = context.qualify(other.name());
        if (!(context.namespace().get(copied) instanceof Entry.Stored stored)) {
            if (engine == null) {
                throw new UnsupportedException("CREATE TABLE … AS a view, without an engine");
            }
            return new StoredTable(
                    new TableSchema(new Listings(context).columns(copied), engine, List.of()), context.runner());
        }
        TableSchema schema = stored.table().schema();
        return new StoredTable(
                engine == null ? schema : schema.withClause(inherit(engine, schema.clause())), context.runner());
    }

    /** A MergeTree engine takes the keys that it does not give from the copied table. */
    private static EngineClause inherit(EngineClause own, EngineClause copied) {
        if (!own.name().endsWith("MergeTree")) {
            return own;
        }
        return new EngineClause(
                own.name(),
                own.arguments(),
                own.partitionBy() == null ? copied.partitionBy() : own.partitionBy(),
                own.primaryKey() == null ? copied.primaryKey() : own.primaryKey(),
                own.orderBy() == null ? copied.orderBy() : own.orderBy(),
                own.sampleBy(),
                own.ttl().isEmpty() ? copied.ttl() : own.ttl(),
                own.settings());
    }
}
