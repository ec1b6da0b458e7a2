package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells the settings that cannot change a result from those that can, which are declined. */
public final class QuerySettings {
    /** Settings of speed, resources, logging, durability and permission. */
    private static final Pattern HARMLESS = Pattern.compile(String.join(
            "|",
            "max_(\\w+_)?threads",
            "max_(\\w+_)?memory_usage\\w*",
            "max_execution_time",
            "max_block_size",
            "max_bytes_(ratio_)?before_\\w+",
            "max_(query_size|ast_\\w+|expanded_ast_elements|parser_depth|partitions_per_insert_block|table_size_to_drop|partition_size_to_drop)",
            "max_(rows|bytes)_to_read",
            "priority",
            "workload",
            "log_\\w+",
            "send_\\w+",
            "\\w+_timeout(_ms|_sec)?",
            "\\w+_sync",
            "allow_(experimental|suspicious|deprecated|nondeterministic)_(?!analyzer)\\w+",
            "optimize_(?!on_insert|arithmetic_operations)\\w+",
            "query_plan_\\w+",
            "use_(skip_indexes\\w*|\\w+_cache)",
            "force_(primary_key|index_by_date|optimize_projection)",
            "compile_\\w*expressions",
            "join_algorithm",
            "group_by_two_level_\\w+",
            "distributed_aggregation_memory_efficient",
            "prefer_localhost_replica",
            "parallel_view_processing",
            "insert_quorum\\w*",
            "select_sequential_consistency",
            "async_insert",
            "insert_deduplicate",
            "allow_materialized_view_with_bad_select",
            "allow_nullable_key",
            "check_\\w*table_dependencies",
            "database_atomic_wait_for_drop_and_detach_synchronously",
            "distributed_ddl_\\w+",
            "enable_lightweight_\\w+",
            "joined_subquery_requires_alias",
            "stream_like_engine_allow_direct_select"));

    /** Settings that change results, and the value with which the engine always runs. */
    private static final Map<String, Long> FIXED = Map.ofEntries(
            Map.entry("join_use_nulls", 0L),
            Map.entry("group_by_use_nulls", 0L),
            Map.entry("transform_null_in", 0L),
            Map.entry("prefer_column_name_to_alias", 0L),
            Map.entry("enable_positional_arguments", 1L),
            Map.entry("enable_analyzer", 1L),
            Map.entry("allow_experimental_analyzer", 1L),
            Map.entry("aggregate_functions_null_for_empty", 0L),
            Map.entry("cast_keep_nullable", 0L),
            Map.entry("final", 0L),
            Map.entry("asterisk_include_alias_columns", 0L),
            Map.entry("asterisk_include_materialized_columns", 0L),
            Map.entry("empty_result_for_aggregation_by_empty_set", 0L),
            Map.entry("any_join_distinct_right_table_keys", 0L),
            Map.entry("optimize_on_insert", 1L),
            Map.entry("optimize_arithmetic_operations_in_aggregate_functions", 1L),
            Map.entry("flatten_nested", 1L),
            Map.entry("data_type_default_nullable", 0L),
            Map.entry("wait_for_async_insert", 1L),
            Map.entry("do_not_merge_across_partitions_select_final", 0L),
            Map.entry("enable_global_with_statement", 1L));

    private QuerySettings() {}

    /** Whether the setting is one of a query that changes results; such may stand among a table's own. */
    public static boolean changesResults(Setting setting) {
        return FIXED.containsKey(setting.name());
    }

    /** Checks the settings of a SELECT, which alone may turn {@code join_use_nulls} on, and gives its value there. */
    static boolean joinUsesNulls(List<Setting> settings, boolean inherited) {
        boolean value = inherited;
        for (Setting setting : settings) {
            boolean isJoinSetting = setting.name().equals("join_use_nulls");
            boolean turnsOn = isJoinSetting
                    && (setting.value().equals(Literal.of(1)) || setting.value().equals(new Literal.Bool(true)));
            if (!turnsOn) {
                check(setting);
            }
            value = isJoinSetting ? turnsOn : value;
        }
        return value;
    }

    /** Raises {@link UnsupportedException} unless the engine's result is the one under this setting. */
    public static void check(Setting setting) {
        Long fixed = FIXED.get(setting.name());
        boolean honoured = fixed == null
                ? HARMLESS.matcher(setting.name()).matches()
                : setting.value().equals(Literal.of(fixed)) || setting.value().equals(new Literal.Bool(fixed != 0));
        boolean isDefault = setting.name().equals("date_time_input_format")
                && setting.value().equals(Literal.of("best_effort"));
        if (!honoured && !isDefault) {
            throw new UnsupportedException("the setting " + setting.name() + " = " + Sql.print(setting.value()));
        }
    }
}
