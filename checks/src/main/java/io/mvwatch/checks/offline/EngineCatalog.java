package io.mvwatch.checks.offline;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Describer;
import io.mvwatch.checks.catalog.Description;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.Schema;
import io.mvwatch.checks.catalog.StoredTable;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.engine.Engine;
import io.mvwatch.engine.aggregate.Aggregates;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.statement.TableSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Shows the tables of an engine as a server's catalog would. */
public record EngineCatalog(Engine engine) implements Describer {
    public Lineage lineage() {
        List<StoredTable> rows = new ArrayList<>();
        for (TableSummary table : engine.tables()) {
            rows.add(row(table.name(), table.definition(), table.triggers(), table.loadedFrom()));
            if (table.definition() instanceof Statement.CreateMaterializedView view && view.to() == null) {
                TableName inner = new TableName(
                        view.name().database(), ".inner." + view.name().name());
                rows.add(row(
                        inner,
                        new Statement.CreateTable(
                                inner, Statement.IfExists.FAIL, null, view.elements(), view.engine(), null, null),
                        List.of(),
                        List.of()));
            }
        }
        return new Lineage(new Schema(rows, Aggregates::exists, Instant.now(), engine.zone(), null));
    }

    @Override
    public Description describe(MaterializedView view, Lineage lineage) {
        try {
            return new Description.Outputs(engine.describe(Objects.requireNonNull(view.query())).stream()
                    .map(field -> ColumnInfo.of(field.name(), field.type().toString()))
                    .toList());
        } catch (ExecutionException invalid) {
            return new Description.Invalid(invalid.getMessage());
        } catch (UnsupportedException unsupported) {
            return new Description.Unknown(
                    ReasonCode.UNSUPPORTED, "the reference engine does not support " + unsupported.feature());
        }
    }

    /** A table that the engine has given up exists, though it is not listed. */
    @Override
    public boolean confirmsAbsence(TableName table) {
        return !engine.declined().containsKey(table);
    }

    private static StoredTable row(
            TableName name, Statement.Definition definition, List<TableName> triggers, List<TableName> loadedFrom) {
        String kind = definition instanceof Statement.CreateTable table
                ? Objects.requireNonNull(table.engine()).name()
                : definition instanceof Statement.CreateView ? "View" : "MaterializedView";
        return new StoredTable(
                name.database(),
                name.name(),
                "",
                kind,
                Sql.print(definition),
                "",
                0,
                triggers.stream().map(TableName::database).toList(),
                triggers.stream().map(TableName::name).toList(),
                loadedFrom.stream().map(TableName::database).toList(),
                loadedFrom.stream().map(TableName::name).toList(),
                false);
    }
}
