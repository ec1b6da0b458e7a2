package io.mvwatch.checks.catalog;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableElements;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads stored DDL. */
final class Definitions {
    static final String NO_UUID = "00000000-0000-0000-0000-000000000000";

    private Definitions() {}

    static TableInfo table(StoredTable stored) {
        Statement statement = parse(stored.ddl()).orElse(null);
        EngineClause engine = null;
        Query query = null;
        TableElements elements = TableElements.NONE;
        if (statement instanceof Statement.CreateTable table) {
            engine = table.engine();
            elements = table.elements();
        } else if (statement instanceof Statement.CreateView view) {
            query = Queries.qualify(view.query(), stored.database());
            elements = new TableElements(view.columns(), List.of(), List.of());
        } else if (statement instanceof Statement.CreateMaterializedView view) {
            elements = view.elements();
        }
        return new TableInfo(
                stored.tableName(),
                stored.uuid(),
                stored.engine(),
                Secrets.mask(stored.ddl()),
                engine,
                elements.columns().stream().map(ColumnInfo::of).toList(),
                elements.projections().stream()
                        .map(TableElements.Projection::name)
                        .toList(),
                query,
                stored.triggers());
    }

    /** {@code trigger} is the table that lists the view among its dependents. */
    static MaterializedView view(StoredTable stored, @Nullable TableName trigger) {
        String definition = Secrets.mask(stored.ddl());
        Statement whole = parse(stored.ddl()).orElse(null);
        // A view whose query cannot be parsed still writes its target, which other views may share.
        Statement head = whole != null || stored.queryText().isEmpty()
                ? whole
                : parse(stored.ddl().replace(stored.queryText(), "SELECT 1")).orElse(null);
        Statement.CreateMaterializedView view =
                head instanceof Statement.CreateMaterializedView created ? created : null;
        Query query = whole == null || view == null ? null : Queries.qualify(view.query(), stored.database());
        TableName to = view == null ? null : view.to();
        return new MaterializedView(
                stored.tableName(),
                definition,
                query == null ? stored.queryText() : Sql.print(query),
                query,
                query == null
                        ? trigger
                        : Queries.source(query).map(Relation.Table::name).orElse(null),
                to == null ? innerTable(stored) : to.orIn(stored.database()),
                to == null,
                view == null ? null : view.refresh(),
                view == null
                        ? List.of()
                        : view.elements().columns().stream().map(ColumnInfo::of).toList(),
                Instant.ofEpochSecond(stored.changedAt()),
                stored.detached());
    }

    private static TableName innerTable(StoredTable view) {
        return new TableName(
                view.database(),
                view.uuid().isEmpty() || view.uuid().equals(NO_UUID)
                        ? ".inner." + view.name()
                        : ".inner_id." + view.uuid());
    }

    private static Optional<Statement> parse(String ddl) {
        try {
            return Optional.of(Sql.statement(ddl));
        } catch (EngineException unreadable) {
            return Optional.empty();
        }
    }
}
