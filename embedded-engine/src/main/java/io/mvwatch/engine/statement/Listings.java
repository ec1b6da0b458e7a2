package io.mvwatch.engine.statement;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.refresh.RefreshTask;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableElements;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.view.Dictionary;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.MaterializedView;
import io.mvwatch.engine.view.Namespace;
import io.mvwatch.engine.view.StatementContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Describes what a namespace holds. */
public record Listings(StatementContext context) {
    private static final List<String> DESCRIPTION = List.of(
            "name", "type", "default_type", "default_expression", "comment", "codec_expression", "ttl_expression");

    public List<TableSummary> summaries() {
        return context.namespace().entries().keySet().stream()
                .map(this::summary)
                .toList();
    }

    public TableSummary summary(TableName name) {
        Entry entry = context.namespace().get(name);
        Optional<StoredTable> table = Namespace.ownTable(entry);
        return new TableSummary(
                name,
                definition(name, entry),
                columns(name),
                table.map(StoredTable::schema).orElse(null),
                table.map(StoredTable::rows).orElse(0L),
                List.copyOf(context.namespace().triggeredBy(name).keySet()),
                entry instanceof Dictionary dictionary ? dictionary.sourceTables() : List.of());
    }

    List<TableColumn> columns(TableName name) {
        Entry entry = context.namespace().get(name);
        return Namespace.ownTable(entry)
                .map(table -> table.schema().columns())
                .orElseGet(() -> (entry instanceof MaterializedView view
                                ? view.query().columns()
                                : entry instanceof Dictionary dictionary
                                        ? dictionary.columns()
                                        : ((Entry.PlainView) entry).columns())
                        .stream().map(TableColumn::of).toList());
    }

    private Statement.Definition definition(TableName name, Entry entry) {
        TableSchema schema = Namespace.ownTable(entry).map(StoredTable::schema).orElse(null);
        TableElements elements = new TableElements(
                columns(name).stream().map(TableColumn::declaration).toList(),
                List.of(),
                schema == null ? List.of() : schema.checks());
        EngineClause engine = entry instanceof Dictionary
                ? Sql.engine("Dictionary(" + Quoting.string(name.toString()) + ")")
                : schema == null ? null : schema.clause();
        if (entry instanceof MaterializedView view) {
            return new Statement.CreateMaterializedView(
                    name,
                    Statement.IfExists.FAIL,
                    null,
                    view.refresh().map(RefreshTask::clause).orElse(null),
                    view.to().orElse(null),
                    elements,
                    engine,
                    false,
                    false,
                    view.query().query());
        }
        return entry instanceof Entry.PlainView view
                ? new Statement.CreateView(name, Statement.IfExists.FAIL, elements.columns(), view.query())
                : new Statement.CreateTable(name, Statement.IfExists.FAIL, null, elements, engine, null, null);
    }

    Result describe(Relation relation) {
        List<TableColumn> columns = relation instanceof Relation.Table table
                ? columns(context.qualify(table.name()))
                : context.runner().describe(Select.of(List.of(Expression.Asterisk.ALL), relation)).stream()
                        .map(TableColumn::of)
                        .toList();
        return texts(
                DESCRIPTION,
                columns.stream()
                        .map(column -> List.of(
                                column.name(),
                                column.type().toString(),
                                column.kind() == ColumnDeclaration.Kind.ORDINARY
                                        ? ""
                                        : column.kind().name(),
                                column.expression() == null ? "" : Sql.print(column.expression()),
                                column.comment(),
                                "",
                                column.ttl() == null ? "" : Sql.print(column.ttl())))
                        .toList());
    }

    Result tables(String database) {
        context.namespace().requireDatabase(database);
        return texts(
                List.of("name"),
                context.namespace().names().stream()
                        .filter(name -> name.database().equals(database))
                        .map(name -> List.of(name.name()))
                        .toList());
    }

    private static Result texts(List<String> names, List<List<String>> rows) {
        List<Field> fields =
                names.stream().map(name -> new Field(name, Types.STRING)).toList();
        List<Column> columns = IntStream.range(0, names.size())
                .<Column>mapToObj(i ->
                        StringColumn.of(rows.stream().map(row -> row.get(i)).toArray(String[]::new)))
                .toList();
        return new Result(fields, BlockStream.of(List.of(new Block(fields, columns, rows.size()))), null);
    }
}
