package io.mvwatch.checks.offline;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the columns whose values come from the clock or from chance, in a table or in those above it. */
public final class Unrepeatable {
    private static final String REASON = "it depends on the clock or on chance";

    private final Lineage lineage;
    private final Map<TableName, Map<String, String>> known = new HashMap<>();

    public Unrepeatable(Lineage lineage) {
        this.lineage = lineage;
    }

    /** Each such column, with the reason. */
    public Map<String, String> columns(TableName table) {
        Map<String, String> found = new HashMap<>();
        Map<String, String> earlier = known.putIfAbsent(table, found);
        if (earlier != null) {
            return earlier;
        }
        List<Set<String>> written = new ArrayList<>();
        for (MaterializedView view : lineage.writers(table)) {
            Set<String> above = view.source() == null
                    ? Set.of()
                    : columns(lineage.storage(view.source())).keySet();
            List<Output> outputs = ViewAnalysis.of(Objects.requireNonNull(view.query()), lineage.schema())
                    .outputs();
            outputs.stream()
                    .filter(output -> output.value().isVolatile()
                            || !Collections.disjoint(output.value().sourceColumns(), above))
                    .forEach(output -> found.put(output.name(), REASON));
            written.add(outputs.stream().map(Output::name).collect(Collectors.toSet()));
        }
        // A table that no view writes gets its ordinary columns from the files.
        for (ColumnInfo column :
                lineage.schema().table(table).map(TableInfo::columns).orElse(List.of())) {
            boolean computed =
                    !column.inAsterisk() || written.stream().anyMatch(names -> !names.contains(column.name()));
            SourceExpression value = column.expression() == null ? null : new SourceExpression(column.expression());
            if (computed
                    && value != null
                    && (value.isVolatile() || !Collections.disjoint(value.sourceColumns(), found.keySet()))) {
                found.put(column.name(), REASON);
            }
        }
        return found;
    }
}
