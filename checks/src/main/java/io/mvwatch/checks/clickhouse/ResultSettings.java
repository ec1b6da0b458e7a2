package io.mvwatch.checks.clickhouse;

import io.mvwatch.checks.clickhouse.ResultSetting.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The settings that can change a result without an error. A test flips every switch of ClickHouse to find more. */
final class ResultSettings {
    /** Whatever a version adds under this name cuts results short, unless it is {@code throw}. */
    static final String OVERFLOW_MODE = "overflow_mode";

    static final List<ResultSetting> ALL = all();

    private ResultSettings() {}

    static Optional<ResultSetting> named(String name) {
        return name.contains(OVERFLOW_MODE)
                ? Optional.of(new ResultSetting(name, Scope.EVERY_QUERY, "", false))
                : ALL.stream().filter(setting -> setting.name().equals(name)).findFirst();
    }

    private static List<ResultSetting> all() {
        List<ResultSetting> all = new ArrayList<>();
        add(all, Scope.EVERY_QUERY, "", """
                limit offset use_query_cache additional_result_filter additional_table_filters session_timezone
                apply_deleted_mask apply_patch_parts parallel_replicas_count parallel_replica_offset
                empty_result_for_aggregation_by_empty_set describe_include_subcolumns describe_include_virtual_columns
                output_format_native_encode_types_in_binary_format""");
        add(all, Scope.NO_VIEW, "", """
                extremes describe_compact_output *print_pretty_type_names *show_table_uuid_in_table_create_query_if_not_nil
                show_create_query_identifier_quoting_rule show_create_query_identifier_quoting_style""");
        add(all, Scope.REPLICATED_TABLES, "", "allow_experimental_parallel_reading_from_replicas");
        add(all, Scope.DISTRIBUTED_TABLES, "", """
                skip_unavailable_shards distributed_group_by_no_merge optimize_skip_unused_shards""");
        add(all, Scope.MERGING_TABLES, "", """
                final do_not_merge_across_partitions_select_final *use_skip_indexes_if_final *use_skip_indexes_if_final_exact_mode""");
        add(all, Scope.ALIASES, "", "prefer_column_name_to_alias");
        add(all, Scope.EMPTY_AGGREGATES, "", "aggregate_functions_null_for_empty");
        query(all, "\\b(LEFT|RIGHT|FULL)\\b.*\\bJOIN\\b", "join_use_nulls");
        query(all, "\\bJOIN\\b", "join_default_strictness join_any_take_last_row *any_join_distinct_right_table_keys");
        query(all, "\\b(UNION|INTERSECT|EXCEPT)\\b", "union_default_mode intersect_default_mode except_default_mode");
        query(all, "\\b(ROLLUP|CUBE|GROUPING)\\b", "group_by_use_nulls *force_grouping_standard_compatibility");
        query(all, "\\bBY\\b(.*,)?\\s*\\d+\\b", "*enable_positional_arguments");
        query(all, "\\bORDER BY `?ALL\\b", "enable_order_by_all");
        query(all, "(\\bSELECT|\\bDISTINCT|[,.(])\\s*\\*|\\bCOLUMNS\\(", """
                asterisk_include_materialized_columns asterisk_include_alias_columns asterisk_include_virtual_columns""");
        query(all, "\\bIN\\b|In\\(", "transform_null_in");
        query(all, "\\bCAST\\b|::", "cast_keep_nullable");
        query(all, "Distinct|\\bDISTINCT\\b", "count_distinct_implementation");
        query(all, "\\b(least|greatest)\\(", "*least_greatest_legacy_null_behavior");
        query(all, "\\b(locate|position)\\(", "*function_locate_has_mysql_compatible_argument_order");
        query(all, "\\b(split|alphaTokens|extractAll)", "splitby_max_substrings_includes_remaining_string");
        query(all, "\\bcountMatches", "*count_matches_stop_at_empty_match");
        query(all, "\\bvisibleWidth\\(", "*function_visible_width_behavior");
        query(all, "\\bJSON_VALUE\\(", """
                function_json_value_return_type_allow_nullable function_json_value_return_type_allow_complex""");
        query(all, "tuple|toJSONString", "enable_named_columns_in_function_tuple");
        query(all, "Float", "*precise_float_parsing");
        query(all, "Decimal", "decimal_check_overflow *output_format_decimal_trailing_zeros");
        query(all, "IPv[46]", """
                *cast_ipv4_ipv6_default_on_conversion_error input_format_ipv4_default_on_conversion_error
                input_format_ipv6_default_on_conversion_error""");
        query(all, "\\b(h3|geoToH3|geoDistance|greatCircle)", """
                *h3togeo_lon_lat_result_order *geotoh3_argument_order *geo_distance_returns_float64_on_float64_arguments""");
        query(all, "\\btoTime\\(", "*use_legacy_to_time");
        query(all, "\\b(toStartOf|toLastDayOf|toMonday|timeSlot|date_?Trunc)", """
                enable_extended_results_for_datetime_functions *function_date_trunc_return_type_behavior""");
        query(all, "formatDateTime|parseDateTime|DATE_FORMAT|fromUnixTimestamp|FROM_UNIXTIME|str_to_date", """
                *formatdatetime_f_prints_single_zero *formatdatetime_f_prints_scale_number_of_digits
                *formatdatetime_parsedatetime_m_is_month_name formatdatetime_format_without_leading_zeros
                *formatdatetime_e_with_space_padding *parsedatetime_parse_without_leading_zeros
                *parsedatetime_e_requires_space_padding""");
        query(all, "Date|toUnixTimestamp", "*cast_string_to_date_time_mode date_time_overflow_behavior");
        query(all, "toString|toJSONString|concat|format|\\bCAST\\b|::", """
                date_time_output_format date_time_64_output_format_cut_trailing_zeros_align_to_groups_of_thousands
                bool_true_representation bool_false_representation output_format_values_escape_quote_with_quote""");
        return List.copyOf(all);
    }

    private static void query(List<ResultSetting> all, String pattern, String names) {
        add(all, Scope.MATCHING_QUERIES, pattern, names);
    }

    /** A star marks a setting whose default depends on {@code compatibility}. */
    private static void add(List<ResultSetting> all, Scope scope, String pattern, String names) {
        for (String name : names.split("\\s+", -1)) {
            all.add(new ResultSetting(name.replace("*", ""), scope, pattern, name.startsWith("*")));
        }
    }
}
