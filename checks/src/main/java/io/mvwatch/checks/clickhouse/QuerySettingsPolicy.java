package io.mvwatch.checks.clickhouse;

import io.mvwatch.engine.sql.Quoting;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that bound a query's cost and keep its result whole, as far as the user may change them. */
final class QuerySettingsPolicy {
    /** A row of {@code system.settings}. */
    record Current(
            String name,
            String value,
            boolean readonly,
            @Nullable String max) {}

    /** Under any other value these cut a result short, or serve an old one, without an error. */
    private static final Map<String, String> WHOLE_RESULTS = Map.of(
            "read_overflow_mode",
            "throw",
            "group_by_overflow_mode",
            "throw",
            "sort_overflow_mode",
            "throw",
            "result_overflow_mode",
            "throw",
            "timeout_overflow_mode",
            "throw",
            "set_overflow_mode",
            "throw",
            "join_overflow_mode",
            "throw",
            "limit",
            "0",
            "offset",
            "0",
            "use_query_cache",
            "0");

    private static final Map<String, String> DEFAULT_SETTINGS =
            Map.of("priority", "100", "log_comment", "mvwatch", "cancel_http_readonly_queries_on_client_close", "1");

    private final Map<String, Long> ceilings;

    QuerySettingsPolicy(QueryLimits limits) {
        ceilings = Map.of(
                "max_execution_time",
                Math.max(1, limits.time().toSeconds()),
                "max_memory_usage",
                limits.memoryBytes(),
                "max_threads",
                (long) limits.threads());
    }

    String query() {
        return Stream.of(WHOLE_RESULTS.keySet(), DEFAULT_SETTINGS.keySet(), ceilings.keySet(), Set.of("readonly"))
                .flatMap(Set::stream)
                .map(Quoting::string)
                .collect(Collectors.joining(
                        ", ",
                        "SELECT name, value, readonly != 0 AS readonly, max FROM system.settings WHERE name IN (",
                        ")"));
    }

    Map<String, String> toSend(List<Current> settings) {
        Map<String, String> send = new TreeMap<>();
        for (Current setting : settings) {
            String wanted = wanted(setting);
            if (wanted.equals(setting.value())) {
                continue;
            }
            if (!setting.readonly()) {
                send.put(setting.name(), wanted);
            } else if (WHOLE_RESULTS.containsKey(setting.name())) {
                throw new QueryFailure(
                        QueryFailure.Kind.DENIED,
                        "The user's profile fixes " + setting.name() + " = " + setting.value()
                                + ", which can change results without an error: set it to " + wanted
                                + " for this user.");
            }
        }
        return send;
    }

    private String wanted(Current setting) {
        Long ceiling = ceilings.get(setting.name());
        if (ceiling != null) {
            return Long.toString(Math.min(ceiling, Math.min(limit(setting.value()), limit(setting.max()))));
        }
        if (setting.name().equals("readonly")) {
            return setting.value().equals("0") ? "2" : setting.value();
        }
        return WHOLE_RESULTS.getOrDefault(
                setting.name(), DEFAULT_SETTINGS.getOrDefault(setting.name(), setting.value()));
    }

    /** Zero means no limit, and {@code auto(8)} means 8. */
    private static long limit(@Nullable String value) {
        Matcher number = Pattern.compile("\\d{1,18}").matcher(String.valueOf(value));
        return number.find() && Long.parseLong(number.group()) > 0 ? Long.parseLong(number.group()) : Long.MAX_VALUE;
    }
}
