package io.mvwatch.checks.clickhouse;

import static java.util.stream.Collectors.joining;

import io.mvwatch.engine.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides which settings go with each query: those that keep its result true, and those that bound its cost. */
final class QuerySettingsPolicy {
    /** These can spoil the very query that reads the profile, so they are sent with it. */
    static final Map<String, String> FIRST_QUERY = Map.of(
            "limit", "0",
            "offset", "0",
            "use_query_cache", "0",
            "additional_result_filter", "",
            "additional_table_filters", "{}",
            "read_overflow_mode", "throw",
            "result_overflow_mode", "throw");

    /** A replica of a Shared table then learns of all committed parts before it reads. */
    private static final ResultSetting SEQUENTIAL_CONSISTENCY =
            new ResultSetting("select_sequential_consistency", ResultSetting.Scope.EVERY_QUERY, "", false);

    private static final String BLOCK_ROWS = "max_block_size";
    private static final long FEW_ROWS = 1024;
    private static final long LOW_PRIORITY = 100;
    private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

    /** A row of {@code system.settings}; a bound that does not exist is empty. */
    record Current(String name, String value, String standard, boolean fixed, String min, String max) {}

    /**
     * @param pinned the settings that keep results true
     * @param limits the settings that bound a query's cost, label it and forbid writes
     */
    record Decision(Map<String, String> pinned, Map<String, String> limits, List<UnpinnedSetting> unpinned) {}

    private final Map<String, Long> ceilings;
    private final Map<String, String> courtesies =
            new TreeMap<>(Map.of("log_comment", "mvwatch", "cancel_http_readonly_queries_on_client_close", "1"));

    QuerySettingsPolicy(ConnectionSettings settings) {
        QueryLimits limits = settings.limits();
        ceilings = Map.of(
                "max_execution_time",
                Math.max(1, limits.time().toSeconds()),
                "max_memory_usage",
                limits.memoryBytes(),
                "max_bytes_before_external_group_by",
                limits.memoryBytes() / 2,
                "max_threads",
                (long) limits.threads());
        if (settings.endpoint().compression() == Endpoint.Compression.GZIP) {
            courtesies.put("enable_http_compression", "1");
        }
    }

    /** The condition on {@code system.settings} for the rows that {@link #decide} needs. */
    String condition() {
        return Stream.of(
                        ResultSettings.ALL.stream().map(ResultSetting::name),
                        ceilings.keySet().stream(),
                        courtesies.keySet().stream(),
                        Stream.of("readonly", "priority", "compatibility", BLOCK_ROWS, SEQUENTIAL_CONSISTENCY.name()))
                .flatMap(names -> names)
                .collect(joining(
                        ",",
                        "position(name, " + Quoting.string(ResultSettings.OVERFLOW_MODE)
                                + ") > 0 OR has(splitByChar(',', '",
                        "'), name)"));
    }

    Decision decide(ServerProfile profile) {
        boolean compatibilitySet = profile.settings().stream()
                .anyMatch(row ->
                        row.name().equals("compatibility") && !row.value().isEmpty());
        Decision decision = new Decision(new TreeMap<>(), new TreeMap<>(), new ArrayList<>());
        for (Current row : profile.settings()) {
            if (row.name().equals(SEQUENTIAL_CONSISTENCY.name())) {
                // On a Replicated table it hides the parts that were inserted without a quorum.
                if (profile.hasSharedEngines()) {
                    pin(decision, SEQUENTIAL_CONSISTENCY, row, "1");
                }
                continue;
            }
            Optional<ResultSetting> setting = ResultSettings.named(row.name());
            if (setting.isEmpty()) {
                String wanted = limit(row);
                if (!row.fixed() && !wanted.equals(row.value())) {
                    decision.limits().put(row.name(), wanted);
                }
            } else if (!(compatibilitySet && setting.get().versioned()) && !isServerZone(row, profile)) {
                // A compatibility level is set for a whole server, so inserts run under its defaults too.
                pin(decision, setting.get(), row, row.standard());
            }
        }
        return decision;
    }

    /** The setting that cuts a result into small blocks, if the user may change it. */
    static Map<String, String> smallBlocks(ServerProfile profile) {
        return blockRows(profile, FEW_ROWS)
                .map(rows -> Map.of(BLOCK_ROWS, rows.toString()))
                .orElse(Map.of());
    }

    /** The size of a block that is nearest to the wanted one, if the user may change it. */
    static Optional<Long> blockRows(ServerProfile profile, long wanted) {
        return profile.settings().stream()
                .filter(row -> row.name().equals(BLOCK_ROWS) && !row.fixed())
                .findFirst()
                .map(row -> (long) clamp(row, (double) wanted));
    }

    private static boolean isServerZone(Current row, ServerProfile profile) {
        return row.name().equals("session_timezone") && row.value().equals(profile.zone());
    }

    private static void pin(Decision decision, ResultSetting setting, Current row, String wanted) {
        boolean differs = !row.value().equals(wanted);
        if (differs && (row.fixed() || isOutOfBounds(row, wanted))) {
            decision.unpinned().add(new UnpinnedSetting(setting, row.value(), wanted));
        } else if (differs || (!row.fixed() && FIRST_QUERY.containsKey(row.name()))) {
            // The first query's own settings hide what the profile has for them.
            decision.pinned().put(row.name(), wanted);
        }
    }

    private static boolean isOutOfBounds(Current row, String wanted) {
        return number(wanted).filter(value -> clamp(row, value) != value).isPresent();
    }

    private String limit(Current row) {
        Long ceiling = ceilings.get(row.name());
        if (ceiling != null) {
            // Zero means no limit.
            return number(row.value()).filter(own -> own > 0 && own <= ceiling).isPresent()
                    ? row.value()
                    : text(clamp(row, ceiling));
        }
        return switch (row.name()) {
            case "readonly" -> row.value().equals("0") ? "2" : row.value();
            case "priority" -> text(clamp(row, LOW_PRIORITY));
            default -> courtesies.getOrDefault(row.name(), row.value());
        };
    }

    private static double clamp(Current row, double value) {
        return Math.max(
                number(row.min()).orElse(0.0), Math.min(value, number(row.max()).orElse(Double.MAX_VALUE)));
    }

    /** {@code auto(8)} means 8. */
    private static Optional<Double> number(String value) {
        Matcher number = NUMBER.matcher(value);
        return number.find() ? Optional.of(Double.parseDouble(number.group())) : Optional.empty();
    }

    private static String text(double value) {
        return value == Math.rint(value) ? Long.toString((long) value) : Double.toString(value);
    }
}
