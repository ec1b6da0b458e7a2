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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads stored DDL. What the parser cannot read is kept with as much as can be told without it. */
final class Definitions {
    private static final String NAME = "(?:`(?:[^`\\\\]++|\\\\.)*+`|\\w+)";
    private static final Pattern TO = Pattern.compile("\\bTO (" + NAME + "\\." + NAME + ")");
    static final String NO_UUID = "00000000-0000-0000-0000-000000000000";

    private Definitions() {}

    static TableInfo table(StoredTable stored) {
        Statement statement = parse(stored).orElse(null);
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
        Instant changedAt = Instant.ofEpochSecond(stored.changedAt());
        if (parse(stored).orElse(null) instanceof Statement.CreateMaterializedView view) {
            Query query = Queries.qualify(view.query(), stored.database());
            return new MaterializedView(
                    stored.tableName(),
                    definition,
                    Sql.print(query),
                    query,
                    Queries.source(query).map(Relation.Table::name).orElse(null),
                    view.to() == null ? innerTable(stored) : view.to().orIn(stored.database()),
                    view.to() == null,
                    view.refresh(),
                    view.refresh() != null,
                    view.elements().columns().stream().map(ColumnInfo::of).toList(),
                    changedAt,
                    stored.detached());
        }
        int columnsStart = stored.ddl().indexOf(" (`");
        String head = columnsStart < 0 ? stored.ddl() : stored.ddl().substring(0, columnsStart);
        Matcher to = TO.matcher(head);
        boolean inner = !to.find();
        return new MaterializedView(
                stored.tableName(),
                definition,
                stored.queryText(),
                null,
                trigger,
                inner ? innerTable(stored) : Sql.tableName(to.group(1)),
                inner,
                null,
                head.contains(" REFRESH "),
                List.of(),
                changedAt,
                stored.detached());
    }

    private static TableName innerTable(StoredTable view) {
        return new TableName(
                view.database(),
                view.uuid().isEmpty() || view.uuid().equals(NO_UUID)
                        ? ".inner." + view.name()
                        : ".inner_id." + view.uuid());
    }

    private static Optional<Statement> parse(StoredTable stored) {
        try {
            return Optional.of(Sql.statement(stored.ddl()));
        } catch (EngineException unreadable) {
            return Optional.empty();
        }
    }
}
