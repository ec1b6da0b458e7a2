package io.mvwatch.checks.catalog;

import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.sql.TtlRule;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table, plain view or dictionary.
 *
 * @param definition the DDL with secrets masked
 * @param engine absent if the table has none, or if its DDL could not be read
 * @param query of a plain view
 * @param triggers the views that ClickHouse runs for inserts into this table
 */
public record TableInfo(
        TableName name,
        String uuid,
        String engineName,
        String definition,
        @Nullable EngineClause engine,
        List<ColumnInfo> columns,
        List<String> projections,
        @Nullable Query query,
        Set<TableName> triggers) {

    public TableKind kind() {
        return TableKind.of(engineName);
    }

    /** This table's engine and columns, under the name of a Distributed or Buffer table that reads it. */
    public TableInfo readAs(TableName other) {
        return new TableInfo(other, uuid, engineName, definition, engine, columns, projections, null, Set.of());
    }

    public boolean isReplicated() {
        return engineName.startsWith("Replicated") || engineName.startsWith("Shared");
    }

    public Optional<ColumnInfo> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    public List<Expression> sortingKey() {
        return engine == null ? List.of() : engine.sortingKey();
    }

    public List<Expression> partitionKey() {
        return engine == null ? List.of() : engine.partitionKey();
    }

    /** The dates and times that the partition key reads. */
    public List<ColumnInfo> partitionTimeColumns() {
        return partitionKey().stream()
                .flatMap(key -> Expressions.freeNames(key).stream())
                .distinct()
                .flatMap(name -> column(name).stream())
                .filter(ColumnInfo::holdsTime)
                .toList();
    }

    /** Whether a value rises with the first column of the sorting key. */
    public boolean isSortedBy(Expression value) {
        return TimeSteps.orderedBy(value)
                .map(Identifier::of)
                .filter(sortingKey().stream().limit(1).toList()::contains)
                .isPresent();
    }

    /** Rows merge only if they agree in all of these. */
    public List<Expression> mergeKey() {
        return Stream.concat(sortingKey().stream(), partitionKey().stream())
                .distinct()
                .toList();
    }

    public Set<String> mergeKeyColumns() {
        return mergeKey().stream()
                .flatMap(key -> Expressions.freeNames(key).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** FINAL also folds across partitions, which merges never do, unless the sorting key decides the partition. */
    public boolean finalFoldsLikeMerges() {
        return partitionKey().stream()
                .allMatch(key -> sortingKey().contains(key)
                        || Expressions.freeNames(key).stream()
                                .allMatch(column -> sortingKey().contains(Identifier.of(column))));
    }

    /** The TTL rules that delete or roll up rows. */
    public List<TtlRule> expiries() {
        return engine == null
                ? List.of()
                : engine.ttl().stream()
                        .filter(rule -> !(rule.action() instanceof TtlRule.Relocate))
                        .toList();
    }

    /** The columns that the engine takes: version and is_deleted, sign and version, or those to sum. */
    public List<String> engineColumns() {
        return engine == null || !kind().merges()
                ? List.of()
                : engine.baseArguments().stream()
                        .flatMap(argument -> Expressions.freeNames(argument).stream())
                        .toList();
    }

    /** Whether SummingMergeTree adds up this plain number. */
    public boolean sums(ColumnInfo column) {
        DataType type = column.type();
        return kind() == TableKind.SUMMING
                && column.isStored()
                && type != null
                && !(type instanceof SimpleAggregateFunctionType)
                && type.unwrapped().isNumber()
                && !mergeKeyColumns().contains(column.name())
                && (engineColumns().isEmpty() || engineColumns().contains(column.name()));
    }

    /** Whether merges combine this column's values, rather than keep one of them. */
    public boolean combines(ColumnInfo column) {
        return sums(column) || (kind().combines() && column.typeName().matches("(?s)(Simple)?AggregateFunction\\(.*"));
    }

    /** Whether a repeated insert is dropped. */
    public boolean deduplicates() {
        Optional<Expression> window = Optional.ofNullable(engine)
                .flatMap(clause -> clause.setting(
                        isReplicated() ? "replicated_deduplication_window" : "non_replicated_deduplication_window"));
        return window.map(value -> !value.equals(Literal.of(0))).orElse(isReplicated());
    }
}
