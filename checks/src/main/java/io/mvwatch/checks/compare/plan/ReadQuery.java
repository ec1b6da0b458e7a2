package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes the query that reads a target correctly, whether or not its parts have merged. */
public final class ReadQuery {
    private ReadQuery() {}

    /** {@code name} is the one that users select from. */
    public static String of(TableInfo table, TableName name) {
        if (!table.kind().combines()) {
            return "SELECT * FROM " + name.sql() + (table.kind().merges() ? " FINAL" : "");
        }
        List<String> items = new ArrayList<>();
        List<String> keys = new ArrayList<>();
        for (ColumnInfo column :
                table.columns().stream().filter(ColumnInfo::isStored).toList()) {
            String quoted = Quoting.identifier(column.name());
            Optional<String> fold = MeasurePlanner.engineFold(table, column);
            if (fold.isEmpty() || column.type() == null) {
                keys.add(quoted);
            } else {
                List<String> parameters = MeasurePlanner.parameters(column.type());
                items.add(fold.get() + (parameters.isEmpty() ? "" : "(" + String.join(", ", parameters) + ")") + "("
                        + quoted + ") AS " + quoted);
            }
        }
        items.addAll(0, keys);
        return "SELECT " + String.join(", ", items) + "\nFROM " + name.sql()
                + (keys.isEmpty() ? "" : "\nGROUP BY " + String.join(", ", keys));
    }
}
