package io.mvwatch.engine.statement;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableElements;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.DeprecatedSyntax;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.ProxyArguments;
import io.mvwatch.engine.view.SessionSettings;
import io.mvwatch.engine.view.StatementContext;
import java.util.List;
import java.util.Optional;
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
        Optional<String> external = externalStructure(create);
        if (external.isPresent()) {
            context.namespace().decline(name, external.get());
            return;
        }
        StoredTable table = create.like() == null
                ? newTable(
                        create.elements(),
                        create.engine(),
                        query == null ? List.of() : context.runner().describe(Inserts.withoutInsertSettings(query)))
                : copy((Relation.Table) create.like(), create.engine() == null ? null : resolved(create.engine()));
        // ClickHouse fills the table before it gets its name, so no view sees these rows.
        if (query != null) {
            new Inserts(context).fill(table, query);
        }
        context.namespace().put(name, new Entry.Stored(table));
    }

    /** The other system that alone knows the table's columns, if that is so. */
    private static Optional<String> externalStructure(Statement.CreateTable create) {
        if (create.like() instanceof Relation.TableFunction function) {
            return Optional.of(
                    "a table made from the table function " + function.call().name());
        }
        EngineClause engine = create.engine();
        return engine != null
                        && create.like() == null
                        && create.query() == null
                        && create.elements().columns().isEmpty()
                        && (TableEngine.of(engine) == TableEngine.EXTERNAL
                                || TableEngine.of(engine) == TableEngine.KAFKA)
                ? Optional.of("taking the columns of a table from " + engine.name())
                : Optional.empty();
    }

    /** A table of the declared columns or, if there are none, of a query's or of the tables behind it. */
    StoredTable newTable(TableElements elements, @Nullable EngineClause written, List<Field> queried) {
        EngineClause engine = written == null ? DEFAULT_ENGINE : resolved(written);
        List<TableColumn> columns = !elements.columns().isEmpty()
                ? columns(elements.columns(), List.of())
                : queried.isEmpty() && TableEngine.of(engine).isProxy()
                        ? columnsBehind(engine)
                        : queried.stream().map(TableColumn::of).toList();
        return new StoredTable(new TableSchema(columns, engine, elements.checks()), context.runner());
    }

    /** The declared columns, which may refer to {@code existing} ones. */
    List<TableColumn> columns(List<ColumnDeclaration> declared, List<Field> existing) {
        if (!context.settings().isOn(SessionSettings.Name.FLATTEN_NESTED)
                && declared.stream()
                        .anyMatch(column ->
                                column.type() != null && column.type().name().equals("Nested"))) {
            throw new UnsupportedException("a Nested column under flatten_nested = 0");
        }
        return TableColumn.resolve(declared, existing, context.runner());
    }

    private EngineClause resolved(EngineClause engine) {
        return TableEngine.of(engine).isProxy()
                ? new ProxyArguments(engine).evaluated(context)
                : DeprecatedSyntax.modernized(
                        engine, context.settings().isOn(SessionSettings.Name.ALLOW_DEPRECATED_SYNTAX_FOR_MERGE_TREE));
    }

    private List<TableColumn> columnsBehind(EngineClause engine) {
        List<List<TableColumn>> structures = new ProxyArguments(engine)
                .tables(context.namespace()).stream()
                        .map(behind -> withoutTtl(new Listings(context).columns(behind)))
                        .distinct()
                        .toList();
        if (structures.size() > 1) {
            throw new UnsupportedException("a Merge table without columns over tables that differ in theirs");
        }
        return structures.isEmpty() ? List.of() : structures.get(0);
    }

    private static List<TableColumn> withoutTtl(List<TableColumn> columns) {
        return columns.stream()
                .map(column -> new TableColumn(
                        column.name(), column.type(), column.kind(), column.expression(), null, column.comment()))
                .toList();
    }

    private StoredTable copy(Relation.Table other, @Nullable EngineClause engine) {
        TableName copied = context.qualify(other.name());
        if (!(context.namespace().get(copied) instanceof Entry.Stored stored)) {
            if (engine == null) {
                throw new UnsupportedException("CREATE TABLE … AS a view, without an engine");
            }
            return new StoredTable(
                    new TableSchema(new Listings(context).columns(copied), engine, List.of()), context.runner());
        }
        TableSchema schema = stored.table().schema();
        if (engine != null && !TableEngine.of(engine).isMergeTree()) {
            schema = schema.withColumns(withoutTtl(schema.columns()));
        }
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
