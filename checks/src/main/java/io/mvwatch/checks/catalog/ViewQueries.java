package io.mvwatch.checks.catalog;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a view's query fit to be sent by an auditor. */
public final class ViewQueries {
    private static final Set<String> LOCAL_FUNCTIONS =
            Set.of("numbers", "numbers_mt", "zeros", "values", "generate_series", "generateseries");
    /** These change no result, and a read-only user may not send them. */
    private static final Pattern NEEDLESS_SETTING = Pattern.compile(
            "allow_materialized_view_with_bad_select|materialized_views_.*|max_(threads|insert_threads|block_size|memory_usage|execution_time|bytes_before_.*)"
                    + "|min_insert_block_size.*|.*insert_.*|log_.*");

    private ViewQueries() {}

    /** Why a query must not be run: it would consume a queue, or reach another system. */
    public static Optional<String> whyNotRun(Query query, String database, Lineage lineage) {
        List<Query> queries = new ArrayList<>(List.of(query));
        for (TableName name : lineage.reads(query, database)) {
            TableInfo table = lineage.schema().table(name).orElse(null);
            if (table == null) {
                return Optional.of("it reads " + name + ", which does not exist or is hidden from this user");
            }
            boolean opaqueView = table.kind() == TableKind.VIEW && table.query() == null;
            // The tables behind a Merge table are among those that the query reads.
            boolean foreign =
                    table.kind() == TableKind.OTHER && !table.engineName().equals("Merge");
            if (table.kind() == TableKind.QUEUE || foreign || opaqueView) {
                return Optional.of(
                        "it reads " + name + ", a " + table.engineName() + " table, which mvwatch never selects from");
            }
            Optional.ofNullable(table.query()).ifPresent(queries::add);
        }
        return queries.stream()
                .flatMap(each -> Queries.selects(each).stream())
                .flatMap(select -> functions(select.from()))
                .filter(function -> !LOCAL_FUNCTIONS.contains(function.toLowerCase(Locale.ROOT)))
                .findFirst()
                .map(function -> "it reads the table function " + function + ", which mvwatch never calls");
    }

    /** Whether the server has put a placeholder in place of a key, in the query or in a plain view that it reads. */
    public static boolean holdsMaskedSecret(Query query, String database, Lineage lineage) {
        return Stream.concat(
                        Stream.of(query),
                        lineage.reads(query, database).stream()
                                .flatMap(name -> lineage.schema().table(name).map(TableInfo::query).stream()))
                .flatMap(each -> Queries.selects(each).stream())
                .flatMap(select -> Queries.expressions(select).stream())
                .flatMap(Expressions::walk)
                .anyMatch(Literal.of("[HIDDEN]")::equals);
    }

    public static Query withoutNeedlessSettings(Query query) {
        if (query instanceof Query.SetOperation operation) {
            return new Query.SetOperation(
                    operation.operator(),
                    operation.operands().stream()
                            .map(ViewQueries::withoutNeedlessSettings)
                            .toList());
        }
        Select select = (Select) query;
        return select.toBuilder()
                .settings(select.settings().stream()
                        .filter(setting ->
                                !NEEDLESS_SETTING.matcher(setting.name()).matches())
                        .toList())
                .build();
    }

    /** The query over at most {@code limit} rows of a table that meet a condition. The limit also keeps its own filters out. */
    public static Query overSomeRows(Query query, TableInfo table, Expression condition, long limit) {
        Set<String> named = namedColumns(query, table);
        List<Expression> columns = table.columns().stream()
                .map(ColumnInfo::name)
                .filter(named::contains)
                .map(SqlTemplate::name)
                .toList();
        return reading(
                query,
                table.name(),
                SqlTemplate.select(
                        "SELECT _1 FROM _2 WHERE _3 LIMIT _4",
                        columns.isEmpty() ? List.of(SqlTemplate.TRUE) : columns,
                        table.name(),
                        condition,
                        limit));
    }

    /** The columns of the table that a query may read. */
    public static Set<String> namedColumns(Query query, TableInfo table) {
        Set<String> names = new HashSet<>();
        boolean all = false;
        for (Select select : Queries.selects(query)) {
            all |= select.items().stream().anyMatch(Expression.Asterisk.class::isInstance);
            for (Expression expression : Queries.expressions(select)) {
                for (Identifier name : Expressions.find(expression, Identifier.class)) {
                    names.add(name.name());
                    names.addAll(name.parts());
                }
            }
        }
        boolean asterisk = all;
        return table.columns().stream()
                .filter(column -> names.contains(column.name()) || (asterisk && column.inAsterisk()))
                .map(ColumnInfo::name)
                .collect(toSet());
    }

    /** The query reading a subquery in place of a table. */
    public static Query reading(Query query, TableName table, Query instead) {
        List<String> qualifier = List.of(table.database(), table.name());
        Query unqualified = Queries.rewrite(
                query,
                node -> node instanceof Identifier name
                                && name.parts().size() > 2
                                && name.parts().subList(0, 2).equals(qualifier)
                        ? new Identifier(name.parts().subList(1, name.parts().size()))
                        : node);
        return Queries.replaceTables(
                unqualified,
                each -> each.name().equals(table) ? new Relation.Derived(instead, each.visibleName()) : each);
    }

    private static Stream<String> functions(@Nullable Relation relation) {
        if (relation instanceof Relation.Join join) {
            return Stream.concat(functions(join.left()), functions(join.right()));
        }
        if (relation instanceof Relation.ArrayJoin join) {
            return functions(join.input());
        }
        return relation instanceof Relation.TableFunction function
                ? Stream.of(function.call().name())
                : Stream.empty();
    }
}
