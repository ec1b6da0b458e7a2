package io.mvwatch.checks.offline;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.clickhouse.Records;
import io.mvwatch.checks.compare.plan.AuditPlan;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.plan.Planner;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.ComparisonQuery;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Evaluator;
import io.mvwatch.checks.compare.query.KeyTables;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.engine.Engine;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.OrderItem;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableElements;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table as it is once its parts have merged, with each aggregate state as its finished value. TTL is not applied, so test data does not age. */
public final class ExpectedTable {
    private static final double FLOAT_TOLERANCE = 1e-9;
    private static final TableName MERGED = TableName.unqualified("merged");
    private static final TableName EXPECTED = new TableName("default", "expected");
    private static final TableName ACTUAL = new TableName("default", "actual");

    /** How an actual table differs: the first keys that do, and the columns that were not compared. */
    public record Outcome(long keys, long differing, TextTable differences, List<Omission> leftOut) {}

    private final Engine scratch = new Engine();
    private final TableSchema schema;
    private final Map<String, String> unrepeatable;
    private final Block rows;

    /** {@code name} is that of a table that keeps its rows, or of a view with such an inner table. */
    public ExpectedTable(Engine engine, Lineage lineage, TableName name) {
        schema = Objects.requireNonNull(engine.table(name).storage());
        unrepeatable = new Unrepeatable(lineage).columns(lineage.storage(name));
        List<Field> stored = schema.fields(TableColumn::isStored);
        create(MERGED, stored, schema.clause().withTtl(List.of()));
        scratch.insert(
                MERGED,
                engine.query(Select.of(
                        stored.stream()
                                .<Expression>map(field -> Expression.Identifier.of(field.name()))
                                .toList(),
                        Relation.Table.of(name))));
        Block finished = scratch.query(
                Select.of(stored.stream().map(ExpectedTable::finished).toList(), Relation.Table.of(MERGED)));
        rows = new Block(
                IntStream.range(0, stored.size())
                        .mapToObj(i -> new Field(stored.get(i).name(), finished.type(i)))
                        .toList(),
                finished.columns(),
                finished.rows());
    }

    public Block rows() {
        return rows;
    }

    /** The columns that a file of actual rows may hold. */
    public List<TableColumn> columns() {
        return rows.fields().stream()
                .map(field -> new TableColumn(
                        field.name(), field.type(), schema.column(field.name()).kind(), null, null, ""))
                .toList();
    }

    /**
     * Compares the columns that the actual rows have, listing at most {@code limit} keys. Call it once.
     *
     * @throws CannotCompare if those rows lack what it takes
     */
    public Outcome compare(PartialBlock actual, int limit) {
        List<String> given = actual.block().rows() == 0
                ? schema.storedNames()
                : actual.block().fields().stream().map(Field::name).toList();
        requireKey(given);
        List<Field> fields = rows.fields().stream().map(this::comparedAs).toList();
        create(EXPECTED, fields, Sql.engine("Memory"));
        scratch.insert(EXPECTED, rows);
        create(ACTUAL, fields, actualEngine());
        scratch.insert(ACTUAL, actual.block());
        if (hasStates()
                && schema.engine().folds()
                && scratch.table(ACTUAL).rows() < actual.block().rows()) {
            throw new CannotCompare(
                    ReasonCode.NOT_REPEATABLE,
                    "it has several rows for one key, and finished aggregates cannot be merged: export the table with FINAL");
        }
        List<String> compared = given.stream()
                .filter(column -> !unrepeatable.containsKey(column))
                .toList();
        if (compared.isEmpty()) {
            throw new CannotCompare(ReasonCode.NOT_REPEATABLE, "each of its columns depends on the clock or on chance");
        }
        AuditPlan plan = Planner.planCopy(
                EXPECTED,
                new EngineCatalog(scratch).lineage().schema().table(ACTUAL).orElseThrow(),
                compared);
        ComparisonQuery sql = new ComparisonQuery(plan, FLOAT_TOLERANCE);
        Comparer comparer = new Comparer(sql, new Evaluator() {
            @Override
            public <T> List<T> rows(Query query, Selection selection, Class<T> type) {
                return Records.of(scratch.query(Sql.print(query)), type);
            }
        });
        ComparisonCounts counts = comparer.counts(Selection.EVERYTHING).get(0);
        return new Outcome(
                counts.keys(),
                counts.mismatch(DifferenceKind.ALL).keys(),
                KeyTables.of(
                        sql,
                        comparer.differingKeys(Selection.EVERYTHING, DifferenceKind.ALL, limit).stream()
                                .limit(limit)
                                .toList(),
                        column -> true),
                leftOut(given, plan));
    }

    private List<Omission> leftOut(List<String> given, AuditPlan plan) {
        Stream<Omission> own = schema.storedNames().stream()
                .filter(column -> !given.contains(column) || unrepeatable.containsKey(column))
                .map(column -> new Omission(
                        Omission.Kind.COLUMN, column, unrepeatable.getOrDefault(column, "the file does not have it")));
        return Stream.concat(own, plan.leftOut().stream()).toList();
    }

    private void requireKey(List<String> given) {
        List<String> missing = Stream.concat(
                        schema.keyColumns().stream(),
                        schema.engine() == TableEngine.SUMMING ? Stream.empty() : schema.engineColumns().stream())
                .filter(column -> !given.contains(column))
                .toList();
        if (schema.engine().folds() && !missing.isEmpty()) {
            throw new CannotCompare(
                    ReasonCode.UNSUPPORTED,
                    "it lacks " + String.join(", ", missing) + ", by which the table merges its rows");
        }
    }

    /** Beside finished states each key has one row, so any fold will do; a sum lets floats differ by their order of addition. */
    private Field comparedAs(Field field) {
        DataType stored = schema.column(field.name()).type();
        boolean combined = stored instanceof AggregateFunctionType
                || stored instanceof SimpleAggregateFunctionType
                || (schema.engine() == TableEngine.SUMMING
                        ? stored.unwrapped().isNumber()
                        : schema.engine() != TableEngine.AGGREGATING);
        if (!hasStates()
                || !schema.engine().folds()
                || !combined
                || schema.keyColumns().contains(field.name())) {
            return field;
        }
        DataType type = field.type().plain();
        return new Field(
                field.name(),
                new SimpleAggregateFunctionType(type.unwrapped() == Types.FLOAT64 ? "sum" : "max", List.of(), type));
    }

    private EngineClause actualEngine() {
        EngineClause clause = schema.clause();
        if (!schema.engine().folds()) {
            return Sql.engine("Memory");
        }
        List<OrderItem> key = Stream.concat(clause.sortingKey().stream(), clause.partitionKey().stream())
                .distinct()
                .map(OrderItem::ascending)
                .toList();
        return hasStates()
                ? new EngineClause("AggregatingMergeTree", List.of(), null, null, key, null, List.of(), List.of())
                : new EngineClause(clause.name(), clause.arguments(), null, null, key, null, List.of(), List.of());
    }

    private boolean hasStates() {
        return schema.fields(TableColumn::isStored).stream()
                .anyMatch(field -> field.type() instanceof AggregateFunctionType);
    }

    private void create(TableName name, List<Field> fields, EngineClause clause) {
        TableElements elements = new TableElements(
                fields.stream()
                        .map(field -> TableColumn.of(field).declaration())
                        .toList(),
                List.of(),
                List.of());
        scratch.execute(new Statement.CreateTable(
                name,
                Statement.IfExists.FAIL,
                null,
                elements,
                clause.withSettings(List.of(new Setting("allow_nullable_key", Literal.of(1)))),
                null,
                null));
    }

    private static Expression finished(Field field) {
        Expression column = Expression.Identifier.of(field.name());
        return field.type() instanceof AggregateFunctionType
                ? Expression.Call.of("finalizeAggregation", column)
                : column;
    }
}
