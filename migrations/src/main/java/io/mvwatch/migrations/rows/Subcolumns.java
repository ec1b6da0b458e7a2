package io.mvwatch.migrations.rows;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.analysis.ViewAnalysis;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import java.util.Set;

/** Analyses a query so that the path of each subcolumn, such as {@code body.user.id}, stays in the result. */
public final class Subcolumns {
    static final String FUNCTION = "getSubcolumn";

    private Subcolumns() {}

    public static ViewAnalysis analysis(Query query, Lineage lineage) {
        Set<String> columns = Queries.source(query).stream()
                .flatMap(table -> lineage.schema().columns(table.name()).stream())
                .collect(toSet());
        Set<String> tables =
                Queries.tables(query).stream().map(Relation.Table::visibleName).collect(toSet());
        return ViewAnalysis.of(
                Queries.rewrite(
                        query,
                        node -> node instanceof Identifier name
                                        && columns.contains(name.parts().get(0))
                                        && !columns.contains(name.name())
                                        && !tables.contains(name.parts().get(0))
                                ? asCall(name)
                                : node),
                lineage.schema());
    }

    private static Expression asCall(Identifier name) {
        return Call.of(
                FUNCTION,
                Identifier.of(name.parts().get(0)),
                Literal.of(String.join(".", name.parts().subList(1, name.parts().size()))));
    }
}
