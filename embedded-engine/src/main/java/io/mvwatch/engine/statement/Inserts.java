package io.mvwatch.engine.statement;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.format.InputFormat;
import io.mvwatch.engine.query.QueryResult;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.Computations;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.view.Entry;
import io.mvwatch.engine.view.Insertion;
import io.mvwatch.engine.view.SessionSettings;
import io.mvwatch.engine.view.StatementContext;
import io.mvwatch.engine.view.TableWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** INSERT in all its forms. */
public record Inserts(StatementContext context) {
    private static final Set<String> RANGE_CONDITIONS =
            Set.of("equals", "notEquals", "less", "lessOrEquals", "greater", "greaterOrEquals", "in", "notIn");

    void run(Statement.Insert insert) {
        TableName name = context.qualify(insert.table());
        Inserts inserts = with(insert.settings());
        List<Field> columns = inserts.columns(name, insert.columns());
        if (insert.rows() instanceof Statement.Selected selected) {
            inserts.select(selected.query(), insertion -> insertion.into(name), columns);
            consumeIfKafka(name);
        } else {
            inserts.insert(
                    name,
                    insert.rows() instanceof Statement.Values values
                            ? new ValuesReader(context.runner(), columns).read(values)
                            : read((Statement.Data) insert.rows(), columns));
        }
    }

    /** Inserts rows whose columns are named, cut into blocks of {@code max_insert_block_size}. */
    public void insert(TableName name, PartialBlock rows) {
        TableWriter writer = new Insertion(
                        context,
                        () -> Optional.of(
                                context.settings().deduplicationToken().orElseGet(() -> fingerprint(rows.block()))))
                .into(name);
        writer.addAll(BlockStream.of(List.of(writer.prepare(rows)))
                .inPieces(context.settings().rows(SessionSettings.Name.MAX_INSERT_BLOCK_SIZE)));
        writer.finish();
        consumeIfKafka(name);
    }

    /** Inserts pieces as exactly one block, of any number of partitions, that is never dropped as a repeat. */
    public void insertBlock(TableName name, List<Block> pieces) {
        TableWriter writer = new Insertion(
                        context.with(context.settings().with(SessionSettings.Name.MAX_PARTITIONS_PER_INSERT_BLOCK, 0)),
                        Optional::empty)
                .into(name);
        writer.insert(pieces);
        consumeIfKafka(name);
    }

    /** Fills a table that has no name yet, by position. */
    void fill(StoredTable table, Query query) {
        select(query, insertion -> insertion.into(table), table.schema().fields(TableColumn::inAsterisk));
    }

    /** Fills a view's inner table, by name. */
    void populate(StoredTable table, Query query) {
        select(
                query,
                insertion -> insertion.into(table),
                context.runner().describe(query).stream()
                        .map(output -> table.schema().column(output.name()).field())
                        .toList());
    }

    /** The SETTINGS of the SELECT also count for its INSERT. */
    static Query withoutInsertSettings(Query query) {
        if (query instanceof Query.SetOperation operation) {
            return new Query.SetOperation(
                    operation.operator(),
                    operation.operands().stream()
                            .map(Inserts::withoutInsertSettings)
                            .toList());
        }
        Select select = (Select) query;
        return select.toBuilder()
                .settings(select.settings().stream()
                        .filter(setting -> !SessionSettings.follows(setting))
                        .toList())
                .build();
    }

    private Inserts with(List<Setting> settings) {
        return new Inserts(context.with(context.settings().with(settings)));
    }

    private void select(Query query, Function<Insertion, TableWriter> destination, List<Field> columns) {
        StatementContext own = with(Queries.branches(query).stream()
                        .flatMap(select -> select.settings().stream())
                        .toList())
                .context();
        SessionSettings settings = own.settings();

        TableWriter writer = destination.apply(new Insertion(own, () -> identity(query, settings)));
        QueryResult result =
                own.runner().run(withoutInsertSettings(query), settings.rows(SessionSettings.Name.MAX_BLOCK_SIZE));
        if (result.fields().size() != columns.size()) {
            throw new ExecutionException(
                    "The SELECT gives " + result.fields().size() + " columns, and the INSERT takes " + columns.size());
        }
        writer.requireRoomFor(result.leastRows());
        boolean nullAsDefault = settings.isOn(SessionSettings.Name.INSERT_NULL_AS_DEFAULT);
        // Sorting and grouping give their rows in blocks of the size in which tables are read.
        int size = query instanceof Select select
                        && (select.groupBy() != null || !select.orderBy().isEmpty())
                ? settings.rows(SessionSettings.Name.MAX_BLOCK_SIZE)
                : Rows.MAXIMUM;
        BlockStream blocks = settings.shrinksInsertedBlocks() && hasOtherBlocks(query)
                ? withinOneBlock(result.blocks(), settings)
                : result.blocks();
        writer.addAll(blocks.map(block -> writer.prepare(byPosition(block, columns, nullAsDefault)))
                .inPieces(size));
        writer.finish();
    }

    /** The rows, if they are too few for the smaller blocks to cut them anywhere. */
    private static BlockStream withinOneBlock(BlockStream blocks, SessionSettings settings) {
        List<Block> all = new ArrayList<>();
        AtomicLong rows = new AtomicLong();
        blocks.forEach(block -> {
            all.add(block);
            if (rows.addAndGet(block.rows()) > settings.rowsSurelyInOneBlock()) {
                throw new UnsupportedException(
                        "setting the size of inserted blocks, unless the SELECT reads all of numbers()");
            }
        });
        return BlockStream.of(all);
    }

    /** Other tables have blocks of their own, and under LIMIT or a range ClickHouse generates only the wanted numbers. */
    private static boolean hasOtherBlocks(Query query) {
        return Queries.selects(query).stream()
                .anyMatch(select -> select.limit() != null
                        || (select.from() != null
                                && !(select.from() instanceof Relation.Derived)
                                && !(select.from() instanceof Relation.TableFunction function
                                        && function.call().name().equals("numbers")))
                        || Stream.ofNullable(select.where())
                                .flatMap(where -> Expressions.find(where, Expression.Call.class).stream())
                                .anyMatch(call -> RANGE_CONDITIONS.contains(call.name())
                                        && call.arguments().contains(Expression.Identifier.of("number"))));
    }

    /** ClickHouse drops a repeated INSERT … SELECT only by its token, or if its rows come in a fixed order. */
    private static Optional<String> identity(Query query, SessionSettings settings) {
        if (settings.deduplicationToken().isEmpty()
                && query instanceof Select select
                && !select.orderBy().isEmpty()) {
            throw new UnsupportedException("deduplicating an ordered INSERT … SELECT");
        }
        return settings.deduplicationToken();
    }

    private PartialBlock byPosition(Block block, List<Field> columns, boolean nullAsDefault) {
        List<Field> fields = new ArrayList<>();
        List<Column> values = new ArrayList<>();
        Map<String, boolean[]> omitted = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.get(i);
            if (nullAsDefault && block.type(i).isNullable()) {
                PartialBlock converted = nullsOmitted(block.column(i), block.type(i), column, context.runner());
                fields.add(column);
                values.add(converted.block().column(0));
                omitted.putAll(converted.omitted());
            } else {
                fields.add(new Field(column.name(), block.type(i)));
                values.add(block.column(i));
            }
        }
        return new PartialBlock(new Block(fields, values, block.rows()), omitted);
    }

    /** One column cast to a field's type; where that has no NULL, the NULLs are left to the default. */
    static PartialBlock nullsOmitted(Column column, DataType from, Field to, QueryRunner runner) {
        if (!from.isNullable() || to.type().isNullable() || to.type().isDynamicOrVariant()) {
            return PartialBlock.of(
                    new Block(List.of(to), List.of(runner.cast(from, to.type()).apply(column)), column.size()));
        }
        NullableColumn given = NullableColumn.wrap(column);
        int[] present = Rows.where(given.nulls(), false);
        Column values = Columns.defaults(to.type(), column.size());
        if (present.length > 0) {
            values = Computations.overwrite(
                    to.type(),
                    values,
                    present,
                    runner.cast(from.unwrapped(), to.type())
                            .apply(given.values().take(present)));
        }
        return new PartialBlock(
                new Block(List.of(to), List.of(values), column.size()), Map.of(to.name(), given.nulls()));
    }

    private PartialBlock read(Statement.Data data, List<Field> columns) {
        return InputFormat.named(data.format())
                .read(
                        new Literal.Text(data.text()).bytes(),
                        columns,
                        context.environment().zone());
    }

    private List<Field> columns(TableName name, List<Expression> listed) {
        List<TableColumn> all = new Listings(context).columns(name);
        List<Field> standard = all.stream()
                .filter(TableColumn::inAsterisk)
                .map(TableColumn::field)
                .toList();
        List<Field> columns = new ArrayList<>();
        for (Expression item : listed) {
            if (item instanceof Expression.Identifier identifier) {
                boolean materialized = context.settings().isOn(SessionSettings.Name.INSERT_ALLOW_MATERIALIZED_COLUMNS);
                columns.add(all.stream()
                        .filter(column -> column.name().equals(identifier.name())
                                && (column.isInsertable() || (materialized && column.isStored())))
                        .findFirst()
                        .orElseThrow(() ->
                                new ExecutionException(name + " has no column to insert named " + identifier.name()))
                        .field());
            } else {
                columns.addAll(context.runner()
                        .with(any -> Table.of(standard, List.of()))
                        .describe(Select.of(List.of(item), Relation.Table.of(name))));
            }
        }
        if (Set.copyOf(columns).size() < columns.size()) {
            throw new ExecutionException("The INSERT names a column twice");
        }
        return listed.isEmpty() ? standard : columns;
    }

    private void consumeIfKafka(TableName name) {
        if (context.namespace().get(name) instanceof Entry.Stored stored
                && stored.table().schema().engine() == TableEngine.KAFKA) {
            Insertion.consume(context, name, stored.table());
        }
    }

    private static String fingerprint(Block block) {
        Column rows = new TupleColumn(block.columns(), block.rows());
        ByteBuffer hashes = ByteBuffer.allocate(Long.BYTES * block.rows());
        for (int row = 0; row < block.rows(); row++) {
            hashes.putLong(rows.hash(row));
        }
        return UUID.nameUUIDFromBytes(hashes.array()).toString();
    }
}
