package io.mvwatch.migrations.compare;

import io.mvwatch.engine.Engine;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableElements;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.Field;
import java.util.List;
import java.util.stream.IntStream;

/** Runs queries over rows that belong to no table. */
public final class Scratch {
    private static final TableName ROWS = TableName.unqualified("scratch");

    private final Engine engine = new Engine();

    /** {@code SELECT items} over the rows, with the clauses that follow FROM. */
    public Block select(Block rows, List<String> items, String clauses) {
        TableElements elements = new TableElements(
                rows.fields().stream()
                        .map(field -> TableColumn.of(field).declaration())
                        .toList(),
                List.of(),
                List.of());
        engine.execute(new Statement.CreateTable(
                ROWS, Statement.IfExists.REPLACE, null, elements, Sql.engine("Memory"), null, null));
        engine.insert(ROWS, rows);
        return engine.query("SELECT " + String.join(", ", items) + " FROM " + ROWS.sql() + " " + clauses);
    }

    /** The values of a column as ClickHouse prints them, with each aggregate state as its result. */
    public List<String> texts(Block rows, int column) {
        Field field = rows.fields().get(column);
        if (field.type() instanceof AggregateFunctionType) {
            return texts(
                    select(
                            rows.select(List.of(field.name())),
                            List.of("finalizeAggregation(" + Quoting.identifier(field.name()) + ")"),
                            ""),
                    0);
        }
        ValueWriter writer = ValueWriter.of(field.type(), rows.column(column), TextForm.PLAIN, engine.zone());
        return IntStream.range(0, rows.rows())
                .mapToObj(row -> rows.column(column).isNull(row) ? "NULL" : writer.text(row))
                .toList();
    }
}
