package io.mvwatch.engine.view;

import com.google.common.base.Suppliers;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.query.CompiledExpression;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.KeyedTable;
import io.mvwatch.engine.sql.DictionaryDefinition;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Relation;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.type.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dictionary: a copy of its source, loaded on first use and again when its lifetime is over. */
public final class Dictionary implements Entry {
    private static final Pattern LAYOUTS =
            Pattern.compile("FLAT|IP_TRIE|(COMPLEX_KEY_)?((SPARSE_|RANGE_)?HASHED|HASHED_ARRAY|DIRECT)");
    private static final Set<String> LOCAL_HOSTS = Set.of("localhost", "127.0.0.1", "::1");

    private final DictionaryDefinition definition;
    private final String database;
    private final List<Field> columns;
    private @Nullable KeyedRows loaded;
    private Instant loadedAt = Instant.EPOCH;

    /** {@code database} is the one in which the source's table is sought if it names none. */
    public Dictionary(DictionaryDefinition definition, String database) {
        this.definition = definition;
        this.database = database;
        Map<String, DataType> declared = new LinkedHashMap<>();
        definition
                .attributes()
                .forEach(attribute -> declared.put(
                        attribute.name(), TypeResolver.resolve(attribute.type()).plain()));
        List<Field> fields = new ArrayList<>();
        for (String name : leadingColumns()) {
            DataType type = declared.remove(name);
            if (type == null) {
                throw new ExecutionException("The dictionary has no column " + name);
            }
            fields.add(new Field(name, fields.isEmpty() && hasSimpleKey(type) ? Types.UINT64 : type));
        }
        declared.forEach((name, type) -> fields.add(new Field(name, type)));
        this.columns = List.copyOf(fields);
    }

    private List<String> leadingColumns() {
        return Stream.concat(definition.key().stream(), definition.range().stream())
                .toList();
    }

    /** ClickHouse holds a simple key as UInt64, and takes the complex form of a layout for a key that is none. */
    private boolean hasSimpleKey(DataType type) {
        return layout().equals("FLAT")
                || (!layout().startsWith("COMPLEX")
                        && definition.key().size() == 1
                        && type instanceof IntegerType integer
                        && integer.isNativeInteger()
                        && !integer.signed());
    }

    private String layout() {
        return definition.layout().name();
    }

    public List<Field> columns() {
        return columns;
    }

    /** The table of this server that it is loaded from, if it names one. */
    Optional<TableName> sourceTable() {
        return isLocal()
                ? definition.source().text("TABLE").map(table -> new TableName(sourceDatabase(), table))
                : Optional.empty();
    }

    /** That table, or those that its query reads. */
    public List<TableName> sourceTables() {
        try {
            return definition
                    .source()
                    .text("QUERY")
                    .filter(query -> isLocal())
                    .map(query -> Queries.tables(Sql.query(query)).stream()
                            .map(table -> table.name().orIn(sourceDatabase()))
                            .toList())
                    .orElseGet(() -> sourceTable().stream().toList());
        } catch (EngineException unreadable) {
            return List.of(); // Loading it fails, and says why.
        }
    }

    /** SYSTEM RELOAD. One whose source is another system is left alone. */
    public void reload(StatementContext context, boolean onlyIfLoaded) {
        if ((loaded != null || !onlyIfLoaded) && obstacle().isEmpty()) {
            load(context);
        }
    }

    /** What the server does in the background. If the source fails, the old rows stay. */
    public void reloadIfDue(StatementContext context) {
        Instant now = context.environment().now();
        if (loaded != null
                && definition.lifetimeSeconds() > 0
                && Duration.between(loadedAt, now).toSeconds() >= definition.lifetimeSeconds()) {
            try {
                load(context);
            } catch (ExecutionException failed) {
                loadedAt = now;
            } catch (UnsupportedException declined) {
                loaded = null; // The next look-up loads it, and is the one to be declined.
            }
        }
    }

    /** The dictionary as one statement sees it. */
    KeyedTable open(StatementContext context) {
        Supplier<KeyedRows> rows = Suppliers.memoize(() -> rows(context));
        return new KeyedTable() {
            @Override
            public List<DataType> keyTypes() {
                return layout().equals("IP_TRIE")
                        ? List.of(Types.IPV6)
                        : columns.stream()
                                .limit(definition.key().size() + (hasRange() ? 1L : 0L))
                                .map(field -> field.type().unwrapped())
                                .toList();
            }

            @Override
            public boolean hasRange() {
                return !definition.range().isEmpty();
            }

            @Override
            public List<Field> attributes() {
                return columns.subList(definition.key().size(), columns.size());
            }

            @Override
            public Column absent(Field attribute) {
                return definition.attributes().stream()
                        .filter(declared -> declared.name().equals(attribute.name()) && declared.absent() != null)
                        .findFirst()
                        .map(declared -> constant(Objects.requireNonNull(declared.absent()), attribute.type(), context))
                        .orElseGet(() -> Columns.defaults(attribute.type(), 1));
            }

            @Override
            public void preload() {
                if (loaded == null) {
                    reload(context, false);
                }
            }

            @Override
            public Block rows() {
                return rows.get().rows();
            }

            @Override
            public int[] find(List<Column> keys, int count) {
                return rows.get().find(keys, count);
            }
        };
    }

    private static Column constant(Expression expression, DataType type, StatementContext context) {
        CompiledExpression compiled = context.runner().compile(expression, List.of());
        return expression.equals(Literal.NULL) || expression.equals(Literal.of(""))
                ? Columns.constant(
                        type, type.isNullable() && expression instanceof Literal.Text ? Bytes.EMPTY : null, 1)
                : context.runner()
                        .cast(compiled.type(), type)
                        .apply(compiled.evaluate(new Block(List.of(), List.of(), 1)));
    }

    KeyedRows rows(StatementContext context) {
        return loaded == null || layout().endsWith("DIRECT") ? load(context) : loaded;
    }

    private KeyedRows load(StatementContext context) {
        obstacle().ifPresent(feature -> {
            throw new UnsupportedException(feature);
        });
        Block rows = definition.source().name().equals("NULL") ? Block.concat(columns, List.of()) : read(context);
        int keys = definition.key().size();
        loaded = layout().equals("IP_TRIE")
                ? KeyedRows.byPrefix(rows)
                : definition.range().isEmpty()
                        ? KeyedRows.byKey(rows, keys, layout().equals("FLAT") || layout().endsWith("DIRECT"))
                        : KeyedRows.byRange(rows, keys);
        loadedAt = context.environment().now();
        return loaded;
    }

    private Block read(StatementContext context) {
        DictionaryDefinition.Clause source = definition.source();
        Query query = source.text("QUERY")
                .map(Sql::query)
                .orElseGet(() -> Select.of(
                                columns.stream().map(this::selected).toList(),
                                Relation.Table.of(sourceTable()
                                        .orElseThrow(() -> new ExecutionException(
                                                "The source of a dictionary needs TABLE or QUERY"))))
                        .toBuilder()
                        .where(source.text("WHERE").map(Sql::expression).orElse(null))
                        .build());
        QueryRunner runner =
                context.in(sourceDatabase()).with(SessionSettings.DEFAULTS).runner();
        Block rows = runner.run(query).toBlock();
        List<String> names = columns.stream().map(Field::name).toList();
        if (names.stream().allMatch(name -> rows.indexOf(name) >= 0)) {
            return runner.convert(rows.select(names), columns).flat();
        } else if (rows.columns().size() != names.size()) {
            throw new ExecutionException(
                    "The source of a dictionary must give the columns " + String.join(", ", names));
        }
        return runner.convert(rows, columns).flat();
    }

    private Expression selected(Field column) {
        return definition.attributes().stream()
                .filter(declared -> declared.name().equals(column.name()) && declared.expression() != null)
                .findFirst()
                .<Expression>map(declared ->
                        new Expression.Aliased(Objects.requireNonNull(declared.expression()), column.name()))
                .orElse(Expression.Identifier.of(column.name()));
    }

    private String sourceDatabase() {
        return definition
                .source()
                .text("DB")
                .or(() -> definition.source().text("DATABASE"))
                .filter(name -> !name.equals("currentDatabase()"))
                .orElse(database);
    }

    private boolean isLocal() {
        DictionaryDefinition.Clause source = definition.source();
        return source.name().equals("CLICKHOUSE")
                && source.text("NAME").isEmpty()
                && LOCAL_HOSTS.contains(source.text("HOST").orElse("localhost"))
                && Set.of("9000", "9440", "tcpPort()")
                        .contains(source.text("PORT").orElse("9000"));
    }

    /** What keeps the engine from loading it. */
    private Optional<String> obstacle() {
        if (!isLocal() && !definition.source().name().equals("NULL")) {
            return Optional.of("reading a dictionary from another system ("
                    + definition.source().name() + ")");
        } else if (!LAYOUTS.matcher(layout()).matches()
                || definition
                        .layout()
                        .text("RANGE_LOOKUP_STRATEGY")
                        .filter("max"::equals)
                        .isPresent()) {
            return Optional.of("the dictionary layout " + layout());
        }
        return definition.source().text("UPDATE_FIELD").map(field -> "a dictionary with UPDATE_FIELD");
    }
}
