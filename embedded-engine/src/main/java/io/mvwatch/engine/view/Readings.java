package io.mvwatch.engine.view;

import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Flag;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.source.KeyedTable;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.sql.ColumnDeclaration;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.Computations;
import io.mvwatch.engine.storage.JoinRows;
import io.mvwatch.engine.storage.StoredTable;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Shows tables and views to queries. */
record Readings(StatementContext context) implements Catalog {
    private record Reading(
            List<Field> columns,
            Predicate<String> listed,
            BooleanSupplier folds,
            Optional<String> onlyJoin,
            BiFunction<List<String>, Boolean, BlockStream> reader)
            implements Table {
        Reading(List<Field> columns, BooleanSupplier folds, BiFunction<List<String>, Boolean, BlockStream> reader) {
            this(columns, column -> true, folds, Optional.empty(), reader);
        }

        @Override
        public boolean takesFinal() {
            return folds.getAsBoolean();
        }

        @Override
        public boolean inAsterisk(String column) {
            return listed.test(column);
        }

        @Override
        public BlockStream read(List<String> names, boolean isFinal) {
            return reader.apply(names, isFinal);
        }
    }

    @Override
    public Optional<Expression.Lambda> function(String name) {
        return Optional.ofNullable(context.namespace().functions().get(name));
    }

    @Override
    public Table table(TableName name) {
        Entry entry = context.namespace().get(name);
        if (entry instanceof Entry.PlainView view) {
            if (view.columns().isEmpty()) {
                throw new UnsupportedException("reading without its parameters the view " + name);
            }
            return new Reading(view.columns(), () -> false, (names, isFinal) -> read(view, names, isFinal));
        } else if (entry instanceof Dictionary dictionary) {
            return new Reading(
                    dictionary.columns(),
                    () -> false,
                    (names, isFinal) ->
                            BlockStream.of(List.of(dictionary.rows(context).rows())));
        } else if (entry instanceof MaterializedView view && view.to().isPresent()) {
            List<Field> columns = view.query().columns();
            return new Reading(
                    columns,
                    () -> table(view.to().get()).takesFinal(),
                    (names, isFinal) -> convert(table(view.to().get()).read(names, isFinal), names, columns));
        }
        StoredTable table = Namespace.ownTable(entry).orElseThrow();
        return reading(
                table.schema(),
                () -> takesFinal(name, table.schema()),
                (names, isFinal) -> read(name, table, names, isFinal));
    }

    private boolean takesFinal(TableName name, TableSchema schema) {
        return schema.engine().isProxy()
                ? new ProxyArguments(schema.clause())
                        .tables(context.namespace()).stream()
                                .anyMatch(behind ->
                                        !behind.equals(name) && table(behind).takesFinal())
                : schema.engine().folds();
    }

    private BlockStream read(TableName name, StoredTable table, List<String> names, boolean isFinal) {
        TableEngine engine = table.schema().engine();
        if (engine == TableEngine.KAFKA) {
            throw new ExecutionException("Only materialized views may read the "
                    + table.schema().clause().name() + " table " + name);
        } else if (engine == TableEngine.EXTERNAL) {
            throw new UnsupportedException(
                    "reading the " + table.schema().clause().name() + " table " + name);
        } else if (engine == TableEngine.MERGE || engine == TableEngine.DISTRIBUTED) {
            return new ProxyReader(context, name, table).read(names, isFinal);
        }
        return VirtualColumns.withNames(
                name,
                table.schema(),
                names,
                own -> engine.isProxy()
                        ? new ProxyReader(context, name, table).read(own, isFinal)
                        : table.read(own, isFinal, context.runner()));
    }

    @Override
    public Catalog under(Set<Flag> flags) {
        return flags.equals(context.runner().environment().flags())
                ? this
                : new Readings(context.with(context.settings()
                        .with(Stream.of(Flag.values())
                                .map(flag -> new Setting(flag.setting(), Literal.of(flags.contains(flag) ? 1 : 0)))
                                .toList())));
    }

    @Override
    public KeyedTable dictionary(TableName name) {
        if (context.namespace().find(name).orElse(null) instanceof Dictionary dictionary) {
            return dictionary.open(context);
        }
        throw new ExecutionException("There is no dictionary " + name);
    }

    @Override
    public KeyedTable joinTable(TableName name) {
        if (context.namespace().get(name) instanceof Entry.Stored stored
                && stored.table().schema().engine() == TableEngine.JOIN
                && new JoinRows(stored.table().schema()).join().equals("ANY LEFT")) {
            return new JoinLookup(stored.table(), context.runner());
        }
        throw new ExecutionException("The function joinGet needs the engine Join(ANY, LEFT, …) for the table " + name);
    }

    @Override
    public Optional<Query> parameterizedView(TableName name) {
        return context.namespace().entries().get(name) instanceof Entry.PlainView view
                        && view.columns().isEmpty()
                ? Optional.of(view.query())
                : Optional.empty();
    }

    /** The catalog as a view's query sees it: wherever it names its source, it reads the inserted block. */
    Catalog withBlock(TableName source, Computations computations, Supplier<BlockStream> pieces) {
        Table block = reading(computations.schema(), () -> false, (names, isFinal) -> {
            if (isFinal) {
                throw new UnsupportedException("FINAL on an inserted block");
            }
            if (names.stream()
                    .anyMatch(name -> name.matches("_table|_database")
                            && computations.schema().find(name).isEmpty())) {
                throw new UnsupportedException("_table and _database in an inserted block");
            }
            return pieces.get()
                    .map(piece ->
                            computations.complete(KafkaColumns.require(piece, names, computations.schema()), names));
        });
        return replacing(source, block);
    }

    private static Table reading(
            TableSchema schema, BooleanSupplier folds, BiFunction<List<String>, Boolean, BlockStream> reader) {
        return new Reading(
                Stream.concat(schema.fields().stream(), VirtualColumns.of(schema).stream())
                        .toList(),
                name -> schema.find(name).filter(TableColumn::inAsterisk).isPresent(),
                folds,
                schema.engine() == TableEngine.JOIN ? Optional.of(new JoinRows(schema).join()) : Optional.empty(),
                (names, isFinal) -> {
                    for (String name : names) {
                        if (schema.find(name)
                                .filter(column -> column.kind() == ColumnDeclaration.Kind.EPHEMERAL)
                                .isPresent()) {
                            throw new ExecutionException("Nothing can read the EPHEMERAL column " + name);
                        }
                    }
                    return reader.apply(names, isFinal);
                });
    }

    private BlockStream read(Entry.PlainView view, List<String> names, boolean isFinal) {
        if (isFinal) {
            throw new UnsupportedException("FINAL on an ordinary view");
        }
        List<Expression> items = names.isEmpty()
                ? List.of(Literal.of(1))
                : names.stream().<Expression>map(Expression.Identifier::of).toList();
        Query query = Select.of(items, new Relation.Derived(view.query(), null));
        return convert(context.in(view.database()).runner().run(query).blocks(), names, view.columns());
    }

    private BlockStream convert(BlockStream blocks, List<String> names, List<Field> columns) {
        List<Field> wanted =
                columns.stream().filter(field -> names.contains(field.name())).toList();
        QueryRunner runner = context.runner();
        return blocks.map(block ->
                runner.convert(block.select(wanted.stream().map(Field::name).toList()), wanted));
    }
}
