package io.mvwatch.checks.catalog;

import io.mvwatch.checks.clickhouse.ResultSetting;
import io.mvwatch.checks.clickhouse.UnpinnedSetting;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Aliased;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells whether a setting that could not be pinned can change what a view's query gives, or what its tables seem to hold. */
public final class SettingEffects {
    private final Lineage lineage;
    private final MaterializedView view;
    private final Query query;
    private final List<TableInfo> read;

    private SettingEffects(Lineage lineage, MaterializedView view, Query query) {
        this.lineage = lineage;
        this.view = view;
        this.query = query;
        read = tables(lineage.reads(query, view.name().database()).stream());
    }

    /** The first of the settings that can make a comparison of this view wrong. */
    public static Optional<UnpinnedSetting> on(MaterializedView view, Lineage lineage, List<UnpinnedSetting> unpinned) {
        Query query = view.query();
        return unpinned.stream()
                .filter(each -> each.setting().scope() != ResultSetting.Scope.NO_VIEW)
                .filter(each -> query == null || new SettingEffects(lineage, view, query).isChangedBy(each.setting()))
                .findFirst();
    }

    private boolean isChangedBy(ResultSetting setting) {
        return switch (setting.scope()) {
            case EVERY_QUERY -> true;
            case NO_VIEW -> false;
            case REPLICATED_TABLES -> readAndWritten().anyMatch(TableInfo::isReplicated);
            case DISTRIBUTED_TABLES -> readAndWritten().anyMatch(table -> table.kind() == TableKind.DISTRIBUTED);
            case MERGING_TABLES ->
                read.stream().anyMatch(SettingEffects::changesOnMerge)
                        || written().stream().anyMatch(SettingEffects::finalHidesRows);
            case ALIASES -> selects().anyMatch(this::usesAliasOfAColumnsName);
            case EMPTY_AGGREGATES -> selects().anyMatch(this::mayAggregateNothing) || holdsStates();
            case MATCHING_QUERIES ->
                Stream.concat(
                                queries().map(Sql::print),
                                read.stream()
                                        .flatMap(table -> table.columns().stream())
                                        .flatMap(column -> Stream.ofNullable(column.expression()))
                                        .map(Sql::print))
                        .anyMatch(setting::matches);
        };
    }

    private static boolean changesOnMerge(TableInfo table) {
        return table.kind().hasParts() && table.kind() != TableKind.MERGE_TREE;
    }

    /** Sums and states are compared as they will be after merges, which is what FINAL shows. */
    private static boolean finalHidesRows(TableInfo target) {
        return changesOnMerge(target) && !(target.kind().combines() && target.finalFoldsLikeMerges());
    }

    /** In {@code sum(cents) AS cents} the inner name is the column in any case. Any other use of the name is not. */
    private boolean usesAliasOfAColumnsName(Select select) {
        List<Expression> expressions = Queries.expressions(select);
        List<Aliased> aliases = expressions.stream()
                .flatMap(expression -> Expressions.find(expression, Aliased.class).stream())
                .filter(aliased -> !aliased.expression().equals(Identifier.of(aliased.alias())))
                .toList();
        return aliases.stream()
                .filter(aliased -> selects().count() > 1
                        || read.stream()
                                .anyMatch(table -> table.column(aliased.alias()).isPresent()))
                .anyMatch(aliased -> uses(expressions, aliased.alias()) > uses(List.of(aliased), aliased.alias()));
    }

    private static long uses(List<Expression> expressions, String name) {
        return expressions.stream()
                .flatMap(expression -> Expressions.find(expression, Identifier.class).stream())
                .filter(identifier -> identifier.parts().get(0).equals(name))
                .count();
    }

    /** A group always has a row, but a condition, an empty array or the lack of GROUP BY can leave an aggregate none. */
    private boolean mayAggregateNothing(Select select) {
        return Queries.expressions(select).stream()
                .flatMap(expression -> Expressions.find(expression, Call.class).stream())
                .map(Call::name)
                .filter(lineage.schema()::isAggregate)
                .anyMatch(name -> select.groupBy() == null
                        || name.matches("\\w+(If|Array|Map|ForEach|State|Merge|Resample)\\w*"));
    }

    private boolean holdsStates() {
        return written().stream()
                .flatMap(table -> table.columns().stream())
                .anyMatch(column -> column.typeName().contains("AggregateFunction("));
    }

    private Stream<Query> queries() {
        return Stream.concat(Stream.of(query), read.stream().flatMap(table -> Stream.ofNullable(table.query())));
    }

    private Stream<Select> selects() {
        return queries().flatMap(each -> Queries.selects(each).stream());
    }

    private List<TableInfo> written() {
        return tables(Stream.of(view.target(), lineage.storage(view.target()), lineage.local(view.target())));
    }

    private Stream<TableInfo> readAndWritten() {
        return Stream.concat(read.stream(), written().stream());
    }

    private List<TableInfo> tables(Stream<TableName> names) {
        return names.distinct()
                .flatMap(name -> lineage.schema().table(name).stream())
                .toList();
    }
}
