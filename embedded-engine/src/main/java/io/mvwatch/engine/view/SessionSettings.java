package io.mvwatch.engine.view;

import io.mvwatch.engine.analysis.QuerySettings;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.function.Flag;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.storage.SettingValues;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings in force for a statement. Those that the engine neither follows nor knows to be harmless are declined. */
public record SessionSettings(Map<String, Expression> values) {
    public static final SessionSettings DEFAULTS = new SessionSettings(Map.of());

    /** The numeric settings that the engine follows, with ClickHouse's defaults. */
    public enum Name {
        MAX_BLOCK_SIZE(65_409),
        MAX_INSERT_BLOCK_SIZE(1_048_449),
        MIN_INSERT_BLOCK_SIZE_ROWS(1_048_449),
        MIN_INSERT_BLOCK_SIZE_BYTES(268_402_944),
        MIN_INSERT_BLOCK_SIZE_ROWS_FOR_MATERIALIZED_VIEWS(0),
        MIN_INSERT_BLOCK_SIZE_BYTES_FOR_MATERIALIZED_VIEWS(0),
        MAX_PARTITIONS_PER_INSERT_BLOCK(100),
        MATERIALIZED_VIEWS_IGNORE_ERRORS(0),
        IGNORE_MATERIALIZED_VIEWS_WITH_DROPPED_TARGET_TABLE(0),
        ALLOW_MATERIALIZED_VIEW_WITH_BAD_SELECT(0),
        DEDUPLICATE_BLOCKS_IN_DEPENDENT_MATERIALIZED_VIEWS(1),
        INSERT_ALLOW_MATERIALIZED_COLUMNS(0),
        INSERT_NULL_AS_DEFAULT(1),
        OPTIMIZE_ON_INSERT(1),
        MATERIALIZE_TTL_AFTER_MODIFY(1),
        ALLOW_DEPRECATED_SYNTAX_FOR_MERGE_TREE(0),
        CHECK_TABLE_DEPENDENCIES(1),
        CREATE_IF_NOT_EXISTS(0),
        FLATTEN_NESTED(1);

        final long standard;

        Name(long standard) {
            this.standard = standard;
        }

        public String sql() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final String TOKEN = "insert_deduplication_token";
    private static final String PARAMETER = "param_";
    private static final Set<String> NAMES =
            Stream.of(Name.values()).map(Name::sql).collect(Collectors.toSet());
    private static final Map<String, String> ALIASES = Map.of("max_insert_block_size_rows", "max_insert_block_size");

    public SessionSettings with(List<Setting> changes) {
        Map<String, Expression> changed = new HashMap<>(values);
        for (Setting setting : changes) {
            String name = ALIASES.getOrDefault(setting.name(), setting.name());
            if (QuerySettings.isReset(setting)) {
                changed.remove(name);
            } else if (follows(setting) || name.startsWith(PARAMETER) || isOfQuery(name)) {
                changed.put(name, setting.value());
            } else {
                QuerySettings.check(setting);
            }
        }
        return new SessionSettings(Map.copyOf(changed));
    }

    public SessionSettings with(Name name, long value) {
        return with(List.of(new Setting(name.sql(), Literal.of(value))));
    }

    /** Whether a setting is about the statement rather than its query. */
    public static boolean follows(Setting setting) {
        return setting.name().equals(TOKEN) || NAMES.contains(setting.name()) || ALIASES.containsKey(setting.name());
    }

    /** The environment with the flags that are set here. */
    public Environment applyTo(Environment environment) {
        return values.isEmpty()
                ? environment
                : QuerySettings.apply(
                        values.entrySet().stream()
                                .filter(entry -> isOfQuery(entry.getKey()))
                                .map(entry -> new Setting(entry.getKey(), entry.getValue()))
                                .toList(),
                        environment);
    }

    private static boolean isOfQuery(String name) {
        return name.equals(QuerySettings.TIME_ZONE) || Flag.named(name).isPresent();
    }

    /** The values of query parameters, which {@code SET param_name = …} gives. */
    public Map<String, Literal.Text> parameters() {
        Map<String, Literal.Text> parameters = new HashMap<>();
        values.forEach((name, value) -> {
            if (name.startsWith(PARAMETER)) {
                parameters.put(
                        name.substring(PARAMETER.length()),
                        value instanceof Literal.Text text
                                ? text
                                : new Literal.Text(
                                        value instanceof Expression.Identifier word ? word.name() : Sql.print(value)));
            }
        });
        return parameters;
    }

    public long number(Name name) {
        Expression value = values.get(name.sql());
        return value == null ? name.standard : SettingValues.number(new Setting(name.sql(), value));
    }

    /** A number of rows for one block. */
    public int rows(Name name) {
        return (int) Math.max(1, Math.min(number(name), Name.MAX_INSERT_BLOCK_SIZE.standard * 16));
    }

    /** Whether an insert may be cut into smaller blocks than by default. */
    public boolean shrinksInsertedBlocks() {
        return rowsSurelyInOneBlock() < Name.MIN_INSERT_BLOCK_SIZE_ROWS.standard;
    }

    /** So many rows make one inserted block, however the SELECT gives them. A threshold of 0 is none. */
    public long rowsSurelyInOneBlock() {
        long rows = number(Name.MIN_INSERT_BLOCK_SIZE_ROWS);
        long bytes = number(Name.MIN_INSERT_BLOCK_SIZE_BYTES);
        return bytes == 1 || (rows == 0 && bytes == 0) ? 1 : rows == 0 ? Long.MAX_VALUE : rows;
    }

    public boolean isOn(Name name) {
        return number(name) != 0;
    }

    public Optional<String> deduplicationToken() {
        return Optional.ofNullable(values.get(TOKEN))
                .filter(token -> !token.equals(Literal.of("")))
                .map(Sql::print);
    }
}
