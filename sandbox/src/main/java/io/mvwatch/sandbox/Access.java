package io.mvwatch.sandbox;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The profile, grants and row policies of the sandbox's users.
 *
 * @param grants each as it stands between GRANT and TO, such as {@code SELECT ON shop.*}; none means all privileges
 */
public record Access(
        Map<String, String> settings, List<Constraint> constraints, List<String> grants, List<RowPolicy> rowPolicies) {
    public static final Access FULL = new Access(Map.of(), List.of(), List.of(), List.of());

    /** On tiny tables, compiling, profiling and syncing take longer than the queries, and change no result. */
    private static final Map<String, String> QUICK = Map.of(
            "compile_expressions", "0",
            "compile_aggregate_expressions", "0",
            "compile_sort_description", "0",
            "query_profiler_real_time_period_ns", "0",
            "query_profiler_cpu_time_period_ns", "0",
            "fsync_metadata", "0");

    /** {@code kind} is {@code min}, {@code max} or {@code const}, which takes no value. */
    public record Constraint(String setting, String kind, String value) {}

    public record RowPolicy(String database, String table, String filter) {}

    public Access withSetting(String name, Object value) {
        Map<String, String> all = new TreeMap<>(settings);
        all.put(name, value.toString());
        return new Access(all, constraints, grants, rowPolicies);
    }

    public Access withConstraint(String setting, String kind, Object value) {
        return new Access(
                settings, with(constraints, new Constraint(setting, kind, value.toString())), grants, rowPolicies);
    }

    public Access withGrants(List<String> only) {
        return new Access(settings, constraints, only, rowPolicies);
    }

    public Access withRowPolicy(String database, String table, String filter) {
        return new Access(settings, constraints, grants, with(rowPolicies, new RowPolicy(database, table, filter)));
    }

    /** Every session of chDB is the user {@code default}. */
    String usersXml() {
        String user = "<password/><profile>default</profile>"
                + element("databases", policies())
                + (grants.isEmpty()
                        ? ""
                        : element(
                                "grants",
                                grants.stream()
                                        .map(grant -> element("query", escape("GRANT " + grant)))
                                        .collect(joining())));
        return element(
                "clickhouse",
                element("profiles", element("default", profile())) + element("users", element("default", user)));
    }

    private String profile() {
        Map<String, String> all = new TreeMap<>(QUICK);
        String compatibility = System.getenv("MVWATCH_SANDBOX_COMPATIBILITY");
        if (compatibility != null) {
            all.put("compatibility", compatibility);
        }
        all.putAll(settings);
        String limits = constraints.stream().collect(groupingBy(Constraint::setting)).entrySet().stream()
                .map(setting -> element(
                        setting.getKey(),
                        setting.getValue().stream()
                                .map(limit -> element(limit.kind(), escape(limit.value())))
                                .collect(joining())))
                .collect(joining());
        return all.entrySet().stream()
                        .map(setting -> element(setting.getKey(), escape(setting.getValue())))
                        .collect(joining())
                + element("constraints", limits);
    }

    private String policies() {
        return rowPolicies.stream().collect(groupingBy(RowPolicy::database)).entrySet().stream()
                .map(database -> element(
                        database.getKey(),
                        database.getValue().stream()
                                .map(policy -> element(policy.table(), element("filter", escape(policy.filter()))))
                                .collect(joining())))
                .collect(joining());
    }

    private static String element(String name, String content) {
        return "<" + name + ">" + content + "</" + name + ">";
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }

    private static <T> List<T> with(List<T> list, T added) {
        return Stream.concat(list.stream(), Stream.of(added)).toList();
    }
}
