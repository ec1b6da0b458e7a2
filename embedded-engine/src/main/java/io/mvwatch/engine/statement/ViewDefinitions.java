package io.mvwatch.engine.statement;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.refresh.RefreshTask;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.RefreshClause;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.MaterializedView;
import io.mvwatch.engine.view.SessionSettings;
import io.mvwatch.engine.view.StatementContext;
import io.mvwatch.engine.view.ViewQuery;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** CREATE VIEW, CREATE MATERIALIZED VIEW and the ALTERs of a view. */
public record ViewDefinitions(StatementContext context) {
    void create(Statement.CreateView create) {
        if (new Naming(context).admits(create)) {
            Query query = Queries.qualify(create.query(), database());
            TableName name = context.qualify(create.name());
            try {
                context.namespace().put(name, new Entry.PlainView(columns(create, query), query, database()));
            } catch (UnsupportedException unsupported) {
                // An ordinary view does nothing until it is read.
                context.namespace().decline(name, unsupported.feature());
            }
        }
    }

    private List<Field> columns(Statement.CreateView create, Query query) {
        if (create.columns().stream().anyMatch(column -> column.type() == null)) {
            throw new UnsupportedException("a view that renames its query's columns");
        }
        boolean takesParameters = Queries.selects(query).stream()
                .flatMap(select -> Queries.expressions(select).stream())
                .anyMatch(expression -> !Expressions.find(expression, Expression.Placeholder.class)
                        .isEmpty());
        return takesParameters ? List.of() : columns(create.columns(), describe(query));
    }

    /**
     * Creates a view. With POPULATE, {@code whilePopulating} runs after the source was read and before the view
     * receives inserts: what it inserts is in neither.
     */
    public void create(Statement.CreateMaterializedView create, Runnable whilePopulating) {
        if (!new Naming(context).admits(create)) {
            return;
        }
        TableName name = context.qualify(create.name());
        TableName to = create.to() == null ? null : context.qualify(create.to());
        Query query = Queries.qualify(create.query(), database());
        if (create.populate() && to != null) {
            throw new ExecutionException("A view cannot have both TO and POPULATE");
        } else if (create.populate() && create.refresh() != null) {
            throw new UnsupportedException("POPULATE with REFRESH");
        } else if (create.refresh() == null) {
            requireTriggerable(query);
        }
        List<Field> outputs = describe(query);
        StoredTable inner =
                to == null ? new TableDefinitions(context).newTable(create.elements(), create.engine(), outputs) : null;
        RefreshTask refresh = create.refresh() == null
                ? null
                : new RefreshTask(
                        qualify(create.refresh()),
                        create.empty(),
                        context.environment().now());
        MaterializedView view = new MaterializedView(
                new ViewQuery(query, database(), columns(create.elements().columns(), outputs)), to, inner, refresh);
        List<Setting> settings = Queries.branches(query).stream()
                .flatMap(select -> select.settings().stream())
                .filter(SessionSettings::follows)
                .toList();
        if (!context.settings().with(settings).isOn(SessionSettings.Name.ALLOW_MATERIALIZED_VIEW_WITH_BAD_SELECT)) {
            requireFits(outputs, view);
        }
        if (to != null && refresh != null && !refresh.clause().append()) {
            requireOnlyReplacer(name, to);
        }
        try {
            if (create.populate()) {
                new Inserts(context).populate(Objects.requireNonNull(inner), query);
                whilePopulating.run();
            }
        } finally {
            context.namespace().put(name, view);
        }
    }

    void modifyQuery(MaterializedView view, Query written) {
        Query query = Queries.qualify(written, database());
        if (view.refresh().isEmpty()) {
            requireTriggerable(query);
        }
        List<Field> outputs = describe(query);
        if (view.inner().isPresent()) {
            requireFits(outputs, view);
        }
        view.setQuery(new ViewQuery(query, database(), outputs));
    }

    void modifyRefresh(MaterializedView view, RefreshClause clause) {
        RefreshTask task = view.refresh()
                .filter(found -> found.clause().append() == clause.append())
                .orElseThrow(
                        () -> new ExecutionException("MODIFY REFRESH cannot add REFRESH, nor add or remove APPEND"));
        task.reschedule(qualify(clause));
    }

    private List<Field> describe(Query query) {
        List<Field> outputs = context.runner().describe(query);
        Set<String> names = new HashSet<>();
        for (Field output : outputs) {
            if (!names.add(output.name())) {
                throw new ExecutionException("The view has two columns named " + output.name());
            }
        }
        return outputs;
    }

    private List<Field> columns(List<ColumnDeclaration> declared, List<Field> outputs) {
        return declared.isEmpty()
                ? outputs
                : TableColumn.resolve(declared, List.of(), context.runner()).stream()
                        .map(TableColumn::field)
                        .toList();
    }

    private void requireFits(List<Field> outputs, MaterializedView view) {
        List<Field> accepted = view.to().map(context.namespace()::get).orElse(null) instanceof MaterializedView other
                ? other.query().columns()
                : context.namespace().target(view).schema().fields(TableColumn::isInsertable);
        for (Field output : outputs) {
            requireConvertible(
                    output,
                    accepted.stream()
                            .filter(column -> column.name().equals(output.name()))
                            .findFirst()
                            .orElseThrow(() -> new ExecutionException(
                                    "The view's target has no column to insert named " + output.name())));
        }
    }

    /** ClickHouse finds out about a conversion to a type without parts only when a row needs it. */
    private void requireConvertible(Field output, Field column) {
        if (!Set.of(Layout.ARRAY, Layout.TUPLE, Layout.STATE)
                .contains(column.type().layout())) {
            return;
        }
        try {
            context.runner().cast(output.type(), column.type());
        } catch (UnsupportedException unknown) {
            // An insert that needs the conversion is declined.
        } catch (ExecutionException impossible) {
            throw new ExecutionException(impossible.getMessage() + " for the column " + column.name(), impossible);
        }
    }

    private static void requireTriggerable(Query query) {
        Select first = Queries.branches(query).get(0);
        Relation source = first.from() == null ? null : Queries.leftmost(first.from());
        if (source instanceof Relation.TableFunction) {
            throw new ExecutionException("A materialized view cannot read a table function");
        } else if (first.prewhere() != null
                || (source instanceof Relation.Table table && (table.isFinal() || table.sample() != null))) {
            throw new ExecutionException("A materialized view cannot have PREWHERE, SAMPLE or FINAL");
        } else if (source instanceof Relation.Derived derived) {
            requireTriggerable(derived.query());
        }
    }

    private void requireOnlyReplacer(TableName name, TableName target) {
        context.namespace().views().forEach((otherName, other) -> {
            if (!otherName.equals(name)
                    && other.to().equals(Optional.of(target))
                    && other.refresh().filter(task -> !task.clause().append()).isPresent()) {
                throw new ExecutionException("The refreshable view " + otherName + " already replaces " + target);
            }
        });
    }

    private RefreshClause qualify(RefreshClause clause) {
        return new RefreshClause(
                clause.kind(),
                clause.period(),
                clause.offset(),
                clause.randomize(),
                clause.dependsOn().stream().map(context::qualify).toList(),
                clause.settings(),
                clause.append());
    }

    private String database() {
        return context.environment().database();
    }
}
